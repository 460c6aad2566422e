package rimage.rt.foreign;

import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;

/**
 * The memory behind {@code StackValue}. A method that uses it gets an array with an address and a size for each call
 * site, and releases that however it ends.
 */
final class StackValues {
    private StackValues() {}

    /** As on GraalVM, a site in a loop gives the same block each time. */
    static Word get(int count, int size, long[] blocks, int site) {
        Builder.refuse("uses a StackValue");
        long bytes = (long) count * size;
        if (count <= 0 || size <= 0) {
            throw new IllegalArgumentException("A StackValue needs a positive size");
        } else if (bytes > blocks[2 * site + 1]) {
            long block = NativeMemory.allocate(bytes);
            Imports.free(blocks[2 * site]);
            blocks[2 * site] = block;
            blocks[2 * site + 1] = bytes;
        }
        return Word.of(blocks[2 * site]);
    }

    static void release(long[] blocks) {
        for (int i = 0; i < blocks.length; i += 2) {
            Imports.free(blocks[i]);
            blocks[i] = 0;
        }
    }
}
