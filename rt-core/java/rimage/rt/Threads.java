package rimage.rt;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;

/** The main thread, which is the only one that runs. */
public final class Threads {
    /** JVMTI's bits, as {@code Thread.getState} reads them. */
    private static final int ALIVE_AND_RUNNABLE = 0x5;
    private static final int TERMINATED = 0x2;
    private static final long LONGEST_SLEEP = 3_600_000_000_000L;

    private static final Target_Thread MAIN = (Target_Thread) Builder.allocate(Thread.class);

    private Threads() {}

    /** A constant, so that what the runtime keeps in the thread is as near as a static field. */
    @ForceInline
    @NoStackCheck
    static Target_Thread current() {
        Builder.requireBoot("asks for the current thread");
        return MAIN;
    }

    static void boot(ClassLoader contextLoader) {
        Object system = new Target_ThreadGroup();
        Object main = new Target_ThreadGroup((ThreadGroup) system, "main", Thread.MAX_PRIORITY, false);
        MAIN.construct((ThreadGroup) main, "main");
        MAIN.contextClassLoader = contextLoader;
        MAIN.monitors = new Object[8];
        MAIN.eetop = 1;
        MAIN.holder.threadStatus = ALIVE_AND_RUNNABLE;
    }

    static void endMain() {
        MAIN.eetop = 0;
        MAIN.holder.threadStatus = TERMINATED;
    }

    static void reportUncaught(Thread thread, Throwable uncaught) {
        try {
            Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
            handler.uncaughtException(thread, uncaught);
        } catch (Throwable second) {
            try {
                Target_System.initialErr.println("\nException: " + second.getClass().getName()
                        + " thrown from the UncaughtExceptionHandler in thread \"" + thread.getName() + "\"");
            } catch (Throwable ignored) {
                // There is no way left to report it.
            }
        }
    }

    /** Nothing can interrupt it once it has begun. */
    static void pause(long nanos) {
        for (long left = nanos; left > 0; left -= LONGEST_SLEEP) {
            Imports.sleep(Math.min(left, LONGEST_SLEEP));
        }
    }

    /** As {@code Unsafe.park}: a deadline in milliseconds, or a delay in nanoseconds with 0 for none. */
    public static void park(boolean isAbsolute, long time) {
        Target_Thread thread = current();
        if (thread.parkPermit) {
            thread.parkPermit = false;
        } else if (!thread.interrupted && isAbsolute) {
            pause(Math.clamp(time - System.currentTimeMillis(), 0, Long.MAX_VALUE / 1_000_000) * 1_000_000);
        } else if (!thread.interrupted) {
            pause(time == 0 ? Long.MAX_VALUE : time);
        }
    }

    public static void unpark(Object thread) {
        if (thread != null) {
            ((Target_Thread) thread).parkPermit = true;
        }
    }
}

@TargetClass(ThreadGroup.class)
final class Target_ThreadGroup {
    @Alias
    Target_ThreadGroup() {}

    @Alias
    Target_ThreadGroup(ThreadGroup parent, String name, int maxPriority, boolean daemon) {}
}

@TargetClass(value = Thread.class, innerClass = "ThreadIdentifiers")
final class Target_ThreadIdentifiers {
    @Inject
    private static long last;

    /** The JDK counts at an address in the JVM. */
    @Substitute
    @TargetElement(name = "<clinit>")
    private static void initialize() {
        last = Target_Thread.MAIN_ID;
    }

    @Substitute
    static long next() {
        Builder.requireBoot("makes a thread");
        return ++last;
    }
}

@TargetClass(className = "jdk.internal.vm.ContinuationSupport")
final class Target_ContinuationSupport {
    @Substitute
    private static boolean isSupported0() {
        return false;
    }
}

@TargetClass(className = "java.lang.ThreadBuilders")
final class Target_ThreadBuilders {
    @Substitute
    static Thread newVirtualThread(
            java.util.concurrent.Executor scheduler, String name, int characteristics, Runnable task) {
        throw Unsupported.feature("A virtual thread");
    }
}
