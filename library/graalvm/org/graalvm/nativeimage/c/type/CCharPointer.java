package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code byte}. */
public interface CCharPointer extends PointerBase {
    default byte read() {
        return UNSAFE.getByte(rawValue());
    }

    default void write(byte value) {
        UNSAFE.putByte(rawValue(), value);
    }

    default byte read(int index) {
        return UNSAFE.getByte(rawValue() + index);
    }

    default void write(int index, byte value) {
        UNSAFE.putByte(rawValue() + index, value);
    }

    default CCharPointer addressOf(int index) {
        return Word.of(rawValue() + index);
    }

    default byte read(SignedWord index) {
        return UNSAFE.getByte(rawValue() + index.rawValue());
    }

    default void write(SignedWord index, byte value) {
        UNSAFE.putByte(rawValue() + index.rawValue(), value);
    }

    default CCharPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + index.rawValue());
    }
}
