package rimage.rt;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.RunDependent;
import rimage.rt.foreign.Call;
import rimage.rt.foreign.CallsIn;
import rimage.rt.lang.SystemProperties;
import rimage.rt.management.Monitoring;
import rimage.rt.platform.Platform;
import rimage.rt.threads.NativeThreads;
import rimage.rt.threads.Threads;

/** The entry point through which the Rust runtime calls Java, for the main thread and for every other. */
public final class Launcher {
    /** Values of {@code argc} that ask {@link #start} for something other than the main thread. */
    private static final int NEW_THREAD = -1;
    private static final int NEW_STACK = -2;
    private static final int FROM_C = -3;

    @RunDependent
    private static long arguments, startNanos;

    private Launcher() {}

    /** Returns the leading arguments that are options of the runtime, which {@code main} does not get. */
    public static String[] options() {
        return NativeMemory.strings(arguments, 1, Imports.firstArgument());
    }

    /** Returns the executable's name, followed by the arguments of {@code main}. */
    public static String[] programAndArguments() {
        int count = 0;
        while (NativeMemory.pointer(arguments, count) != 0) {
            count++;
        }
        String[] words = NativeMemory.strings(arguments, Imports.firstArgument() - 1, count);
        if (words.length > 0) {
            words[0] = NativeMemory.strings(arguments, 0, 1)[0];
        }
        return words;
    }

    /** Returns the value that {@code System.nanoTime} had when the program started. */
    public static long startNanos() {
        return startNanos;
    }

    public static long uptimeNanos() {
        return System.nanoTime() - startNanos;
    }

    /** Runs a thread, a continuation or a call from C to its end. For the main thread it returns the exit code. */
    static int start(int argc, long argv, long envp) {
        if (Threads.areMany() && argc == NEW_THREAD) {
            Threads.run();
            return 0;
        } else if (Stack.areUsed() && argc == NEW_STACK) {
            Stack.run();
            return 0;
        } else if (NativeThreads.acceptCalls() && argc == FROM_C) {
            return CallsIn.run(argv, envp);
        }
        return runMain(argc, argv, envp);
    }

    /** Not inlined, so that its large frame is not on every other stack. */
    @DontInline
    private static int runMain(int argc, long argv, long envp) {
        int status = 1;
        try {
            arguments = argv;
            startNanos = System.nanoTime();
            Threads.startMain();
            Platform.current().start(envp);
            int first = Imports.firstArgument();
            if (first > 1 && !SystemProperties.define(NativeMemory.strings(argv, 1, first))) {
                return status;
            }
            if ((Monitoring.DUMPS_HEAP || Monitoring.RECORDS) && !Monitoring.start()) {
                Runtime.getRuntime().exit(status);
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
        if (Profiler.IS_ON) {
            Profiler.write();
        }
        Call.exitIfUsed(status);
        return status;
    }

    /** The compiler gives this method a body that initializes the main class and calls its {@code main}. */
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
        if (Profiler.IS_ON) {
            Profiler.write();
        }
        Call.exitIfUsed(status);
        Imports.exit(status);
    }

    /** The logger would bring service loading into every program that exits. */
    @Substitute
    private static void logRuntimeExit(int status) {}
}

@TargetClass(className = "jdk.internal.misc.VM")
final class Target_VM {
    @Substitute
    static String[] getRuntimeArguments() {
        return Launcher.options();
    }
}
