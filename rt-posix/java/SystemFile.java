package rimage.rt.posix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.NativeMemory;

/** Reads the small files in which the system describes itself, without bringing streams or patterns into an image. */
public final class SystemFile {
    private SystemFile() {}

    /** Returns no bytes if the file cannot be read, as in a container that has none. */
    public static byte[] bytes(String file) {
        int descriptor = Posix.open(file, Posix.O_RDONLY, 0);
        byte[] bytes = {};
        if (descriptor < 0) {
            return bytes;
        }
        long buffer = NativeMemory.buffer();
        int filled = 0;
        for (int count; (count = (int) Posix.read(descriptor, buffer, NativeMemory.BUFFER_SIZE)) > 0; filled += count) {
            if (count > bytes.length - filled) {
                bytes = Arrays.copyOf(bytes, 2 * filled + count);
            }
            NativeMemory.read(buffer, bytes, filled, count);
        }
        Posix.close(descriptor);
        return Arrays.copyOf(bytes, filled);
    }

    public static String text(String file) {
        return NativeMemory.decode(bytes(file));
    }

    /** Returns the words of each line that has any. A comment runs from {@code #} to the end of the line. */
    public static List<List<String>> table(String file) {
        List<List<String>> rows = new ArrayList<>();
        for (String line : split(text(file), "\n")) {
            int comment = line.indexOf('#');
            List<String> words = words(comment < 0 ? line : line.substring(0, comment));
            if (!words.isEmpty()) {
                rows.add(words);
            }
        }
        return rows;
    }

    public static List<String> words(String text) {
        return split(text, " \t\r\n");
    }

    /** Splits a text at any of the separators, and leaves out empty parts. */
    public static List<String> split(String text, String separators) {
        List<String> parts = new ArrayList<>();
        for (int start = 0, end = 0; end <= text.length(); end++) {
            if (end == text.length() || separators.indexOf(text.charAt(end)) >= 0) {
                if (end > start) {
                    parts.add(text.substring(start, end));
                }
                start = end + 1;
            }
        }
        return parts;
    }
}
