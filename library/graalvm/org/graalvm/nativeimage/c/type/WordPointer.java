package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import org.graalvm.word.PointerBase;
import org.graalvm.word.SignedWord;
import org.graalvm.word.WordBase;
import rimage.rt.foreign.Word;

/** The address of an array of {@code WordBase}. */
public interface WordPointer extends PointerBase {
    default <T extends WordBase> T read() {
        return Word.of(UNSAFE.getLong(rawValue()));
    }

    default void write(WordBase value) {
        UNSAFE.putLong(rawValue(), Word.bitsOf(value));
    }

    default <T extends WordBase> T read(int index) {
        return Word.of(UNSAFE.getLong(rawValue() + 8L * index));
    }

    default void write(int index, WordBase value) {
        UNSAFE.putLong(rawValue() + 8L * index, Word.bitsOf(value));
    }

    default WordPointer addressOf(int index) {
        return Word.of(rawValue() + 8L * index);
    }

    default <T extends WordBase> T read(SignedWord index) {
        return Word.of(UNSAFE.getLong(rawValue() + 8L * index.rawValue()));
    }

    default void write(SignedWord index, WordBase value) {
        UNSAFE.putLong(rawValue() + 8L * index.rawValue(), Word.bitsOf(value));
    }

    default WordPointer addressOf(SignedWord index) {
        return Word.of(rawValue() + 8L * index.rawValue());
    }
}
