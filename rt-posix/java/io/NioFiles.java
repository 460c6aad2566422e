package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;

/** The natives behind {@code java.nio.file}. */
public final class NioFiles {
    private NioFiles() {}

    /** This stands for a checked exception of the JDK that is not accessible to javac here. */
    @TargetClass(className = "sun.nio.fs.UnixException")
    static final class Target_UnixException {
        @Alias
        Target_UnixException(int errno) {}
    }

    /** Returns a system call's result, or throws {@code UnixException}. */
    public static long check(long result) {
        if (result < 0) {
            NativeMemory.UNSAFE.throwException((Throwable) (Object) new Target_UnixException((int) -result));
        }
        return result;
    }

    @TargetClass(className = "sun.nio.fs.UnixFileAttributes")
    static final class Target_UnixFileAttributes {
        @Alias
        int st_mode, st_nlink, st_uid, st_gid;

        @Alias
        long st_ino, st_dev, st_rdev, st_size;

        @Alias
        long st_atime_sec, st_atime_nsec, st_mtime_sec, st_mtime_nsec, st_ctime_sec, st_ctime_nsec;

        @Alias
        long st_birthtime_sec, st_birthtime_nsec;

        @Alias
        boolean birthtime_available;

        /** Returns the error number. */
        int load(int directory, long path, int flags) {
            FileStatus status = new FileStatus(directory, path, flags);
            st_mode = (int) status.get(FileStatus.MODE);
            st_nlink = (int) status.get(FileStatus.LINKS);
            st_uid = (int) status.get(FileStatus.USER);
            st_gid = (int) status.get(FileStatus.GROUP);
            st_ino = status.get(FileStatus.INODE);
            st_dev = status.get(FileStatus.DEVICE);
            st_rdev = status.get(FileStatus.SPECIAL_DEVICE);
            st_size = status.get(FileStatus.SIZE);
            st_atime_sec = status.get(FileStatus.ACCESSED);
            st_atime_nsec = status.get(FileStatus.ACCESSED + 1);
            st_mtime_sec = status.get(FileStatus.MODIFIED);
            st_mtime_nsec = status.get(FileStatus.MODIFIED + 1);
            st_ctime_sec = status.get(FileStatus.CHANGED);
            st_ctime_nsec = status.get(FileStatus.CHANGED + 1);
            st_birthtime_sec = status.get(FileStatus.CREATED);
            st_birthtime_nsec = status.get(FileStatus.CREATED + 1);
            birthtime_available = status.get(FileStatus.HAS_CREATED) != 0;
            return status.errno;
        }
    }

    @TargetClass(className = "sun.nio.fs.UnixFileStoreAttributes")
    static final class Target_UnixFileStoreAttributes {
        @Alias
        long f_frsize, f_blocks, f_bfree, f_bavail;
    }

    @TargetClass(className = "sun.nio.fs.UnixNativeDispatcher")
    static final class Target_UnixNativeDispatcher {
        /** The bits that the JDK has for {@code openat}, extended attributes and times of creation. */
        private static final int CAPABILITIES = 1 << 1 | 1 << 3 | 1 << 16;

        @Substitute
        private static int init() {
            return CAPABILITIES;
        }

        @Substitute
        private static boolean fchmodatNoFollowSupported0() {
            return Abi.LINKS_HAVE_MODES;
        }

        @Substitute
        static byte[] getcwd() {
            return Paths.workingDirectory();
        }

        @Substitute
        static byte[] strerror(int errno) {
            return NativeMemory.encode(Errno.text(errno));
        }

        @Substitute
        private static int open0(long path, int flags, int mode) {
            return (int) check(Posix.open(path, flags, mode));
        }

        @Substitute
        private static int openat0(int directory, long path, int flags, int mode) {
            return (int) check(Posix.open(directory, path, flags, mode));
        }

        @Substitute
        static int dup(int descriptor) {
            return (int) check(Posix.duplicate(descriptor));
        }

        @Substitute
        private static void close0(int descriptor) {
            check(Posix.close(descriptor));
        }

        @Substitute
        private static int read0(int descriptor, long buffer, int bytes) {
            return (int) check(Posix.read(descriptor, buffer, bytes));
        }

