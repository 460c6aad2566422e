package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code int}. */
public interface CIntPointer extends PointerBase {
    default int read() {
        return UNSAFE.getInt(rawValue());
    }

    default void write(int value) {
        UNSAFE.putInt(rawValue(), value);
    }

    default int read(int index) {
        return UNSAFE.getInt(rawValue() + 4L * index);
    }

    default void write(int index, int value) {
        UNSAFE.putInt(rawValue() + 4L * index, value);
    }

    default CIntPointer addressOf(int index) {
        return Word.of(rawValue() + 4L * index);
    }

    default int read(SignedWord index) {
        return UNSAFE.getInt(rawValue() + 4L * index.rawValue());
    }

    default void write(SignedWord index, int value) {
        UNSAFE.putInt(rawValue() + 4L * index.rawValue(), value);
    }

    default CIntPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 4L * index.rawValue());
    }
}
