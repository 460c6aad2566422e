package rimage.rt.bare;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import rimage.rt.Builder;
import rimage.rt.Platform;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/**
 * Bare metal uses Linux's Java half, so that an initializer chosen for build time can read files. At run time the
 * imports that need an operating system fail. These substitutions say so where an error number would not.
 */
final class Absent {
    private static final String NO_FILES = "there are no files on bare metal";
    private static final String NO_NETWORK = "there is no network on bare metal";
    private static final String NO_PROCESSES = "there are no processes on bare metal";

    private Absent() {}

    @TargetClass(Platform.class)
    static final class Target_Platform {
        @Original("addConstantProperties")
        private static native void addLinuxProperties(Map<String, String> properties);

        /** A library must not take the board for Linux. */
        @Substitute
        static void addConstantProperties(Map<String, String> properties) {
            addLinuxProperties(properties);
            properties.put("os.name", "none");
        }

        /** The scheduler has no identifiers for its threads. */
        @Substitute
        static boolean timesOtherThreads() {
            return false;
        }
    }

    @TargetClass(className = "rimage.rt.posix.Errno")
    static final class Target_Errno {
        /** These are all the numbers that {@code rt-bare} gives. */
        @Substitute
        @RunTimeOnly
        static String text(int errno) {
            return switch (errno) {
                case 9 -> "Bad file descriptor";
                case 29 -> "Illegal seek";
                case 1002 -> NO_NETWORK;
                case 1003 -> NO_PROCESSES;
                default -> NO_FILES;
            };
        }
    }

    @TargetClass(className = "rimage.rt.posix.Signals")
    static final class Target_Signals {
        /** No signal ever comes, so shutdown hooks need no thread to wait for one. */
        @Substitute
        static void start() {
            Builder.requireBoot("handles signals");
        }
    }

    @TargetClass(className = "rimage.rt.posix.Processes")
    static final class Target_Processes {
        /** Making the pipes would fail first, and blame files. */
        @Substitute
        static int start(byte[] program, byte[] arguments, int argumentCount, byte[] variables, int variableCount,
                byte[] directory, int[] streams, boolean mergesErrors) throws IOException {
            throw new IOException(NO_PROCESSES);
        }
    }

    /** Asking a name server would be reported as a temporary failure. */
    @TargetClass(className = "rimage.rt.posix.HostNames")
    static final class Target_HostNames {
        @Substitute
        private static List<byte[]> search(String name, boolean wantsIPv4, boolean wantsIPv6)
                throws UnknownHostException {
            throw new UnknownHostException(name + ": " + NO_NETWORK);
        }

        @Substitute
        static String name(byte[] address) throws UnknownHostException {
            if (Arrays.equals(address, new byte[] {127, 0, 0, 1})) {
                return "localhost";
            }
            throw new UnknownHostException(NO_NETWORK);
        }
    }
}
