package org.graalvm.word;

import rimage.rt.foreign.Word;

/** Makes words from numbers. */
public final class WordFactory {
    private WordFactory() {}

    public static <T extends WordBase> T zero() {
        return Word.of(0);
    }

    public static <T extends PointerBase> T nullPointer() {
        return Word.of(0);
    }

    public static <T extends PointerBase> T pointer(long bits) {
        return Word.of(bits);
    }

    public static <T extends UnsignedWord> T unsigned(long bits) {
        return Word.of(bits);
    }

    public static <T extends UnsignedWord> T unsigned(int bits) {
        return Word.of(Integer.toUnsignedLong(bits));
    }

    public static <T extends SignedWord> T signed(long bits) {
        return Word.of(bits);
    }

    public static <T extends SignedWord> T signed(int bits) {
        return Word.of(bits);
    }
}
