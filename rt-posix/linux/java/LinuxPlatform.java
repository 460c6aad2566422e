package rimage.rt.linux;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.NativeMemory;
import rimage.rt.abi.ErrorNumbers;
import rimage.rt.platform.Platform;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.process.Environment;

/** The platform on Linux. It uses no C library, and reads what glibc would from {@code /etc} and {@code /proc}. */
final class LinuxPlatform extends PosixPlatform {
    LinuxPlatform() {
        super("Linux", ".so", new LinuxAccounts(), new LinuxHostNames(), new LinuxInterfaces(), new LinuxProcesses(),
                new LinuxResourceUsage(), new LinuxSockets());
    }

    @TargetClass(Platform.class)
    static final class Target_Platform {
        @Substitute
        private static Platform create() {
            return new LinuxPlatform();
        }
    }

    @Override
    public String errorText(int errno) {
        return Errno.textIn(ErrorNumbers.TEXTS, errno);
    }

    @Override
    public String libraryPath() {
        return Environment.searchPath("LD_LIBRARY_PATH", "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib");
    }

    @Override
    public boolean hasLocale(String locale, String category) {
        return InstalledLocales.has(locale, category);
    }

    @Override
    public boolean hasDesktopSettings() {
        return !Environment.variable("XDG_CURRENT_DESKTOP").isEmpty();
    }

    @Override
    public String executable() {
        return executable("/proc/self");
    }

    /** Returns the executable of the process with that folder in {@code /proc}, or null if it may not be seen. */
    static String executable(String folder) {
        try (CString path = new CString(folder + "/exe")) {
            long buffer = NativeMemory.buffer();
            long length = Posix.readLink(path.address, buffer, NativeMemory.BUFFER_SIZE);
            return length < 0 ? null : NativeMemory.decode(NativeMemory.bytes(buffer, (int) length));
        }
    }
}
