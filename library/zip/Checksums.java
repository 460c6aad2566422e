package rimage.rt.zip;

import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;
import rimage.rt.annotate.Stable;

/** Implements the native methods of {@code CRC32} and {@code Adler32}, and speeds up {@code CRC32C}. */
final class Checksums {
    /** The most bytes that one leaf call reads, so that a collection need not wait long. */
    private static final int STEP = 1 << 20;
    /** Folding with carry-less multiplication reduces any number of whole groups to one block with the same CRC. */
    private static final int BLOCK = 16;
    private static final int GROUP = 4 * BLOCK;
    private static final int WORTH_FOLDING = 2 * GROUP;

    private Checksums() {}

    @Kernel("rt_crc32")
    private static native int crc32Step(int checksum, Object base, long offset, int length);

    @Kernel("rt_adler32")
    private static native int adler32Step(int checksum, Object base, long offset, int length);

    /** Returns 0 if the CPU lacks the instructions. */
    @Kernel("rt_fold_crc32")
    private static native int foldCrc32(int checksum, Object base, long offset, int blocks, byte[] folded);

    /** Returns -1 if the CPU lacks the instructions. */
    @Kernel("rt_crc32c")
    private static native long crc32cStep(int remainder, Object base, long offset, int words);

    static int crc32(int checksum, Object base, long offset, int length) {
        for (int whole; length >= WORTH_FOLDING; offset += whole, length -= whole) {
            byte[] folded = new byte[BLOCK];
            whole = Math.min(length, STEP) / GROUP * GROUP;
            if (foldCrc32(checksum, base, offset, whole / BLOCK, folded) == 0) {
                break;
            }
            checksum = crc32Step(~0, folded, Unsafe.ARRAY_BYTE_BASE_OFFSET, BLOCK);
        }
        for (; length > 0; offset += STEP, length -= STEP) {
            checksum = crc32Step(checksum, base, offset, Math.min(length, STEP));
        }
        return checksum;
    }

    static int adler32(int checksum, Object base, long offset, int length) {
        for (; length > 0; offset += STEP, length -= STEP) {
            checksum = adler32Step(checksum, base, offset, Math.min(length, STEP));
        }
        return checksum;
    }

    @TargetClass(CRC32.class)
    static final class Target_CRC32 {
        /** The CRC-32 polynomial, with its bits reversed. */
        private static final int POLYNOMIAL = 0xedb88320;
        /** Below this many bytes, the table is faster than a call. */
        private static final int SHORT = 16;

        /** The CRC remainder of each byte value. */
        @Inject
        @Stable
        private static int[] table;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            table = new int[256];
            for (int value = 0; value < table.length; value++) {
                int remainder = value;
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    remainder = remainder >>> 1 ^ -(remainder & 1) & POLYNOMIAL;
                }
                table[value] = remainder;
            }
        }

        @Substitute
        private static int update(int checksum, int value) {
            return ~(table[(~checksum ^ value) & 0xff] ^ ~checksum >>> Byte.SIZE);
        }

        /** Uses the table at build time, where time zones need a CRC and the Rust runtime cannot be called. */
        @Substitute
        private static int updateBytes0(int checksum, byte[] bytes, int start, int length) {
            if (length >= SHORT && !Builder.isBuilding()) {
                return crc32(checksum, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + start, length);
            }
            for (int i = start; i < start + length; i++) {
                checksum = update(checksum, bytes[i]);
            }
            return checksum;
        }

        @Substitute
        private static int updateByteBuffer0(int checksum, long address, int start, int length) {
            return crc32(checksum, null, address + start, length);
        }
    }

    /** The JDK's code does the bytes after the last whole word. */
    @TargetClass(CRC32C.class)
    static final class Target_CRC32C {
        @Original("updateBytes")
        private static native int updateInJava(int remainder, byte[] bytes, int start, int end);

        @Original("updateDirectByteBuffer")
        private static native int updateInJava(int remainder, long address, int start, int end);

        @Substitute
        @RunTimeOnly
        private static int updateBytes(int remainder, byte[] bytes, int start, int end) {
            return update(remainder, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, start, end);
        }

        @Substitute
        @RunTimeOnly
        private static int updateDirectByteBuffer(int remainder, long address, int start, int end) {
            return update(remainder, null, address, start, end);
        }

        private static int update(int remainder, byte[] bytes, long offset, int start, int end) {
            for (int words; (words = Math.min(end - start, STEP) / Long.BYTES) > 0; start += words * Long.BYTES) {
                long next = crc32cStep(remainder, bytes, offset + start, words);
                if (next < 0) {
                    break;
                }
                remainder = (int) next;
            }
            return bytes != null
                    ? updateInJava(remainder, bytes, start, end) : updateInJava(remainder, offset, start, end);
        }
    }

    @TargetClass(Adler32.class)
    static final class Target_Adler32 {
        private static final int MODULUS = 65521;

        @Substitute
        private static int update(int checksum, int value) {
            int sum = ((checksum & 0xffff) + (value & 0xff)) % MODULUS;
            return ((checksum >>> Short.SIZE) + sum) % MODULUS << Short.SIZE | sum;
        }

        @Substitute
        private static int updateBytes(int checksum, byte[] bytes, int start, int length) {
            return adler32(checksum, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + start, length);
        }

        @Substitute
        private static int updateByteBuffer(int checksum, long address, int start, int length) {
            return adler32(checksum, null, address + start, length);
        }
    }
}
