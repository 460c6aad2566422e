package rimage.rt.linux;

import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.io.IoStatus;
import rimage.rt.posix.io.NioFiles;
import rimage.rt.posix.io.Target_FileDescriptor;
import rimage.rt.posix.net.Sockets;

/** What only Linux has for files: copies within the kernel, the table of mounts, and inotify. */
final class LinuxFiles {
    /** As an offset, this means the descriptor's own position. */
    private static final long CURRENT = -1;
    /** How much an interruptible copy moves between looks at its flag. */
    private static final long COPY_STEP = 1 << 20;

    private LinuxFiles() {}

    @Transition("rt_copy_range")
    static native long copyRange(int from, long fromOffset, int to, long toOffset, long bytes);

    @Transition("rt_send_file")
    static native long sendFile(int from, long offset, int to, long bytes);

    @Transition("rt_advise")
    static native int advise(int descriptor, long offset, long length, int advice);

    @Transition("rt_watcher_create")
    static native int createWatcher();

    @Transition("rt_watch")
    static native int watch(int watcher, long path, int events);

    @Transition("rt_unwatch")
    static native int unwatch(int watcher, int watch);

    /** Whether the kernel cannot copy between these two descriptors in the way that was tried. */
    static boolean isRefused(long result) {
        return switch ((int) Math.max(-result, 0)) {
            case Errno.EINVAL, Errno.EXDEV, Errno.EBADF, Errno.ENOSYS, Errno.ENOTSUP -> true;
            default -> false;
        };
    }

    /**
     * An old seccomp sandbox returns {@code EPERM} for a call that it does not know, so this treats the call as
     * missing. If the error is genuine, the next way of copying reports it.
     */
    private static long tryCopyRange(int from, long fromOffset, int to, long toOffset, long bytes) {
        long result = copyRange(from, fromOffset, to, toOffset, bytes);
        return result == -Errno.EPERM ? -Errno.ENOSYS : result;
    }

    static long copy(int from, long offset, int to, long bytes) {
        long result = tryCopyRange(from, offset, to, CURRENT, bytes);
        // Some kernels copy nothing from a file whose size they do not know.
        return result == 0 || isRefused(result) ? sendFile(from, offset, to, bytes) : result;
    }

    @TargetClass(className = "sun.nio.ch.FileDispatcherImpl")
    static final class Target_FileDispatcherImpl {
        @Substitute
        static void init0() {}

        @Substitute
        static long transferTo0(
                Target_FileDescriptor from, long position, long count, Target_FileDescriptor to, boolean appends)
                throws IOException {
            long result = appends ? -Errno.EINVAL : copy(from.fd, position, to.fd, count);
            return isRefused(result) ? IoStatus.UNSUPPORTED_CASE : IoStatus.of(result);
        }

        @Substitute
        static long transferFrom0(
                Target_FileDescriptor from, Target_FileDescriptor to, long position, long count, boolean appends)
                throws IOException {
            long result = appends ? -Errno.EINVAL : tryCopyRange(from.fd, CURRENT, to.fd, position, count);
            return isRefused(result) ? IoStatus.UNSUPPORTED_CASE : IoStatus.of(result);
        }
    }

    @TargetClass(className = "sun.nio.fs.LinuxNativeDispatcher")
    static final class Target_LinuxNativeDispatcher {
        @Substitute
        private static void init() {}

        @Substitute
        static int posix_fadvise(int descriptor, long offset, long length, int advice) {
            return -advise(descriptor, offset, length, advice);
        }

        @Substitute
        static int directCopy0(int to, int from, long cancelFlag) {
            while (true) {
                long result = copy(from, CURRENT, to, cancelFlag == 0 ? Integer.MAX_VALUE & -COPY_STEP : COPY_STEP);
                if (result == 0) {
                    return 0;
                } else if (isRefused(result) || result == -Errno.EAGAIN) {
                    return IoStatus.UNSUPPORTED_CASE;
                } else if (result != -Errno.EINTR) {
                    NioFiles.check(result);
                }
                NioFiles.checkCancelled(cancelFlag);
            }
        }

        /** These served the table of mounts. */
        @Delete
        private static native long setmntent0(long path, long mode);

        @Delete
        static native int getmntent0(long stream, NioFiles.Target_UnixMountEntry entry, long buffer, int size);

        @Delete
        static native void endmntent(long stream);
    }

    @TargetClass(className = "sun.nio.fs.LinuxFileSystem")
    static final class Target_LinuxFileSystem {
        /** The JDK reads the table through libc's streams. */
        @Substitute
        List<NioFiles.Target_UnixMountEntry> getMountEntries(String table) {
            List<NioFiles.Target_UnixMountEntry> entries = new ArrayList<>();
            String text = new String(SystemFile.bytes(table), StandardCharsets.ISO_8859_1);
            for (String line : SystemFile.split(text, "\n")) {
                List<String> words = SystemFile.words(line);
                if (words.size() >= 4 && !line.startsWith("#")) {
                    entries.add(NioFiles.Target_UnixMountEntry.of(unescape(words.get(0)), unescape(words.get(1)),
                            unescape(words.get(2)), unescape(words.get(3))));
                }
            }
            return entries;
        }
    }

    /** The table has octal escapes for its own separators. */
    static byte[] unescape(String word) {
        String plain = word.replace("\\040", " ").replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\");
        return plain.getBytes(StandardCharsets.ISO_8859_1);
    }

    @TargetClass(className = "sun.nio.fs.LinuxWatchService")
    static final class Target_LinuxWatchService {
        @Substitute
        private static int eventSize() {
            return 16;
        }

        /**
         * The offsets in an {@code inotify_event} of the watch, the mask, the cookie, the name's length and the name.
         */
        @Substitute
        private static int[] eventOffsets() {
            return new int[] {0, 4, 8, 12, 16};
        }

        @Substitute
        private static int inotifyInit() {
            return (int) NioFiles.check(createWatcher());
        }

        @Substitute
        private static int inotifyAddWatch(int watcher, long path, int events) {
            return (int) NioFiles.check(watch(watcher, path, events));
        }

        @Substitute
        private static void inotifyRmWatch(int watcher, int watch) {
            NioFiles.check(unwatch(watcher, watch));
        }

        @Substitute
        private static void configureBlocking(int descriptor, boolean isBlocking) {
            NioFiles.check(Posix.setBlocking(descriptor, isBlocking));
        }

        @Substitute
        private static void socketpair(int[] ends) {
            long buffer = NativeMemory.buffer();
            NioFiles.check(Sockets.pair(Sockets.AF_UNIX, Sockets.SOCK_STREAM, buffer));
            ends[0] = NativeMemory.UNSAFE.getInt(buffer);
            ends[1] = NativeMemory.UNSAFE.getInt(buffer + Integer.BYTES);
        }

        /** Waits until either can be read. */
        @Substitute
        private static int poll(int first, int second) {
            long records = NativeMemory.buffer();
            NativeMemory.UNSAFE.putLong(records, (long) Posix.POLLIN << Integer.SIZE | first);
            NativeMemory.UNSAFE.putLong(records + Long.BYTES, (long) Posix.POLLIN << Integer.SIZE | second);
            int ready = Posix.poll(records, 2, -1);
            return ready == -Errno.EINTR ? 0 : (int) NioFiles.check(ready);
        }
    }
}
