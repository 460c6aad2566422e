package org.graalvm.nativeimage;

import org.graalvm.word.PointerBase;
import org.graalvm.word.UnsignedWord;
import rimage.rt.Imports;
import rimage.rt.foreign.CFunctions;
import rimage.rt.foreign.Word;

/** Allocates and frees memory with C's allocator. */
public final class UnmanagedMemory {
    private UnmanagedMemory() {}

    public static <T extends PointerBase> T malloc(UnsignedWord size) {
        return realloc(Word.<T>of(0), size);
    }

    public static <T extends PointerBase> T malloc(int size) {
        return malloc(Word.<UnsignedWord>of(size));
    }

    public static <T extends PointerBase> T calloc(UnsignedWord size) {
        T block = malloc(size);
        Imports.fill(null, block.rawValue(), size.rawValue(), 0);
        return block;
    }

    public static <T extends PointerBase> T calloc(int size) {
        return calloc(Word.<UnsignedWord>of(size));
    }

    public static <T extends PointerBase> T realloc(T block, UnsignedWord size) {
        return Word.of(CFunctions.reallocate(Word.bitsOf(block), size.equal(0) ? 1 : size.rawValue()));
    }

    public static void free(PointerBase block) {
        CFunctions.reallocate(Word.bitsOf(block), 0);
    }
}
