package rimage.rt;

import java.io.IOException;
import java.util.Map;
import rimage.rt.posix.Environment;
import rimage.rt.posix.LocalZone;
import rimage.rt.posix.Localization;
import rimage.rt.posix.OperatingSystem;
import rimage.rt.posix.Paths;
import rimage.rt.posix.Probes;
import rimage.rt.posix.ResourceUsage;
import rimage.rt.posix.WholeFiles;

/** What the runtime's core asks of a platform. Each platform has a class of this name. */
public final class Platform {
    public static final String OS_NAME = OperatingSystem.NAME;
    public static final String LIBRARY_SUFFIX = OperatingSystem.LIBRARY_SUFFIX;

    /** The keys that {@link #property} can answer. */
    public static final String[] PROPERTIES_OF_THE_RUN = {
        "user.dir", "user.name", "user.home", "os.version", "java.io.tmpdir", "java.home", "java.library.path",
        "user.language", "user.script", "user.country", "user.variant",
        "user.language.format", "user.script.format", "user.country.format", "user.variant.format",
    };

    private Platform() {}

    static void start(long envp) {
        Environment.start(envp);
    }

    public static void addConstantProperties(Map<String, String> properties) {
        properties.put("os.name", OS_NAME);
        properties.put("file.separator", "/");
        properties.put("path.separator", ":");
        properties.put("line.separator", "\n");
    }

    public static boolean isPropertyOfTheRun(String key) {
        return key.startsWith("user.") || key.equals("os.version") || key.equals("java.io.tmpdir")
                || key.equals("java.home") || key.equals("java.library.path");
    }

    static void replaceFile(String path, byte[] bytes) {
        WholeFiles.replace(path, bytes);
    }

    public static String hostName() {
        return Environment.hostName();
    }

    public static int processId() {
        return Probes.processId();
    }

    /** What the system knows the calling thread by. */
    public static int kernelThreadId() {
        return Probes.kernelThreadId();
    }

    /** A thread's processor time in nanoseconds, or the part that was not spent in the kernel. 0 is the caller. */
    public static long threadTime(int kernelId, boolean onlyUser) {
        return ResourceUsage.ofThread(kernelId, onlyUser);
    }

    /** Whether that takes any thread but the caller. */
    public static boolean timesOtherThreads() {
        return true;
    }

    /** Gives the size of the file, which must be new. */
    public static long dumpHeap(String path) throws IOException {
        return Probes.dumpHeap(path);
    }

    /** Fills in the flight recorder's sample at that address, by interrupting the thread. */
    public static void sample(long sample, int kernelId) {
        Probes.sample(sample, kernelId);
    }

    /** The ID of the machine's time zone. */
    public static String timeZone() {
        return LocalZone.id();
    }

    /** The machine's present offset from GMT, in seconds. */
    public static int timeZoneOffset() {
        return LocalZone.offset();
    }

    /** As {@link #property}, for the default locale alone. */
    public static String localeProperty(String key) {
        return Localization.property(key);
    }

    /** The default of a property of the run, or null. */
    public static String property(String key) {
        if (key.equals("user.dir")) {
            return NativeMemory.decode(Paths.workingDirectory());
        } else if (key.equals("user.name")) {
            return Environment.userName();
        } else if (key.equals("user.home")) {
            return Environment.userHome();
        } else if (key.equals("os.version")) {
            return Environment.kernelRelease();
        } else if (key.equals("java.home")) {
            return Environment.executableFolder();
        } else if (key.equals("java.library.path")) {
            return OperatingSystem.libraryPath();
        }
        return key.equals("java.io.tmpdir") ? OperatingSystem.temporaryFolder() : Localization.property(key);
    }

    /** The path of the running image, or null if the system does not tell. */
    public static String executable() {
        return Environment.executable();
    }
}
