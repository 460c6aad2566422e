package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code short}. */
public interface CShortPointer extends PointerBase {
    default short read() {
        return UNSAFE.getShort(rawValue());
    }

    default void write(short value) {
        UNSAFE.putShort(rawValue(), value);
    }

    default short read(int index) {
        return UNSAFE.getShort(rawValue() + 2L * index);
    }

    default void write(int index, short value) {
        UNSAFE.putShort(rawValue() + 2L * index, value);
    }

    default CShortPointer addressOf(int index) {
        return Word.of(rawValue() + 2L * index);
    }

    default short read(SignedWord index) {
        return UNSAFE.getShort(rawValue() + 2L * index.rawValue());
    }

    default void write(SignedWord index, short value) {
        UNSAFE.putShort(rawValue() + 2L * index.rawValue(), value);
    }

    default CShortPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 2L * index.rawValue());
    }
}
