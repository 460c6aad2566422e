package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code double}. */
public interface CDoublePointer extends PointerBase {
    default double read() {
        return UNSAFE.getDouble(rawValue());
    }

    default void write(double value) {
        UNSAFE.putDouble(rawValue(), value);
    }

    default double read(int index) {
        return UNSAFE.getDouble(rawValue() + 8L * index);
    }

    default void write(int index, double value) {
        UNSAFE.putDouble(rawValue() + 8L * index, value);
    }

    default CDoublePointer addressOf(int index) {
        return Word.of(rawValue() + 8L * index);
    }

    default double read(SignedWord index) {
        return UNSAFE.getDouble(rawValue() + 8L * index.rawValue());
    }

    default void write(SignedWord index, double value) {
        UNSAFE.putDouble(rawValue() + 8L * index.rawValue(), value);
    }

    default CDoublePointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 8L * index.rawValue());
    }
}
