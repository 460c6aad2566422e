package rimage.rt.loaders;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import rimage.rt.Unsupported;

/**
 * Reads files from a JDK's {@code lib/modules}. The JDK's own reader would add 400 KB to an image.
 *
 * <p>The file has a header, a perfect hash table in two arrays, the attributes of each entry, the strings that those
 * refer to, and then the contents. Its integers are little-endian on every target.
 */
final class ModulesFile {
    private static final int MAGIC = 0xcafedada;
    private static final int VERSION = 0x10000;
    private static final int HEADER_SIZE = 28;
    private static final int PRIME = 0x01000193;
    /** The kinds of attribute. */
    private static final int MODULE = 1, PARENT = 2, BASE = 3, EXTENSION = 4, OFFSET = 5, COMPRESSED = 6, SIZE = 7;

    private final RandomAccessFile file;
    private final int slots;
    private final long attributes, strings, contents;

    ModulesFile(String path) throws IOException {
        file = new RandomAccessFile(path, "r");
        if (intAt(0) != MAGIC || intAt(4) != VERSION) {
            file.close();
            throw new IOException(path.concat(" is not in the format of a JDK's modules"));
        }
        slots = intAt(16);
        attributes = HEADER_SIZE + 2L * slots * Integer.BYTES;
        strings = attributes + intAt(20);
        contents = strings + intAt(24);
    }

    /** The module that has classes in the package, or null. */
    String moduleOf(String packageName) throws IOException {
        // The package's entry has two integers for each module: whether it has no classes there, and its name.
        long[] entry = find("/packages/".concat(packageName));
        for (int at = 0; entry != null && at < entry[SIZE]; at += 2 * Integer.BYTES) {
            if (intAt(contents + entry[OFFSET] + at) == 0) {
                return string(intAt(contents + entry[OFFSET] + at + Integer.BYTES), "", "");
            }
        }
        return null;
    }

    /** Returns null if the module has no such file. */
    byte[] read(String module, String name) throws IOException {
        long[] entry = find("/" + module + "/" + name);
        if (entry == null) {
            return null;
        } else if (entry[COMPRESSED] != 0) {
            throw Unsupported.feature("Reading a class file as a resource from a JDK that jlink has compressed");
        }
        byte[] bytes = new byte[(int) entry[SIZE]];
        file.seek(contents + entry[OFFSET]);
        file.readFully(bytes);
        return bytes;
    }

    /** The entry's attributes by kind, or null. */
    private long[] find(String path) throws IOException {
        // The first array holds a slot if it is negative, and otherwise the seed of a second hash.
        int redirect = intAt(HEADER_SIZE + (long) slot(path, PRIME) * Integer.BYTES);
        if (redirect == 0) {
            return null;
        }
        long slot = redirect < 0 ? -1 - redirect : slot(path, redirect);
        file.seek(attributes + intAt(HEADER_SIZE + (slots + slot) * Integer.BYTES));
        long[] entry = new long[SIZE + 1];
        // A tag holds the kind above three bits, which are one less than the length of the big-endian value.
        for (int tag; (tag = file.readUnsignedByte()) >> 3 != 0; ) {
            for (int left = tag & 7; left >= 0; left--) {
                entry[tag >> 3] = entry[tag >> 3] << Byte.SIZE | file.readUnsignedByte();
            }
        }
        String found = string(entry[MODULE], "/", "/") + string(entry[PARENT], "", "/") + string(entry[BASE], "", "")
                + string(entry[EXTENSION], ".", "");
        return found.equals(path) ? entry : null;
    }

    private int slot(String path, int seed) {
        int hash = seed;
        for (byte next : path.getBytes(StandardCharsets.UTF_8)) {
            hash = hash * PRIME ^ next & 0xff;
        }
        return (hash & Integer.MAX_VALUE) % slots;
    }

    /** The ASCII string at this offset between two others, or nothing if it is empty. */
    private String string(long offset, String before, String after) throws IOException {
        StringBuilder text = new StringBuilder();
        file.seek(strings + offset);
        for (int next; (next = file.readUnsignedByte()) != 0; ) {
            text.append((char) next);
        }
        return text.isEmpty() ? "" : before + text + after;
    }

    private int intAt(long position) throws IOException {
        file.seek(position);
        return Integer.reverseBytes(file.readInt());
    }
}
