package rimage.rt.posix;

import java.io.IOException;
import java.util.Map;
import rimage.rt.NativeMemory;
import rimage.rt.Parts;
import rimage.rt.loaders.InstalledJdk;
import rimage.rt.abi.Abi;
import rimage.rt.platform.Platform;
import rimage.rt.posix.io.Paths;
import rimage.rt.posix.io.WholeFiles;
import rimage.rt.posix.locale.LocalZone;
import rimage.rt.posix.locale.Localization;
import rimage.rt.posix.monitoring.ResourceUsage;
import rimage.rt.posix.net.HostNames;
import rimage.rt.posix.net.InterfaceTable;
import rimage.rt.posix.net.SocketBehavior;
import rimage.rt.posix.process.Accounts;
import rimage.rt.posix.process.Environment;
import rimage.rt.posix.process.ProcessTable;
import rimage.rt.posix.process.Signals;

/**
 * The library's services in terms of POSIX, and what those and the JDK's natives need of a particular system.
 *
 * <p>A system also supplies its constants in the package {@code rimage.rt.abi}. They play the part of C's headers:
 * javac copies them into this layer, which is therefore compiled once for each system.
 */
public abstract class PosixPlatform extends Platform {
    /** Each is created at build time, and is in an image only if the program uses it. */
    public final Accounts accounts;
    public final HostNames hostNames;
    public final InterfaceTable interfaces;
    public final ProcessTable processes;
    public final ResourceUsage resourceUsage;
    public final SocketBehavior sockets;

    protected PosixPlatform(String osName, String librarySuffix, Accounts accounts, HostNames hostNames,
            InterfaceTable interfaces, ProcessTable processes, ResourceUsage resourceUsage, SocketBehavior sockets) {
        super(osName, librarySuffix);
        this.accounts = accounts;
        this.hostNames = hostNames;
        this.interfaces = interfaces;
        this.processes = processes;
        this.resourceUsage = resourceUsage;
        this.sockets = sockets;
    }

    public static PosixPlatform current() {
        return (PosixPlatform) Platform.current();
    }

    /** Returns the message for an error number. */
    public abstract String errorText(int errno);

    /** The default of {@code java.library.path}. */
    protected abstract String libraryPath();

    /** The default of {@code java.io.tmpdir}. */
    protected String temporaryFolder() {
        return "/tmp";
    }

    /** Whether the C library's {@code setlocale} would accept a locale for a category such as {@code LC_TIME}. */
    public boolean hasLocale(String locale, String category) {
        return true;
    }

    /** Whether the user may have chosen a proxy in the desktop's settings. */
    public boolean hasDesktopSettings() {
        return false;
    }

    /** Returns a resolved path with each name spelled as in the file system, which may ignore case. */
    public byte[] asSpelled(byte[] path) {
        return path;
    }

    /** Sets the permissions of a symbolic link itself, where {@link Abi#LINKS_HAVE_MODES}. */
    public int setLinkMode(int directory, long path, int mode) {
        return -Errno.ENOTSUP;
    }

    /** Throws if this system can never start a process. */
    public void checkHasProcesses() throws IOException {}

    @Override
    public void start(long environment) {
        Environment.start(environment);
    }

    @Override
    public void addConstantProperties(Map<String, String> properties) {
        properties.put("os.name", osName);
        properties.put("file.separator", "/");
        properties.put("path.separator", ":");
        properties.put("line.separator", "\n");
    }

    @Override
    public String property(String key) {
        if (key.equals("user.dir")) {
            return NativeMemory.decode(Paths.workingDirectory());
        } else if (key.equals("user.name")) {
            return Environment.userName();
        } else if (key.equals("user.home")) {
            return Environment.userHome();
        } else if (key.equals("os.version")) {
            return Environment.kernelRelease();
        } else if (key.equals("java.home")) {
            String jdk = Parts.jdkHome ? InstalledJdk.search() : null;
            return jdk != null ? jdk : executableFolder();
        } else if (key.equals("java.library.path")) {
            return libraryPath();
        }
        return key.equals("java.io.tmpdir") ? temporaryFolder() : Localization.property(key);
    }

    @Override
    public String localeProperty(String key) {
        return Localization.property(key);
    }

    @Override
    public String hostName() {
        return Environment.hostName();
    }

    @Override
    public String timeZone() {
        return LocalZone.id();
    }

    @Override
    public int timeZoneOffset() {
        return LocalZone.offset();
    }

    @Override
    public void replaceFile(String path, byte[] bytes) {
        WholeFiles.replace(path, bytes);
    }

    @Override
    public long dumpHeap(String path) throws IOException {
        return WholeFiles.dumpHeap(path);
    }

    @Override
    public void handleSignals() {
        Signals.start();
    }
}
