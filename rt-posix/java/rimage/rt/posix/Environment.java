package rimage.rt.posix;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.Console;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.annotate.RunDependent;

/** The process's environment variables and its user. */
public final class Environment {
    /** The fields of a line of {@code /etc/passwd} or {@code /etc/group}. */
    static final int NAME = 0;
    static final int ID = 2;
    private static final int HOME = 5;

    /** The English locales whose number symbols the runtime has. */
    private static final String COUNTRIES = "CA GB HK IE IL IN NZ PH SG US";

    @RunDependent
    private static long envp;

    private Environment() {}

    public static void start(long variables) {
        envp = variables;
    }

    /** Names and values by turns. An entry without {@code =} is left out. */
    static byte[][] variables() {
        int count = 0;
        while (NativeMemory.pointer(envp, count) != 0) {
            count++;
        }
        byte[][] parts = new byte[count * 2][];
        int next = 0;
        for (int i = 0; i < count; i++) {
            byte[] entry = NativeMemory.bytes(NativeMemory.pointer(envp, i));
            int equals = 0;
            while (equals < entry.length && entry[equals] != '=') {
                equals++;
            }
            if (equals < entry.length) {
                parts[next++] = Arrays.copyOf(entry, equals);
                parts[next++] = Arrays.copyOfRange(entry, equals + 1, entry.length);
            }
        }
        return Arrays.copyOf(parts, next);
    }

    /** The empty string if it is not set. Unlike {@code System.getenv}, it needs no hash table. */
    private static String variable(String name) {
        byte[][] parts = variables();
        for (int i = 0; i < parts.length; i += 2) {
            if (NativeMemory.decode(parts[i]).equals(name)) {
                return NativeMemory.decode(parts[i + 1]);
            }
        }
        return "";
    }

    /** That of an English locale that images know. For any other it is US, as on a JVM where it is not installed. */
    public static String country() {
        String locale = variable("LC_ALL");
        locale = locale.isEmpty() ? variable("LC_MESSAGES") : locale;
        locale = locale.isEmpty() ? variable("LANG") : locale;
        if (locale.startsWith("en_") && locale.length() >= 5 && COUNTRIES.contains(locale.substring(3, 5))) {
            return locale.substring(3, 5);
        }
        return locale.startsWith("C.") ? null : "US";
    }

    public static String userName() {
        String name = findAccount("/etc/passwd", ID, Integer.toUnsignedString(Posix.userId()), NAME);
        return name == null ? "?" : name;
    }

    public static String userHome() {
        String home = findAccount("/etc/passwd", ID, Integer.toUnsignedString(Posix.userId()), HOME);
        if (home != null && home.length() >= 2) {
            return home;
        }
        home = variable("HOME");
        return home.isEmpty() ? "?" : home;
    }

    public static String timeZone() {
        String zone = variable("TZ");
        zone = zone.isEmpty() ? installedTimeZone() : zone.substring(zone.startsWith(":") ? 1 : 0);
        return zone.startsWith("posix/") ? zone.substring("posix/".length()) : zone;
    }

    private static String installedTimeZone() {
        Paths.Resolved resolved = Paths.resolve(NativeMemory.encode("/etc/localtime"), false);
        String path = NativeMemory.decode(resolved.path());
        int folder = path.indexOf("zoneinfo/");
        if (resolved.errno() != 0 || folder >= 0) {
            return resolved.errno() != 0 ? "GMT" : path.substring(folder + "zoneinfo/".length());
        }
        return readText("/etc/timezone").trim();
    }

    public static String kernelRelease() {
        long buffer = NativeMemory.buffer();
        Posix.kernelRelease(buffer);
        return NativeMemory.decode(NativeMemory.bytes(buffer));
    }

    /** The field {@code wanted} of the first line whose field {@code key} is {@code value}, or null. */
    static String findAccount(String file, int key, String value, int wanted) {
        String text = readText(file);
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.indexOf('\n', start);
            end = end < 0 ? text.length() : end;
            String line = text.substring(start, end);
            if (value.equals(field(line, key))) {
                return field(line, wanted);
            }
        }
        return null;
    }

    private static String field(String line, int index) {
        int start = 0;
        for (int i = 0; i < index; i++) {
            start = line.indexOf(':', start) + 1;
            if (start == 0) {
                return null;
            }
        }
        int end = line.indexOf(':', start);
        return line.substring(start, end < 0 ? line.length() : end);
    }

    /** Empty if the file cannot be read, as in a container that has none. */
    private static String readText(String file) {
        int descriptor;
        try (CString path = new CString(file)) {
            descriptor = Posix.open(path.address, Posix.O_RDONLY, 0);
        }
        if (descriptor < 0) {
            return "";
        }
        long buffer = NativeMemory.buffer();
        byte[] bytes = {};
        for (long count; (count = Posix.read(descriptor, buffer, NativeMemory.BUFFER_SIZE)) > 0; ) {
            int filled = bytes.length;
            bytes = Arrays.copyOf(bytes, filled + (int) count);
            NativeMemory.read(buffer, bytes, filled, (int) count);
        }
        Posix.close(descriptor);
        return NativeMemory.decode(bytes);
    }

    @TargetClass(className = "java.lang.ProcessEnvironment")
    static final class Target_ProcessEnvironment {
        @Substitute
        private static byte[][] environ() {
            return variables();
        }
    }

    @TargetClass(className = "java.lang.ProcessImpl")
    static final class Target_ProcessImpl {
        @Alias
        static Charset JNU_CHARSET;

        /** The environment needs its charset. The rest prepares the launching of processes. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            JNU_CHARSET = StandardCharsets.UTF_8;
        }
    }

    @TargetClass(System.class)
    static final class Target_SystemConsole {
        /** A JVM has a console only if both streams are terminals. */
        @Substitute
        static Console console() {
            if (Posix.isTerminal(0) && Posix.isTerminal(1)) {
                throw Unsupported.feature("java.io.Console");
            }
            return null;
        }
    }

    @TargetClass(ProcessBuilder.class)
    static final class Target_ProcessBuilder {
        @Substitute
        private Process start(ProcessBuilder.Redirect[] redirects) {
            throw Unsupported.feature("Starting a process");
        }
    }
}
