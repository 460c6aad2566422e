package rimage.rt;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Collection;
import java.util.IdentityHashMap;

/** The life of the main thread. */
final class Launcher {
    private Launcher() {}

    /** The entry point of every image. Gives the exit code. */
    static int start(int argc, long argv, long envp) {
        int status = 1;
        try {
            Platform.start(envp);
            int first = Imports.firstArgument();
            if (first > 1 && !SystemProperties.define(NativeMemory.strings(argv, 1, first))) {
                return status;
            }
            invokeMain(NativeMemory.strings(argv, first, argc));
            status = 0;
        } catch (Throwable uncaught) {
            Threads.reportUncaught(Thread.currentThread(), uncaught);
        }
        try {
            Threads.endMain();
            Target_Shutdown.shutdown();
        } catch (Throwable ignored) {
            // As on a JVM, nothing that goes wrong this late changes the exit code.
        }
        return status;
    }

    /** The compiler gives it a body that initializes the main class and calls its {@code main}. */
    private static native void invokeMain(String[] args);
}

@TargetClass(className = "java.lang.Shutdown")
final class Target_Shutdown {
    @Alias
    static native void shutdown();

    @Substitute
    static void beforeHalt() {}

    @Substitute
    static void halt0(int status) {
        Imports.exit(status);
    }

    /** The logger would bring service loading into every program that exits. */
    @Substitute
    private static void logRuntimeExit(int status) {}
}

@TargetClass(className = "java.lang.ApplicationShutdownHooks")
final class Target_ApplicationShutdownHooks {
    @Alias
    private static IdentityHashMap<Thread, Thread> hooks;

    /** With one thread, the hooks run one after another on the thread that shuts down. */
    @Substitute
    static void runHooks() {
        Collection<Thread> pending = hooks.keySet();
        hooks = null;
        for (Thread hook : pending) {
            try {
                hook.run();
            } catch (Throwable uncaught) {
                Threads.reportUncaught(hook, uncaught);
            }
        }
    }
}
