package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.Console;
import java.io.IOException;
import java.nio.charset.Charset;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** The natives behind {@code java.io.Console}. */
final class Terminal {
    private Terminal() {}

    /** Returns 1 if the terminal echoed before. */
    @Transition("rt_set_echo")
    static native int setEcho(int descriptor, boolean echoes);

    @TargetClass(className = "jdk.internal.io.JdkConsole")
    static final class Target_JdkConsole {}

    @TargetClass(className = "jdk.internal.io.JdkConsoleImpl")
    static final class Target_JdkConsoleImpl {
        @Alias
        Target_JdkConsoleImpl(Charset input, Charset output) {}

        @Substitute
        private static boolean echo(boolean isOn) throws IOException {
            return Errno.check(setEcho(0, isOn)) != 0;
        }
    }

    @TargetClass(className = "java.io.ProxyingConsole")
    static final class Target_ProxyingConsole {
        @Alias
        Target_ProxyingConsole(Target_JdkConsole delegate) {}
    }

    @TargetClass(Console.class)
    static final class Target_Console {
        @Alias
        static Charset STDIN_CHARSET, STDOUT_CHARSET;

        /** A bit for each standard stream that is a terminal. */
        @Substitute
        private static int ttyStatus() {
            return (Posix.isTerminal(0) ? 1 : 0) | (Posix.isTerminal(1) ? 2 : 0) | (Posix.isTerminal(2) ? 4 : 0);
        }

        /** It always creates the JDK's default console. The other providers belong to its tools, and need JLine. */
        @Substitute
        private static Console instantiateConsole() {
            if (!Posix.isTerminal(0) || !Posix.isTerminal(1)) {
                return null;
            }
            Object console = new Target_JdkConsoleImpl(STDIN_CHARSET, STDOUT_CHARSET);
            return (Console) (Object) new Target_ProxyingConsole((Target_JdkConsole) console);
        }
    }
}
