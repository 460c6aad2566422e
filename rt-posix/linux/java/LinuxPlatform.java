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
import rimage.rt.posix.monitoring.ResourceUsage;
import rimage.rt.posix.net.HostNames;
import rimage.rt.posix.net.InterfaceTable;
import rimage.rt.posix.net.SocketBehavior;
import rimage.rt.posix.process.Accounts;
import rimage.rt.posix.process.Environment;
import rimage.rt.posix.process.ProcessTable;

/** The platform on Linux. It uses no C library, and reads what glibc would from {@code /etc} and {@code /proc}. */
final class LinuxPlatform extends PosixPlatform {
    @TargetClass(Platform.class)
    static final class Target_Platform {
        @Substitute
        private static Platform create() {
            return new LinuxPlatform();
        }
    }

    @Override
    public String osName() {
        return "Linux";
    }

    @Override
    public String librarySuffix() {
        return ".so";
    }

    @Override
    public Accounts accounts() {
        return new LinuxAccounts();
    }

    @Override
    public HostNames hostNames() {
        return new LinuxHostNames();
    }

    @Override
    public InterfaceTable interfaces() {
        return new LinuxInterfaces();
    }

    @Override
    public ProcessTable processes() {
        return new LinuxProcesses();
    }

    @Override
    public ResourceUsage resourceUsage() {
        return new LinuxResourceUsage();
    }

    @Override
    public SocketBehavior sockets() {
        return new LinuxSockets();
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
