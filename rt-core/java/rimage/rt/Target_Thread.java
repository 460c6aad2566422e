package rimage.rt;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Objects;
import rimage.rt.annotate.ForceInline;

/** The JVM's part of a thread. */
@TargetClass(Thread.class)
public final class Target_Thread {
    static final long MAIN_ID = 3;

    @Alias
    static Object NEW_THREAD_BINDINGS;

    /** Not zero while the thread is alive. */
    @Alias
    long eetop;

    @Alias
    long tid;

    @Alias
    String name;

    @Alias
    boolean interrupted;

    @Alias
    ClassLoader contextClassLoader;

    @Alias
    FieldHolder holder;

    @Alias
    Object scopedValueBindings;

    @Alias
    Object interruptLock;

    /** The monitors that it has entered, in that order. */
    @Inject
    Object[] monitors;

    @Inject
    int monitorCount;

    @Inject
    boolean parkPermit;

    @Inject
    int[] backtraceBuffer;

    /** The address of its buffer for system calls, or 0. */
    @Inject
    long nativeBuffer;

    @Inject
    Object[] scopedValues;

    private Target_Thread() {}

    @TargetClass(value = Thread.class, innerClass = "FieldHolder")
    static final class FieldHolder {
        @Alias
        int threadStatus;

        @Alias
        FieldHolder(ThreadGroup group, Runnable task, long stackSize, int priority, boolean daemon) {}
    }

    /** What the constructor does for a thread that is already the current one, which Java cannot call again. */
    void construct(ThreadGroup group, String name) {
        this.holder = new FieldHolder(group, null, 0, Thread.NORM_PRIORITY, false);
        this.tid = MAIN_ID;
        this.name = name;
        this.scopedValueBindings = NEW_THREAD_BINDINGS;
        this.interruptLock = new Object();
    }

    @Substitute
    private static void registerNatives() {}

    @Substitute
    @ForceInline
    static Target_Thread currentThread() {
        return Threads.current();
    }

    @Substitute
    @ForceInline
    static Target_Thread currentCarrierThread() {
        return Threads.current();
    }

    @Substitute
    private static Target_Thread[] getThreads() {
        return new Target_Thread[] {Threads.current()};
    }

    @Substitute
    private void start0() {
        throw Unsupported.feature("Starting a thread");
    }

    @Substitute
    private static void yield0() {}

    /** Without the event for the flight recorder. */
    @Substitute
    private static void sleepNanos(long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        Threads.pause(nanos);
    }

    @Substitute
    static boolean holdsLock(Object object) {
        return Monitors.holds(Objects.requireNonNull(object));
    }

    @Substitute
    private void interrupt0() {
        parkPermit = true;
    }

    @Substitute
    private static void clearInterruptEvent() {}

    @Substitute
    private void setPriority0(int priority) {}

    @Substitute
    private void setNativeName(String name) {}

    @Substitute
    static Object[] scopedValueCache() {
        return Threads.current().scopedValues;
    }

    @Substitute
    static void setScopedValueCache(Object[] cache) {
        Threads.current().scopedValues = cache;
    }

    /** HotSpot searches the stack for bindings that an overflow made it forget. The runtime forgets none. */
    @Substitute
    static Object findScopedValueBindings() {
        return null;
    }

    @Substitute
    static void ensureMaterializedForStackWalk(Object bindings) {}
}
