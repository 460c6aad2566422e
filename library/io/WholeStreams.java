package rimage.rt.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;

/** Reads a file to its end. */
final class WholeStreams {
    private WholeStreams() {}

    /**
     * Replaces the JDK's {@code readAllBytes} for files, one of whose error messages would bring in {@code Formatter}.
     * If the stream has a size, {@code readNBytes} stops there, so this reads on in case the file has grown.
     */
    static byte[] readAll(InputStream in, boolean hasSize) throws IOException {
        byte[] all = in.readNBytes(Integer.MAX_VALUE);
        for (int next; hasSize && (next = in.read()) >= 0; ) {
            byte[] rest = in.readNBytes(Integer.MAX_VALUE);
            int end = all.length;
            all = Arrays.copyOf(all, (int) Math.min(end + 1L + rest.length, Integer.MAX_VALUE));
            all[end] = (byte) next;
            System.arraycopy(rest, 0, all, end + 1, rest.length);
        }
        return all;
    }

    @TargetClass(className = "sun.nio.ch.ChannelInputStream")
    static final class Target_ChannelInputStream {
        @Alias
        private ReadableByteChannel ch;

        @Alias
        private native boolean isOther() throws IOException;

        @Substitute
        byte[] readAllBytes() throws IOException {
            return readAll((InputStream) (Object) this, ch instanceof SeekableByteChannel && !isOther());
        }
    }

    @TargetClass(FileInputStream.class)
    static final class Target_FileInputStream {
        @Alias
        private native boolean isRegularFile();

        @Substitute
        byte[] readAllBytes() throws IOException {
            return readAll((InputStream) (Object) this, isRegularFile());
        }
    }
}
