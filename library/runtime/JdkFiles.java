package rimage.rt;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;

/** An image runs without a JDK. It holds those of the JDK's files that its code reads, as the build found them. */
public final class JdkFiles {
    private JdkFiles() {}

    /** At build time, a file of properties without its comments, or nothing if the JDK lacks it. */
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

    /** Null for a file that the JDK lacks. */
    public static InputStream open(byte[] file) {
        return file == null ? null : new ByteArrayInputStream(file);
    }
}