        @Substitute
        private static int write0(int descriptor, long buffer, int bytes) {
            return (int) check(Posix.write(descriptor, buffer, bytes));
        }

        @Substitute
        private static void link0(long existing, long path) {
            check(Posix.link(existing, path));
        }

        @Substitute
        private static void symlink0(long target, long path) {
            check(Posix.symlink(target, path));
        }

        @Substitute
        private static void unlink0(long path) {
            check(Posix.unlink(Abi.AT_FDCWD, path, 0));
        }

        @Substitute
        private static void unlinkat0(int directory, long path, int flags) {
            check(Posix.unlink(directory, path, flags));
        }

        @Substitute
        private static void rmdir0(long path) {
            check(Posix.unlink(Abi.AT_FDCWD, path, Abi.AT_REMOVEDIR));
        }

        @Substitute
        private static void rename0(long from, long to) {
            check(Posix.rename(Abi.AT_FDCWD, from, Abi.AT_FDCWD, to));
        }

        @Substitute
        private static void renameat0(int fromDirectory, long from, int toDirectory, long to) {
            check(Posix.rename(fromDirectory, from, toDirectory, to));
        }

        @Substitute
        private static void mknod0(long path, int mode, long device) {
            check(Posix.makeNode(path, mode, device));
        }

        @Substitute
        private static void mkdir0(long path, int mode) {
            check(Posix.makeDirectory(path, mode));
        }

        @Substitute
        private static byte[] readlink0(long path) {
            long buffer = NativeMemory.buffer();
            return NativeMemory.bytes(buffer, (int) check(Posix.readLink(path, buffer, NativeMemory.BUFFER_SIZE)));
        }

        @Substitute
        private static byte[] realpath0(long path) {
            Paths.Resolved resolved = Paths.resolve(NativeMemory.bytes(path), false);
            check(-resolved.errno());
            return PosixPlatform.current().asSpelled(resolved.path());
        }

        @Substitute
        private static int stat0(long path, Target_UnixFileAttributes attributes) {
            return attributes.load(Abi.AT_FDCWD, path, 0);
        }

        @Substitute
        private static void lstat0(long path, Target_UnixFileAttributes attributes) {
            check(-attributes.load(Abi.AT_FDCWD, path, Abi.AT_SYMLINK_NOFOLLOW));
        }

        @Substitute
        private static void fstat0(int descriptor, Target_UnixFileAttributes attributes) {
            check(-attributes.load(descriptor, 0, 0));
        }

        @Substitute
        private static void fstatat0(int directory, long path, int flags, Target_UnixFileAttributes attributes) {
            check(-attributes.load(directory, path, flags));
        }

        @Substitute
        private static void statvfs0(long path, Target_UnixFileStoreAttributes attributes) {
            long buffer = NativeMemory.buffer();
            check(Posix.space(-1, path, buffer));
            attributes.f_frsize = NativeMemory.pointer(buffer, 0);
            attributes.f_blocks = NativeMemory.pointer(buffer, 1);
            attributes.f_bfree = NativeMemory.pointer(buffer, 2);
            attributes.f_bavail = NativeMemory.pointer(buffer, 3);
        }

        @Substitute
        private static int fgetxattr0(int descriptor, long name, long value, int size) {
            return (int) check(Posix.getAttribute(descriptor, name, value, size));
        }

        @Substitute
        private static void fsetxattr0(int descriptor, long name, long value, int size) {
            check(Posix.setAttribute(descriptor, name, value, size));
        }

        @Substitute
        private static void fremovexattr0(int descriptor, long name) {
            check(Posix.removeAttribute(descriptor, name));
        }

        @Substitute
        static int flistxattr(int descriptor, long list, int size) {
            return (int) check(Posix.listAttributes(descriptor, list, size));
        }

        @Substitute
        private static int access0(long path, int mode) {
            return -Posix.access(path, mode);
        }

        @Substitute
        private static void chmod0(long path, int mode) {
            check(Posix.setMode(Abi.AT_FDCWD, path, mode));
        }

        @Substitute
        private static void fchmod0(int descriptor, int mode) {
            check(Posix.setMode(descriptor, 0, mode));
        }

        @Substitute
        private static void fchmodat0(int directory, long path, int mode, int flags) {
            check(flags != 0
                    ? PosixPlatform.current().setLinkMode(directory, path, mode)
                    : Posix.setMode(directory, path, mode));
        }

