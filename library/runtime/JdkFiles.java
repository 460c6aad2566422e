package rimage.rt;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Helps to embed the JDK's files. An image runs without a JDK, so it holds the files that its code reads, as the build
 * found them.
 */
public final class JdkFiles {
    private JdkFiles() {}

    /** Reads a properties file at build time and strips its comments. The result is empty if the JDK lacks the file. */
    public static byte[] properties(String path) {
        byte[] file = Builder.jdkFile(path);
        byte[] kept = new byte[file == null ? 0 : file.length];
        int length = 0;
        boolean continues = false;
        for (int start = 0, end; start < kept.length; start = end) {
            for (end = start; end < file.length && file[end++] != '\n'; ) {}
            if (continues || file[start] != '#' && file[start] != '\n') {
                System.arraycopy(file, start, kept, length, end - start);
                length += end - start;
                int last = end - 1;
                while (last > start && (file[last] == '\n' || file[last] == '\r')) {
                    last--;
                }
                continues = file[last] == '\\';
            }
        }
        return Arrays.copyOf(kept, length);
    }

    /** Opens an embedded file. Returns null for null, which stands for a file that the JDK lacks. */
    public static InputStream open(byte[] file) {
        return file == null ? null : new ByteArrayInputStream(file);
    }
}
