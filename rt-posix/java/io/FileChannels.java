package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.io.IOException;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** The natives behind {@code FileChannel} and {@code MappedByteBuffer}. */
final class FileChannels {
    private FileChannels() {}

    /** {@code mode} is the JDK's number for a read-only, writable or private mapping. */
    @Transition("rt_map_file")
    static native long map(int descriptor, int mode, long offset, long bytes);

    @Transition("rt_unmap_file")
    static native int unmap(long start, long bytes);

    @Transition("rt_sync_pages")
    static native int syncPages(long start, long bytes);

    @Transition("rt_load_pages")
    static native int loadPages(long start, long bytes);

    @Transition("rt_unload_pages")
    static native int unloadPages(long start, long bytes);

    /** Stores a byte for each page, which is odd if the page is in memory. */
    @Transition("rt_resident_pages")
    static native int residentPages(long start, long bytes, long out);

    @TargetClass(className = "sun.nio.ch.UnixFileDispatcherImpl")
    static final class Target_UnixFileDispatcherImpl {
        /** The results of {@code FileDispatcher.lock}. */
        private static final int NO_LOCK = -1;
        private static final int LOCKED = 0;
        private static final int LOCK_INTERRUPTED = 2;

        @Substitute
        static int read0(Target_FileDescriptor file, long buffer, int bytes) throws IOException {
            return (int) IoStatus.ofRead(Posix.readOnce(file.fd, buffer, bytes));
        }

        @Substitute
        static int pread0(Target_FileDescriptor file, long buffer, int bytes, long position) throws IOException {
            return (int) IoStatus.ofRead(Posix.readAt(file.fd, buffer, bytes, position));
        }

        @Substitute
        static long readv0(Target_FileDescriptor file, long vectors, int count) throws IOException {
            return IoStatus.ofRead(Posix.readVectors(file.fd, vectors, count));
        }

        @Substitute
        static int write0(Target_FileDescriptor file, long buffer, int bytes) throws IOException {
            return (int) IoStatus.of(Posix.writeOnce(file.fd, buffer, bytes));
        }

        @Substitute
        static int pwrite0(Target_FileDescriptor file, long buffer, int bytes, long position) throws IOException {
            return (int) IoStatus.of(Posix.writeAt(file.fd, buffer, bytes, position));
        }

        @Substitute
        static long writev0(Target_FileDescriptor file, long vectors, int count) throws IOException {
            return IoStatus.of(Posix.writeVectors(file.fd, vectors, count));
        }

        @Substitute
        static int force0(Target_FileDescriptor file, boolean metadata) throws IOException {
            return (int) Errno.check(metadata ? Posix.sync(file.fd) : Posix.syncData(file.fd));
        }

        /** A negative offset asks for the position. */
        @Substitute
        static long seek0(Target_FileDescriptor file, long offset) throws IOException {
            return Errno.check(Posix.seek(file.fd, Math.max(offset, 0), offset < 0 ? Posix.SEEK_CUR : Posix.SEEK_SET));
        }

        @Substitute
        static int truncate0(Target_FileDescriptor file, long size) throws IOException {
            return (int) Errno.check(Posix.truncate(file.fd, size));
        }

        @Substitute
        static long size0(Target_FileDescriptor file) throws IOException {
            return file.size();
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
        static int lock0(Target_FileDescriptor file, boolean waits, long start, long size, boolean isShared)
                throws IOException {
            int kind = isShared ? Posix.SHARED_LOCK : Posix.EXCLUSIVE_LOCK;
            int result = Posix.lockRange(file.fd, kind, start, size == Long.MAX_VALUE ? 0 : size, waits);
            if (!waits && (result == -Errno.EAGAIN || result == -Errno.EACCES)) {
                return NO_LOCK;
            }
            return IoStatus.of(result) == IoStatus.INTERRUPTED ? LOCK_INTERRUPTED : LOCKED;
        }

        @Substitute
        static void release0(Target_FileDescriptor file, long start, long size) throws IOException {
            Errno.check(Posix.lockRange(file.fd, Posix.UNLOCK, start, size == Long.MAX_VALUE ? 0 : size, false));
        }

        @Substitute
        static void closeIntFD(int descriptor) throws IOException {
            Channels.close(descriptor);
        }

        @Substitute
        static long allocationGranularity0() {
            return Platform.pageSize();
        }

        @Substitute
        static long map0(Target_FileDescriptor file, int mode, long offset, long bytes, boolean isSync)
                throws IOException {
            if (isSync) {
                throw new IOException("map with mode MAP_SYNC unsupported");
            }
            long start = FileChannels.map(file.fd, mode, offset, bytes);
            if (start == -Errno.ENOMEM) {
                // The JDK then collects, which releases mappings, and tries again.
                throw new OutOfMemoryError("Map failed");
            }
            return Errno.check(start);
        }

        @Substitute
        static int unmap0(long start, long bytes) throws IOException {
            return (int) Errno.check(FileChannels.unmap(start, bytes));
        }

        /** Returns the size that transfers must be a multiple of. */
        @Substitute
        static int setDirect0(Target_FileDescriptor file) throws IOException {
            Errno.check(Posix.setDirect(file.fd));
            long buffer = NativeMemory.buffer();
            Errno.check(Posix.space(file.fd, 0, buffer));
            return (int) NativeMemory.pointer(buffer, 0);
        }
    }

    @TargetClass(className = "sun.nio.ch.FileKey")
    static final class Target_FileKey {
        @Substitute
        private static void init(Target_FileDescriptor file, long[] key) throws IOException {
            FileStatus status = FileStatus.of(file.fd);
            key[0] = status.get(FileStatus.DEVICE);
            key[1] = status.get(FileStatus.INODE);
        }
    }

    @TargetClass(className = "java.nio.MappedMemoryUtils")
    static final class Target_MappedMemoryUtils {
        @Substitute
        private static void registerNatives() {}

        @Substitute
        private static boolean isLoaded0(long start, long bytes, long pages) throws IOException {
            long buffer = NativeMemory.buffer();
            long step = (long) NativeMemory.BUFFER_SIZE * Platform.pageSize();
            for (long done = 0; done < bytes; done += step, pages -= NativeMemory.BUFFER_SIZE) {
                Errno.check(residentPages(start + done, Math.min(bytes - done, step), buffer));
                for (int page = 0; page < Math.min(pages, NativeMemory.BUFFER_SIZE); page++) {
                    if ((NativeMemory.UNSAFE.getByte(buffer + page) & 1) == 0) {
                        return false;
                    }
                }
            }
            return true;
        }

        @Substitute
        private static void load0(long start, long bytes) throws IOException {
            Errno.check(loadPages(start, bytes));
        }

        @Substitute
        private static void unload0(long start, long bytes) throws IOException {
            Errno.check(unloadPages(start, bytes));
        }

        @Substitute
        private static void force0(FileDescriptor file, long start, long bytes) throws IOException {
            Errno.check(syncPages(start, bytes));
        }
    }
}
