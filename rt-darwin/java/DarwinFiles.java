package rimage.rt.darwin;

import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.io.IoStatus;
import rimage.rt.posix.io.NioFiles;
import rimage.rt.posix.io.NioFiles.Target_UnixMountEntry;
import rimage.rt.posix.io.Target_FileDescriptor;

/** What only macOS has for files: clones, times of creation that can be set, and its table of mounts. */
final class DarwinFiles {
    /** The size of a {@code statfs}, and the offsets in it. */
    private static final int VOLUME_SIZE = 2168;
    private static final int FLAGS = 64;
    private static final int KIND = 72;
    private static final int FOLDER = 88;
    private static final int SOURCE = 1112;
    private static final int MNT_RDONLY = 1;

    private DarwinFiles() {}

    @Transition("rt_send_file")
    static native long sendFile(int file, long offset, int socket, long bytes);

    @Transition("rt_clone_file")
    static native int cloneFile(long existing, long path, int flags);

    /** If the path is 0, it changes the descriptor's own file. */
    @Transition("rt_set_all_times")
    static native int setTimes(
            int descriptor, long path, int which, long created, long modified, long accessed, int options);

    @Transition("rt_volume")
    static native int volume(long path, long out);

    @Transition("rt_volumes")
    static native int volumes(long out, int bytes);

    @TargetClass(className = "sun.nio.ch.FileDispatcherImpl")
    static final class Target_FileDispatcherImpl {
        @Substitute
        static int force0(Target_FileDescriptor file, boolean metadata) throws IOException {
            return (int) Errno.check(Posix.syncData(file.fd));
        }

        @Substitute
        static long transferTo0(
                Target_FileDescriptor from, long position, long count, Target_FileDescriptor to, boolean appends)
                throws IOException {
            long result = sendFile(from.fd, position, to.fd, count);
            return switch ((int) Math.max(-result, 0)) {
                case Errno.ENOTSOCK, Errno.ENOTCONN, Errno.ENOTSUP, Errno.EOPNOTSUPP, Errno.EINVAL ->
                        IoStatus.UNSUPPORTED_CASE;
                default -> IoStatus.of(result);
            };
        }
    }

    @TargetClass(className = "sun.nio.fs.BsdNativeDispatcher")
    static final class Target_BsdNativeDispatcher {
        @Substitute
        private static void initIDs() {}

        @Substitute
        static byte[] getmntonname0(long path) {
            long buffer = NativeMemory.buffer();
            NioFiles.check(volume(path, buffer));
            return NativeMemory.bytes(buffer + FOLDER);
        }

        @Substitute
        private static int clonefile0(long existing, long path, int flags) {
            return (int) NioFiles.check(cloneFile(existing, path, flags));
        }

        @Substitute
        private static void setattrlist0(long path, int which, long modified, long accessed, long created, long flags) {
            NioFiles.check(setTimes(-1, path, which, created, modified, accessed, (int) flags));
        }

        @Substitute
        private static void fsetattrlist0(int file, int which, long modified, long accessed, long created, long flags) {
            NioFiles.check(setTimes(file, 0, which, created, modified, accessed, (int) flags));
        }

        /** These served the table of mounts. */
        @Delete
        static native long getfsstat();

        @Delete
        static native int fsstatEntry(long table, Target_UnixMountEntry entry);

        @Delete
        static native void endfsstat(long table);
    }

    @TargetClass(className = "sun.nio.fs.BsdFileSystem")
    static final class Target_BsdFileSystem {
        /** The JDK then copies through a buffer, as {@code fcopyfile} would. */
        @Substitute
        private static int directCopy0(int to, int from, long cancelFlag) {
            return IoStatus.UNSUPPORTED_CASE;
        }

        /** The JDK's version keeps its position in the table in native code. */
        @Substitute
        Iterable<Target_UnixMountEntry> getMountEntries() {
            List<Target_UnixMountEntry> entries = new ArrayList<>();
            int bytes = (Math.max(volumes(0, 0), 0) + 1) * VOLUME_SIZE;
            long table = NativeMemory.allocate(bytes);
            try {
                for (long at = table, end = table + volumes(table, bytes) * VOLUME_SIZE; at < end; at += VOLUME_SIZE) {
                    boolean isReadOnly = (NativeMemory.UNSAFE.getInt(at + FLAGS) & MNT_RDONLY) != 0;
                    entries.add(Target_UnixMountEntry.of(NativeMemory.bytes(at + SOURCE),
                            NativeMemory.bytes(at + FOLDER), NativeMemory.bytes(at + KIND),
                            NativeMemory.encode(isReadOnly ? "ro" : "")));
                }
            } finally {
                Imports.free(table);
            }
            return entries;
        }
    }
}
