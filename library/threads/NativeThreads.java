package rimage.rt.threads;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Objects;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.Intrinsics;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.NoStackCheck;

/** The operations on threads and monitors that calls from C need. */
public final class NativeThreads {
    /** Keeps the code for calls from C out of an image that has none, in the same way as {@link Threads#areMany}. */
    private static boolean acceptCalls;
    private static final Object BLANK = Builder.allocate(Thread.class);

    private NativeThreads() {}

    @NoStackCheck
    public static boolean acceptCalls() {
        return acceptCalls;
    }

    /** Must be called before C is given the address of any thunk, since C may call the thunk on a thread of its own. */
    public static synchronized void beginAcceptingCalls() {
        if (!acceptCalls) {
            Threads.becomeMany();
            acceptCalls = true;
            accept();
        }
    }

    @Leaf("rt_accept_calls")
    private static native void accept();

    /**
     * Gives the calling thread its {@code Thread} object. Until then it must enter no monitor. The name and group may
     * be null.
     */
    @DontInline
    public static void attach(String name, ThreadGroup group, boolean isDaemon) {
        Target_Thread thread = (Target_Thread) Intrinsics.shallowCopy(BLANK);
        thread.construct(Threads.nextId(), group == null ? Threads.mainGroup() : group, "",
                Thread.NORM_PRIORITY, isDaemon);
        thread.isAttached = true;
        thread.handle = ThreadImports.self();
        ThreadImports.bind(thread.handle, thread);
        thread.name = name != null ? name : Target_ThreadNames.genThreadName();
        byte[] bytes = NativeMemory.encode(thread.name);
        ThreadImports.name(thread.handle, bytes, bytes.length);
        Threads.enlist(thread);
    }

    /** Detaches the calling thread, which must be attached and have no other Java frames. */
    public static void detach(Throwable uncaught) {
        Target_Thread thread = Threads.carrier();
        if (uncaught != null) {
            Threads.reportUncaught(thread.self(), uncaught);
        }
        while (thread.monitorCount > 0) {
            Monitors.exit(thread.monitors[thread.monitorCount - 1]);
        }
        Threads.end(thread);
    }

    /** Interrupts the threads that the program started, and waits for those that are not daemons. */
    public static void endStartedThreads() throws InterruptedException {
        for (boolean hasWaited = true; hasWaited; ) {
            hasWaited = false;
            Target_Thread[] threads = Threads.all();
            for (Target_Thread thread : threads) {
                if (isStarted(thread)) {
                    thread.self().interrupt();
                }
            }
            for (Target_Thread thread : threads) {
                if (isStarted(thread) && !thread.holder.daemon) {
                    thread.self().join();
                    hasWaited = true;
                }
            }
        }
    }

    private static boolean isStarted(Target_Thread thread) {
        return !thread.isAttached && !Threads.isOwn(thread);
    }

    @NoStackCheck
    public static void openStackReserve() {
        Imports.openStackReserve();
    }

    public static Thread carrier() {
        return Threads.carrier().self();
    }

    /** Returns the Rust runtime's handle for the calling thread. */
    public static long handle() {
        return ThreadImports.self();
    }

    public static void enterMonitor(Object object) {
        Monitors.enter(Objects.requireNonNull(object));
    }

    public static void exitMonitor(Object object) {
        Monitors.exit(Objects.requireNonNull(object));
    }

    @TargetClass(Thread.class)
    static final class Target_ThreadNames {
        @Alias
        static native String genThreadName();
    }
}
