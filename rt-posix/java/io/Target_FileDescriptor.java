package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.SyncFailedException;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** A descriptor, with the operations that the JDK's streams share. */
@TargetClass(FileDescriptor.class)
public final class Target_FileDescriptor {
    private static final int LAST_STANDARD = 2;

    @Alias
    public int fd;

    @Alias
    boolean append;

    @Substitute
    private static void initIDs() {}

    @Substitute
    private static long getHandle(int descriptor) {
        return -1;
    }

    /** The JDK asks this only of the standard streams, at build time. The kernel appends regardless of the answer. */
    @Substitute
    private static boolean getAppend(int descriptor) {
        return false;
    }

    @Substitute
    private void sync0() throws SyncFailedException {
        if (Posix.sync(fd) < 0) {
            throw new SyncFailedException("sync failed");
        }
    }

    /** A standard stream is redirected to {@code /dev/null}, so that no file opened later takes its number. */
    @Substitute
    private void close0() throws IOException {
        int descriptor = fd;
        fd = -1;
        if (descriptor >= 0 && descriptor <= LAST_STANDARD) {
            int nowhere = Posix.open("/dev/null", Posix.O_WRONLY, 0);
            if (nowhere >= 0) {
                Posix.duplicate(nowhere, descriptor);
                descriptor = nowhere;
            }
        }
        if (descriptor >= 0) {
            Errno.check(Posix.close(descriptor));
        }
    }

    int number() throws IOException {
        if (fd == -1) {
            throw new IOException("Stream Closed");
        }
        return fd;
    }

    void open(String name, int flags) throws FileNotFoundException {
        int descriptor = Posix.open(name, flags, 0666);
        if (descriptor >= 0 && new FileStatus(descriptor, 0, 0).isDirectory()) {
            Posix.close(descriptor);
            descriptor = -Errno.EISDIR;
        }
        if (descriptor < 0) {
            throw new FileNotFoundException(name + " (" + Errno.text(-descriptor) + ")");
        }
        fd = descriptor;
        append = (flags & Abi.O_APPEND) != 0;
    }

    int read() throws IOException {
        long buffer = NativeMemory.buffer();
        return Errno.check(Posix.read(number(), buffer, 1)) == 0 ? -1 : NativeMemory.UNSAFE.getByte(buffer) & 0xff;
    }

    int read(byte[] bytes, int start, int length) throws IOException {
        checkRange(bytes, start, length);
        long buffer = NativeMemory.buffer();
        int total = 0;
        while (total < length) {
            int wanted = Math.min(length - total, NativeMemory.BUFFER_SIZE);
            int count = (int) Errno.check(Posix.read(number(), buffer, wanted));
            NativeMemory.read(buffer, bytes, start + total, count);
            total += count;
            // Programs count on one call to fill the array from a file. From a pipe, another read could block.
            if (count < wanted || total < length && !FileStatus.of(fd).isRegular()) {
                return total == 0 ? -1 : total;
            }
        }
        return total;
    }

    void write(int value) throws IOException {
        long buffer = NativeMemory.buffer();
        NativeMemory.UNSAFE.putByte(buffer, (byte) value);
        Errno.check(Posix.write(number(), buffer, 1));
    }

    void write(byte[] bytes, int start, int length) throws IOException {
        checkRange(bytes, start, length);
        long buffer = NativeMemory.buffer();
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, NativeMemory.BUFFER_SIZE);
            NativeMemory.write(buffer, bytes, start + done, count);
            done += (int) Errno.check(Posix.write(number(), buffer, count));
        }
    }

    long seek(long offset, int whence) throws IOException {
        return Errno.check(Posix.seek(number(), offset, whence));
    }

    FileStatus status() throws IOException {
        return FileStatus.of(number());
    }

    long size() throws IOException {
        FileStatus status = status();
        return status.isBlockDevice() ? Errno.check(Posix.blockDeviceSize(fd)) : status.get(FileStatus.SIZE);
    }

    int available() throws IOException {
        FileStatus status = status();
        int ready = status.isRegular() ? -1 : Posix.available(fd);
        if (ready >= 0) {
            return ready;
        }
        return Math.clamp(status.get(FileStatus.SIZE) - seek(0, Posix.SEEK_CUR), 0, Integer.MAX_VALUE);
    }

    private static void checkRange(byte[] bytes, int start, int length) {
        if (bytes.length - start < length || start < 0 || length < 0) {
            throw new IndexOutOfBoundsException();
        }
    }
}
