package rimage.rt.posix.process;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.RunDependent;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;

/** The process's environment variables and its user. */
public final class Environment {
    @RunDependent
    private static long envp;

    private Environment() {}

    public static void start(long variables) {
        envp = variables;
    }

    /** The address of the C array. */
    static long block() {
        return envp;
    }

    /** Returns names and values alternately. An entry without {@code =} is left out. */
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

    /**
     * Returns the value of a variable whose name is ASCII, or the empty string if it is not set. Unlike
     * {@code System.getenv}, it does not copy the whole environment.
     */
    public static String variable(String name) {
        if (Builder.isBuilding()) {
            Builder.requireBoot("reads the environment variable ".concat(name));
            return "";
        }
        long entry;
        for (int i = 0; (entry = NativeMemory.pointer(envp, i)) != 0; i++) {
            int same = 0;
            while (same < name.length() && NativeMemory.UNSAFE.getByte(null, entry + same) == name.charAt(same)) {
                same++;
            }
            if (same == name.length() && NativeMemory.UNSAFE.getByte(null, entry + same) == '=') {
                return NativeMemory.decode(NativeMemory.bytes(entry + same + 1));
            }
        }
        return "";
    }

    public static String userName() {
        String name = PosixPlatform.current().accounts.name(false, Posix.userId());
        return name == null ? "?" : name;
    }

    public static String userHome() {
        String home = PosixPlatform.current().accounts.home(Posix.userId());
        if (home != null && home.length() >= 2) {
            return home;
        }
        home = variable("HOME");
        return home.isEmpty() ? "?" : home;
    }

    /** Returns a list of folders, preceded by those in an environment variable. */
    public static String searchPath(String name, String folders) {
        String first = variable(name);
        return first.isEmpty() ? folders : first + ":" + folders;
    }

    public static String kernelRelease() {
        long buffer = NativeMemory.buffer();
        Posix.kernelRelease(buffer);
        return NativeMemory.decode(NativeMemory.bytes(buffer));
    }

    public static String hostName() {
        long buffer = NativeMemory.buffer();
        Posix.hostName(buffer);
        return NativeMemory.decode(NativeMemory.bytes(buffer));
    }

    @TargetClass(jdk.internal.misc.VM.class)
    static final class Target_VM {
        @Substitute
        static long getuid() {
            return Integer.toUnsignedLong(Posix.userId());
        }

        @Substitute
        static long geteuid() {
            return Integer.toUnsignedLong(Posix.effectiveUserId());
        }

        @Substitute
        static long getgid() {
            return Integer.toUnsignedLong(Posix.groupId());
        }

        @Substitute
        static long getegid() {
            return Integer.toUnsignedLong(Posix.effectiveGroupId());
        }
    }

    @TargetClass(className = "java.lang.ProcessEnvironment")
    static final class Target_ProcessEnvironment {
        @Substitute
        private static byte[][] environ() {
            return variables();
        }
    }
}
