package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import rimage.rt.foreign.Word;

/** The address of an array of {@code CCharPointer}. */
public interface CCharPointerPointer extends PointerBase {
    default CCharPointer read() {
        return Word.of(UNSAFE.getLong(rawValue()));
    }

    default void write(CCharPointer value) {
        UNSAFE.putLong(rawValue(), Word.bitsOf(value));
    }

    default CCharPointer read(int index) {
        return Word.of(UNSAFE.getLong(rawValue() + 8L * index));
    }

    default void write(int index, CCharPointer value) {
        UNSAFE.putLong(rawValue() + 8L * index, Word.bitsOf(value));
    }

    default CCharPointerPointer addressOf(int index) {
        return Word.of(rawValue() + 8L * index);
    }

    default CCharPointer read(SignedWord index) {
        return Word.of(UNSAFE.getLong(rawValue() + 8L * index.rawValue()));
    }

    default void write(SignedWord index, CCharPointer value) {
        UNSAFE.putLong(rawValue() + 8L * index.rawValue(), Word.bitsOf(value));
    }

    default CCharPointerPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 8L * index.rawValue());
    }
}
