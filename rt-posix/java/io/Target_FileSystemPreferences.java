package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.abi.Abi;
import rimage.rt.posix.CString;
import rimage.rt.posix.Posix;

/** The natives of {@code java.util.prefs}. */
@TargetClass(className = "java.util.prefs.FileSystemPreferences")
final class Target_FileSystemPreferences {
    @Substitute
    private static void loadPrefsLib() {}

    /** Returns the error number. */
    @Substitute
    private static int chmod(String name, int mode) {
        try (CString path = new CString(name)) {
            return -Posix.setMode(Abi.AT_FDCWD, path.address, mode);
        }
    }

    /** Returns the descriptor that holds the lock, or 0, and the error number. */
    @Substitute
    private static int[] lockFile0(String name, int mode, boolean isShared) {
        int descriptor = Posix.open(name, isShared ? Posix.O_RDONLY : Posix.O_WRONLY | Abi.O_CREAT, mode);
        if (descriptor < 0) {
            return new int[] {0, -descriptor};
        }
        int result = Posix.lockRange(descriptor, isShared ? Posix.SHARED_LOCK : Posix.EXCLUSIVE_LOCK, 0, 0, false);
        if (result < 0) {
            Posix.close(descriptor);
        }
        return new int[] {result < 0 ? 0 : descriptor, -result};
    }

    /** Closing the descriptor releases the lock. */
    @Substitute
    private static int unlockFile0(int descriptor) {
        return -Posix.close(descriptor);
    }
}
