package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** The natives of the file streams of {@code java.io}. */
final class Streams {
    private Streams() {}

    @TargetClass(className = "java.io.FileCleanable")
    static final class Target_FileCleanable {
        @Substitute
        private static void cleanupClose0(int descriptor, long handle) throws IOException {
            if (descriptor != -1) {
                Errno.check(Posix.close(descriptor));
            }
        }
    }

    @TargetClass(FileInputStream.class)
    static final class Target_FileInputStream {
        @Alias
        private Target_FileDescriptor fd;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private void open0(String name) throws FileNotFoundException {
            fd.open(name, Posix.O_RDONLY);
        }

        @Substitute
        private int read0() throws IOException {
            return fd.read();
        }

        @Substitute
        private int readBytes(byte[] bytes, int start, int length) throws IOException {
            return fd.read(bytes, start, length);
        }

        @Substitute
        private long length0() throws IOException {
            return fd.size();
        }

        @Substitute
        private long position0() throws IOException {
            return fd.seek(0, Posix.SEEK_CUR);
        }

        @Substitute
        private long skip0(long count) throws IOException {
            long start = fd.seek(0, Posix.SEEK_CUR);
            return fd.seek(count, Posix.SEEK_CUR) - start;
        }

        @Substitute
        private int available0() throws IOException {
            return fd.available();
        }

        @Substitute
        private boolean isRegularFile0(Target_FileDescriptor descriptor) {
            return new FileStatus(descriptor.fd, 0, 0).isRegular();
        }
    }

    @TargetClass(FileOutputStream.class)
    static final class Target_FileOutputStream {
        @Alias
        private Target_FileDescriptor fd;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private void open0(String name, boolean append) throws FileNotFoundException {
            fd.open(name, Posix.O_WRONLY | Abi.O_CREAT | (append ? Abi.O_APPEND : Abi.O_TRUNC));
        }

        @Substitute
        private void write(int value, boolean append) throws IOException {
            fd.write(value);
        }

        @Substitute
        private void writeBytes(byte[] bytes, int start, int length, boolean append) throws IOException {
            fd.write(bytes, start, length);
        }
    }

    @TargetClass(RandomAccessFile.class)
    static final class Target_RandomAccessFile {
        /** The bits of its {@code mode}. */
        private static final int READ_WRITE = 2;
        private static final int SYNC = 4;
        private static final int DATA_SYNC = 8;

        @Alias
        private Target_FileDescriptor fd;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private void open0(String name, int mode) throws FileNotFoundException {
            int sync = (mode & SYNC) != 0 ? Abi.O_SYNC : (mode & DATA_SYNC) != 0 ? Abi.O_DSYNC : 0;
            fd.open(name, (mode & READ_WRITE) != 0 ? Posix.O_RDWR | Abi.O_CREAT | sync : Posix.O_RDONLY);
        }

        @Substitute
        private int read0() throws IOException {
            return fd.read();
        }

        @Substitute
        private int readBytes0(byte[] bytes, int start, int length) throws IOException {
            return fd.read(bytes, start, length);
        }

        @Substitute
        private void write0(int value) throws IOException {
            fd.write(value);
        }

        @Substitute
        private void writeBytes0(byte[] bytes, int start, int length) throws IOException {
            fd.write(bytes, start, length);
        }

        @Substitute
        long getFilePointer() throws IOException {
            return fd.seek(0, Posix.SEEK_CUR);
        }

        @Substitute
        private void seek0(long position) throws IOException {
            fd.seek(position, Posix.SEEK_SET);
        }

        @Substitute
        private long length0() throws IOException {
            return fd.size();
        }

        @Substitute
        private void setLength0(long length) throws IOException {
            long position = getFilePointer();
            Errno.check(Posix.truncate(fd.number(), length));
            if (position > length) {
                fd.seek(0, Posix.SEEK_END);
            }
        }
    }
}