        @Substitute
        private static void chown0(long path, int user, int group) {
            check(Posix.setOwner(Abi.AT_FDCWD, path, user, group, 0));
        }

        @Substitute
        private static void lchown0(long path, int user, int group) {
            check(Posix.setOwner(Abi.AT_FDCWD, path, user, group, Abi.AT_SYMLINK_NOFOLLOW));
        }

        @Substitute
        static void fchown0(int descriptor, int user, int group) {
            check(Posix.setOwner(descriptor, 0, user, group, 0));
        }

        @Substitute
        private static void futimens0(int descriptor, long accessed, long modified) {
            utimensat0(descriptor, 0, accessed, modified, 0);
        }

        @Substitute
        private static void utimensat0(int directory, long path, long accessed, long modified, int flags) {
            long second = 1_000_000_000;
            // As on HotSpot, the kernel refuses a fraction of a second before 1970, and the JDK then sets 0.
            long times = FileStatus.times(accessed / second, accessed % second, modified / second, modified % second);
            check(Posix.setTimes(directory, path, times, flags));
        }

        @Substitute
        private static long opendir0(long path) {
            return check(Directory.open(path));
        }

        @Substitute
        static long fdopendir(int descriptor) {
            FileStatus status = new FileStatus(descriptor, 0, 0);
            check(status.errno != 0 || status.isDirectory() ? -status.errno : -Errno.ENOTDIR);
            return Directory.adopt(descriptor);
        }

        @Substitute
        static byte[] readdir0(long directory) {
            long name = check(Directory.next(directory));
            return name == 0 ? null : NativeMemory.bytes(name);
        }

        @Substitute
        static void closedir(long directory) {
            check(Directory.close(directory));
        }

        @Substitute
        static byte[] getpwuid(int user) {
            return accountName(false, user);
        }

        @Substitute
        static byte[] getgrgid(int group) {
            return accountName(true, group);
        }

        @Substitute
        private static int getpwnam0(long name) {
            return accountId(false, name);
        }

        @Substitute
        private static int getgrnam0(long name) {
            return accountId(true, name);
        }
    }

    static byte[] accountName(boolean isGroup, int id) {
        String name = PosixPlatform.current().accounts.name(isGroup, id);
        check(name == null ? -Errno.ENOENT : 0);
        return NativeMemory.encode(name);
    }

    /** Returns -1 if there is no such account. */
    static int accountId(boolean isGroup, long name) {
        return PosixPlatform.current().accounts.id(isGroup, NativeMemory.decode(NativeMemory.bytes(name)));
    }

    /** Only Linux's table of mounts used these. */
    @TargetClass(className = "sun.nio.fs.UnixNativeDispatcher")
    static final class Target_MountStreams {
        @Delete
        static native void rewind(long stream);

        @Delete
        static native int getlinelen(long stream);
    }

    @TargetClass(className = "sun.nio.fs.UnixMountEntry")
    public static final class Target_UnixMountEntry {
        @Alias
        byte[] name, dir, fstype, opts;

        @Alias
        Target_UnixMountEntry() {}

        public static Target_UnixMountEntry of(byte[] source, byte[] folder, byte[] type, byte[] options) {
            Target_UnixMountEntry entry = new Target_UnixMountEntry();
            entry.name = source;
            entry.dir = folder;
            entry.fstype = type;
            entry.opts = options;
            return entry;
        }
    }

    /** Throws if an interruptible copy has been cancelled, which the JDK signals by a flag in native memory. */
    public static void checkCancelled(long flag) {
        if (flag != 0 && NativeMemory.UNSAFE.getIntVolatile(null, flag) != 0) {
            check(-Errno.ECANCELED);
        }
    }

    @TargetClass(className = "sun.nio.fs.UnixFileSystem")
    static final class Target_UnixFileSystem {
        @Substitute
        private static void bufferedCopy0(int to, int from, long buffer, int size, long cancelFlag) {
            for (long count; (count = check(Posix.read(from, buffer, size))) > 0; ) {
                checkCancelled(cancelFlag);
                for (long done = 0; done < count; ) {
                    done += check(Posix.write(to, buffer + done, count - done));
                }
            }
        }
    }
}
