package rimage.rt;

import java.util.Map;
import rimage.rt.posix.Environment;
import rimage.rt.posix.Paths;

/** What the runtime's core asks of a platform. Each platform has a class of this name. */
public final class Platform {
    static final String OS_NAME = "Linux";

    /** The keys that {@link #property} can answer. */
    static final String[] PROPERTIES_OF_THE_RUN = {
        "user.dir", "user.name", "user.home", "user.language", "user.country", "os.version", "java.io.tmpdir",
    };

    private Platform() {}

    static void start(long envp) {
        Environment.start(envp);
    }

    static void addConstantProperties(Map<String, String> properties) {
        properties.put("os.name", OS_NAME);
        properties.put("file.separator", "/");
        properties.put("path.separator", ":");
        properties.put("line.separator", "\n");
    }

    static boolean isPropertyOfTheRun(String key) {
        return key.startsWith("user.") || key.equals("os.version") || key.equals("java.io.tmpdir");
    }

    /** The ID of the machine's time zone. */
    public static String timeZone() {
        return Environment.timeZone();
    }

    /** The default of a property of the run, or null. */
    static String property(String key) {
        if (key.equals("user.dir")) {
            return NativeMemory.decode(Paths.workingDirectory());
        } else if (key.equals("user.name")) {
            return Environment.userName();
        } else if (key.equals("user.home")) {
            return Environment.userHome();
        } else if (key.equals("user.language")) {
            return "en";
        } else if (key.equals("user.country")) {
            return Environment.country();
        } else if (key.equals("os.version")) {
            return Environment.kernelRelease();
        }
        return key.equals("java.io.tmpdir") ? "/tmp" : null;
    }
}
