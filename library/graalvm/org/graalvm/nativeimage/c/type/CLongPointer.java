package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code long}. */
public interface CLongPointer extends PointerBase {
    default long read() {
        return UNSAFE.getLong(rawValue());
    }

    default void write(long value) {
        UNSAFE.putLong(rawValue(), value);
    }

    default long read(int index) {
        return UNSAFE.getLong(rawValue() + 8L * index);
    }

    default void write(int index, long value) {
        UNSAFE.putLong(rawValue() + 8L * index, value);
    }

    default CLongPointer addressOf(int index) {
        return Word.of(rawValue() + 8L * index);
    }

    default long read(SignedWord index) {
        return UNSAFE.getLong(rawValue() + 8L * index.rawValue());
    }

    default void write(SignedWord index, long value) {
        UNSAFE.putLong(rawValue() + 8L * index.rawValue(), value);
    }

    default CLongPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 8L * index.rawValue());
    }
}
