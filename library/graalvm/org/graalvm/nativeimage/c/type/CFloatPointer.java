package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code float}. */
public interface CFloatPointer extends PointerBase {
    default float read() {
        return UNSAFE.getFloat(rawValue());
    }

    default void write(float value) {
        UNSAFE.putFloat(rawValue(), value);
    }

    default float read(int index) {
        return UNSAFE.getFloat(rawValue() + 4L * index);
    }

    default void write(int index, float value) {
        UNSAFE.putFloat(rawValue() + 4L * index, value);
    }

    default CFloatPointer addressOf(int index) {
        return Word.of(rawValue() + 4L * index);
    }

    default float read(SignedWord index) {
        return UNSAFE.getFloat(rawValue() + 4L * index.rawValue());
    }

    default void write(SignedWord index, float value) {
        UNSAFE.putFloat(rawValue() + 4L * index.rawValue(), value);
    }

    default CFloatPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 4L * index.rawValue());
    }
}
