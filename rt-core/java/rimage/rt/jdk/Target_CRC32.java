package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Stable;

/** The JDK takes this checksum from zlib. Time zones need it too. */
@TargetClass(java.util.zip.CRC32.class)
final class Target_CRC32 {
    /** With its bits reversed. */
    private static final int POLYNOMIAL = 0xedb88320;

    /** The remainder of each byte. */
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
    private static int update(int crc, int value) {
        return ~(table[(~crc ^ value) & 0xff] ^ ~crc >>> Byte.SIZE);
    }

    @Substitute
    private static int updateBytes0(int crc, byte[] bytes, int start, int length) {
        for (int i = start; i < start + length; i++) {
            crc = update(crc, bytes[i]);
        }
        return crc;
    }

    @Substitute
    private static int updateByteBuffer0(int crc, long address, int start, int length) {
        for (int i = start; i < start + length; i++) {
            crc = update(crc, NativeMemory.UNSAFE.getByte(address + i));
        }
        return crc;
    }
}
