package rimage.rt.open;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import rimage.rt.annotate.RunDependent;
import rimage.rt.zip.Zip;

/** The class files that the image carries. The compiler's {@code open/src/archive.rs} describes the format. */
public final class Archive {
    @RunDependent
    private static byte[] deflated;

    /** Each block's offset and inflated size. */
    @RunDependent
    private static int[] blocks;

    /** The hash of each name above the number of its block, sorted. */
    @RunDependent
    private static long[] index;

    /** The names of the JDK's modules whose classes are here, as {@code ,a,b,}. */
    @RunDependent
    private static String modules;

    /** The last blocks that were inflated. A class's neighbours are often needed next. */
    private static final Block[] RECENT = new Block[16];

    /** {@code module} is null for a file of the class path. */
    public record File(String module, byte[] bytes) {}

    private record Block(int number, byte[] bytes) {}

    private Archive() {}

    public static boolean hasModule(String name) {
        return modules.contains("," + name + ",");
    }

    /** Returns the class file with this internal name, or null. */
    public static File find(String name) {
        int hash = name.hashCode();
        int found = Arrays.binarySearch(index, (long) hash << 32);
        File file = null;
        for (int at = found < 0 ? ~found : found; file == null && at < index.length && index[at] >> 32 == hash; at++) {
            file = findIn(block((int) index[at]), name.getBytes(StandardCharsets.UTF_8));
        }
        return file;
    }

    private static byte[] block(int number) {
        Block block = RECENT[number % RECENT.length];
        if (block == null || block.number != number) {
            byte[] columns = Zip.inflate(deflated, blocks[2 * number], blocks[2 * number + 1]);
            try (Reply reply = Reply.to(Reply.JOIN, columns, null, "", 0)) {
                block = new Block(number, reply.bytes());
            }
            RECENT[number % RECENT.length] = block;
        }
        return block.bytes;
    }

    private static File findIn(byte[] block, byte[] name) {
        for (int at = 0; at < block.length;) {
            int nameEnd = at + 2 + half(block, at);
            int moduleEnd = nameEnd + 2 + half(block, nameEnd);
            int end = moduleEnd + 4 + (half(block, moduleEnd) << 16 | half(block, moduleEnd + 2));
            if (Arrays.equals(block, at + 2, nameEnd, name, 0, name.length)) {
                String module = new String(block, nameEnd + 2, moduleEnd - nameEnd - 2, StandardCharsets.UTF_8);
                return new File(module.isEmpty() ? null : module, Arrays.copyOfRange(block, moduleEnd + 4, end));
            }
            at = end;
        }
        return null;
    }

    private static int half(byte[] bytes, int at) {
        return (bytes[at] & 0xff) << 8 | bytes[at + 1] & 0xff;
    }
}
