package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.File;
import java.io.IOException;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.lang.SystemProperties;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;

/** The natives behind {@code java.io.File}. */
@TargetClass(className = "java.io.UnixFileSystem")
final class Target_IoFileSystem {
    /** The constants of {@code java.io.FileSystem}. Those for access are also the bits of a mode. */
    private static final int EXISTS = 1;
    private static final int REGULAR = 2;
    private static final int DIRECTORY = 4;
    private static final int ACCESS_WRITE = 2;
    private static final int SPACE_TOTAL = 0;
    private static final int SPACE_FREE = 1;

    private static final int NAME_MAX = 255;

    @Alias
    private char slash;

    @Alias
    private char colon;

    /** This does not read the working directory, so that {@code File} can be initialized at build time. */
    @Substitute
    Target_IoFileSystem() {
        slash = '/';
        colon = ':';
    }

    @Alias
    native String resolve(String parent, String child);

    @Substitute
    String resolve(File file) {
        return file.isAbsolute() ? file.getPath() : resolve(SystemProperties.initial("user.dir"), file.getPath());
    }

    @Substitute
    private static void initIDs() {}

    @Substitute
    private String canonicalize0(String path) throws IOException {
        Paths.Resolved resolved = Paths.resolve(NativeMemory.encode(path), true);
        String unresolved = "";
        // As on a JVM, the last name may have any fault, such as a loop of links.
        if (resolved.errno() != 0) {
            int slash = path.lastIndexOf('/');
            resolved = Paths.resolve(NativeMemory.encode(path.substring(0, slash + 1)), true);
            unresolved = path.substring(resolved.path().length > 1 ? slash : slash + 1);
        }
        Errno.check(-resolved.errno());
        return NativeMemory.decode(PosixPlatform.current().asSpelled(resolved.path())).concat(unresolved);
    }

    @Substitute
    private int getBooleanAttributes0(File file) {
        FileStatus status = FileStatus.of(file.getPath());
        int kind = status.isRegular() ? REGULAR : status.isDirectory() ? DIRECTORY : 0;
        return status.errno != 0 ? 0 : EXISTS | kind;
    }

    @Substitute
    private boolean checkAccess0(File file, int access) {
        try (CString path = new CString(file.getPath())) {
            return Posix.access(path.address, access) == 0;
        }
    }

    @Substitute
    private long getLastModifiedTime0(File file) {
        FileStatus status = FileStatus.of(file.getPath());
        return status.get(FileStatus.MODIFIED) * 1000 + status.get(FileStatus.MODIFIED + 1) / 1_000_000;
    }

    @Substitute
    private long getLength0(File file) {
        return FileStatus.of(file.getPath()).get(FileStatus.SIZE);
    }

    @Substitute
    private boolean setPermission0(File file, int access, boolean enable, boolean ownerOnly) {
        FileStatus status = FileStatus.of(file.getPath());
        int bits = access * (ownerOnly ? 0100 : 0111);
        int mode = (int) status.get(FileStatus.MODE);
        try (CString path = new CString(file.getPath())) {
            return status.errno == 0
                    && Posix.setMode(Abi.AT_FDCWD, path.address, enable ? mode | bits : mode & ~bits) == 0;
        }
    }

    @Substitute
    private boolean setReadOnly0(File file) {
        return setPermission0(file, ACCESS_WRITE, false, false);
    }

    @Substitute
    private boolean createFileExclusively0(String name) throws IOException {
        int descriptor = Posix.open(name, Posix.O_RDWR | Abi.O_CREAT | Abi.O_EXCL, 0666);
        if (descriptor == -Errno.EEXIST || name.equals("/")) {
            return false;
        }
        Errno.check(descriptor);
        Errno.check(Posix.close(descriptor));
        return true;
    }

    @Substitute
    private boolean delete0(File file) {
        try (CString path = new CString(file.getPath())) {
            int result = Posix.unlink(Abi.AT_FDCWD, path.address, 0);
            if (result == -Errno.NOT_UNLINKABLE) {
                result = Posix.unlink(Abi.AT_FDCWD, path.address, Abi.AT_REMOVEDIR);
            }
            return result == 0;
        }
    }

    @Substitute
    private String[] list0(File file) {
        return Directory.list(file.getPath());
    }

    @Substitute
    private boolean createDirectory0(File file) {
        try (CString path = new CString(file.getPath())) {
            return Posix.makeDirectory(path.address, 0777) == 0;
        }
    }

    @Substitute
    private boolean rename0(File from, File to) {
        try (CString source = new CString(from.getPath()); CString target = new CString(to.getPath())) {
            return Posix.rename(Abi.AT_FDCWD, source.address, Abi.AT_FDCWD, target.address) == 0;
        }
    }

    @Substitute
    private boolean setLastModifiedTime0(File file, long millis) {
        try (CString path = new CString(file.getPath())) {
            long times = FileStatus.times(0, Abi.UTIME_OMIT, millis / 1000, millis % 1000 * 1_000_000);
            return Posix.setTimes(Abi.AT_FDCWD, path.address, times, 0) == 0;
        }
    }

    @Substitute
    private long getSpace0(File file, int kind) {
        long buffer = NativeMemory.buffer();
        try (CString path = new CString(file.getPath())) {
            if (Posix.space(-1, path.address, buffer) < 0) {
                return 0;
            }
        }
        int blocks = kind == SPACE_TOTAL ? 1 : kind == SPACE_FREE ? 2 : 3;
        return NativeMemory.pointer(buffer, 0) * NativeMemory.pointer(buffer, blocks);
    }

    @Substitute
    private long getNameMax0(String directory) {
        if (directory == null) {
            return NAME_MAX;
        }
        long buffer = NativeMemory.buffer();
        try (CString path = new CString(directory)) {
            return Posix.space(-1, path.address, buffer) < 0 ? NAME_MAX : NativeMemory.pointer(buffer, 4);
        }
    }
}
