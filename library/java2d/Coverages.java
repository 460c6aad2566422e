package rimage.rt.java2d;

import static rimage.rt.NativeMemory.UNSAFE;

import java.util.Objects;
import jdk.internal.misc.Unsafe;
import rimage.rt.annotate.ForceInline;

/** Finds the runs of equal bytes in a mask, of which antialiased shapes mostly consist. */
final class Coverages {
    static final int LONG_RUN = Long.BYTES;
    private static final long EACH_BYTE = 0x0101010101010101L;

    private Coverages() {}

    /** Callers check that the eight bytes lie in the array, which makes the access sound. */
    @ForceInline
    private static long eight(byte[] mask, int index) {
        return UNSAFE.getLongUnaligned(mask, Unsafe.ARRAY_BYTE_BASE_OFFSET + index, false);
    }

    /** Returns the first index that holds another coverage, or the end. */
    static int skip(byte[] mask, int from, int end, int coverage) {
        Objects.checkFromToIndex(from, end, mask.length);
        long pattern = (coverage & 255) * EACH_BYTE;
        for (; from <= end - LONG_RUN; from += LONG_RUN) {
            long difference = eight(mask, from) ^ pattern;
            if (difference != 0) {
                return from + (Long.numberOfTrailingZeros(difference) >> 3);
            }
        }
        while (from < end && mask[from] == (byte) coverage) {
            from++;
        }
        return from;
    }

    /** Returns the first index at which a long run starts, or the end. */
    static int nextRun(byte[] mask, int from, int end) {
        Objects.checkFromToIndex(from, end, mask.length);
        for (; from <= end - LONG_RUN; from++) {
            long bytes = eight(mask, from);
            if (bytes == Long.rotateLeft(bytes, 8)) {
                return from;
            }
        }
        return end;
    }
}
