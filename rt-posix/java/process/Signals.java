package rimage.rt.posix.process;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import jdk.internal.misc.Signal;
import rimage.rt.Builder;
import rimage.rt.Words;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.threads.Threads;

/** Hands signals to Java code, on a thread that starts with the first shutdown hook or handler. */
public final class Signals implements Runnable {
    private static boolean hasStarted;

    private Signals() {}

    /** Sets the action for a signal, and returns the previous one. Both are numbered as in {@code Signal}. */
    @Leaf("rt_signal_handle")
    private static native long exchange(int signal, long action);

    @Transition("rt_signal_wait")
    private static native int await();

    @Transition("rt_signal_raise")
    private static native void raise(int signal);

    /** From here on, a signal that ends the process runs the hooks first, unless the program handles it itself. */
    public static void start() {
        Builder.requireBoot("handles signals");
        synchronized (Signal.class) {
            if (!hasStarted) {
                Threads.startService("Signal Dispatcher", new Signals());
                hasStarted = true;
                Target_Terminator.setup();
            }
        }
    }

    @Override
    public void run() {
        while (true) {
            int signal = await();
            try {
                // The signal may have come before `Signal.handle` has noted its handler.
                synchronized (Signal.class) {
                    Target_Signal.dispatch(signal);
                }
            } catch (RuntimeException | OutOfMemoryError lost) {
                // There is no handler any more, or no room for its thread. The next signal may fare better.
            }
        }
    }

    @TargetClass(Signal.class)
    static final class Target_Signal {
        @Alias
        static native void dispatch(int number);

        @Substitute
        private static int findSignal0(String name) {
            String[] signals = Words.of(Abi.SIGNALS, ' ');
            for (int i = 0; i < signals.length; i++) {
                for (String known : Words.of(signals[i], '/')) {
                    if (known.equals(name)) {
                        return i + 1;
                    }
                }
            }
            return -1;
        }

        @Substitute
        private static long handle0(int signal, long action) {
            Platform.current().handleSignals();
            return exchange(signal, action);
        }

        @Substitute
        private static void raise0(int signal) {
            raise(signal);
        }
    }

    @TargetClass(className = "java.lang.Terminator")
    static final class Target_Terminator {
        @Alias
        static native void setup();
    }
}
