package rimage.rt.posix;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.io.IOException;
import rimage.rt.Imports;

/** The natives behind {@code FileChannel}. Mapping and locking are not among them. */
final class Channels {
    /** The results of {@code sun.nio.ch.IOStatus}. */
    private static final int EOF = -1;
    private static final int UNAVAILABLE = -2;
    static final int UNSUPPORTED = -4;

    private Channels() {}

    static long afterWrite(long result) throws IOException {
        return result == -Errno.EAGAIN ? UNAVAILABLE : Errno.check(result);
    }

    static long afterRead(long result) throws IOException {
        return result == 0 ? EOF : afterWrite(result);
    }

    @TargetClass(className = "sun.nio.ch.IOUtil")
    static final class Target_IOUtil {
        @Substitute
        static void initIDs() {}

        @Substitute
        static int fdVal(Target_FileDescriptor descriptor) {
            return descriptor.fd;
        }

        @Substitute
        static void setfdVal(Target_FileDescriptor descriptor, int value) {
            descriptor.fd = value;
        }

        @Substitute
        static int iovMax() {
            return 1024;
        }

        @Substitute
        static long writevMax() {
            return Integer.MAX_VALUE;
        }
    }

    /** It lets one thread wake another that is blocked on a channel. */
    @TargetClass(className = "sun.nio.ch.NativeThread")
    static final class Target_NativeThread {
        @Substitute
        private static void init() {}

        @Substitute
        private static boolean supportPendingSignals0() {
            return false;
        }

        @Substitute
        private static long current0() {
            return Thread.currentThread().threadId();
        }

        @Substitute
        private static void signal0(long thread) {}
    }

    @TargetClass(className = "sun.nio.ch.FileDispatcherImpl")
    static final class Target_FileDispatcherImpl {
        @Substitute
        static void init0() {}

        /** The JDK then copies through a buffer, as after {@link #transferFrom0}. */
        @Substitute
        static long transferTo0(FileDescriptor from, long position, long count, FileDescriptor to, boolean append) {
            return UNSUPPORTED;
        }

        @Substitute
        static long transferFrom0(FileDescriptor from, FileDescriptor to, long position, long count, boolean append) {
            return UNSUPPORTED;
        }
    }

    /** Large transfers between files would go through a mapping. */
    @TargetClass(className = "sun.nio.ch.FileChannelImpl")
    static final class Target_FileChannelImpl {
        @Substitute
        private long transferToTrustedChannel(long position, long count, java.nio.channels.WritableByteChannel target) {
            return UNSUPPORTED;
        }

        @Substitute
        private long transferFromFileChannel(Target_FileChannelImpl source, long position, long count) {
            return UNSUPPORTED;
        }
    }

    @TargetClass(className = "sun.nio.ch.UnixFileDispatcherImpl")
    static final class Target_UnixFileDispatcherImpl {
        @Substitute
        static int read0(Target_FileDescriptor file, long buffer, int bytes) throws IOException {
            return (int) afterRead(Posix.read(file.fd, buffer, bytes));
        }

        @Substitute
        static int pread0(Target_FileDescriptor file, long buffer, int bytes, long position) throws IOException {
            return (int) afterRead(Posix.readAt(file.fd, buffer, bytes, position));
        }

        @Substitute
        static long readv0(Target_FileDescriptor file, long vectors, int count) throws IOException {
            return afterRead(Posix.readVectors(file.fd, vectors, count));
        }

        @Substitute
        static int write0(Target_FileDescriptor file, long buffer, int bytes) throws IOException {
            return (int) afterWrite(Posix.write(file.fd, buffer, bytes));
        }

        @Substitute
        static int pwrite0(Target_FileDescriptor file, long buffer, int bytes, long position) throws IOException {
            return (int) afterWrite(Posix.writeAt(file.fd, buffer, bytes, position));
        }

        @Substitute
        static long writev0(Target_FileDescriptor file, long vectors, int count) throws IOException {
            return afterWrite(Posix.writeVectors(file.fd, vectors, count));
        }

        @Substitute
        static int force0(Target_FileDescriptor file, boolean metadata) throws IOException {
            return (int) Errno.check(Posix.sync(file.fd));
        }

        /** A negative offset asks for the position. */
        @Substitute
        static long seek0(Target_FileDescriptor file, long offset) throws IOException {
            return offset < 0 ? file.seek(0, Posix.SEEK_CUR) : file.seek(offset, Posix.SEEK_SET);
        }

        @Substitute
        static int truncate0(Target_FileDescriptor file, long size) throws IOException {
            return (int) Errno.check(Posix.truncate(file.fd, size));
        }

        @Substitute
        static long size0(Target_FileDescriptor file) throws IOException {
            return file.status().get(FileStatus.SIZE);
        }

        @Substitute
        static int available0(Target_FileDescriptor file) throws IOException {
            return file.available();
        }

        @Substitute
        static boolean isOther0(Target_FileDescriptor file) throws IOException {
            FileStatus status = file.status();
            return !status.isRegular() && !status.isDirectory() && !status.isLink();
        }

        @Substitute
        static void closeIntFD(int descriptor) throws IOException {
            if (descriptor != -1) {
                Errno.check(Posix.close(descriptor));
            }
        }

        @Substitute
        static long allocationGranularity0() {
            return Imports.pageSize();
        }
    }
}
