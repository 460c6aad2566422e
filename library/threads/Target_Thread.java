package rimage.rt.threads;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Objects;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.Stack;
import rimage.rt.annotate.ForceInline;
import rimage.rt.jfr.ThreadEvents;
import rimage.rt.lang.Backtraces;
import rimage.rt.management.Monitoring;

/** Implements the native methods of {@code Thread}, and adds the state that a JVM keeps for each thread. */
@TargetClass(Thread.class)
public final class Target_Thread {
    @Alias
    static Object NEW_THREAD_BINDINGS;

    /** Not zero while a platform thread is alive. */
    @Alias
    long eetop;

    @Alias
    long tid;

    @Alias
    public String name;

    @Alias
    boolean interrupted;

    @Alias
    ClassLoader contextClassLoader;

    /** Null in a virtual thread. */
    @Alias
    FieldHolder holder;

    @Alias
    public Object scopedValueBindings;

    @Alias
    Object interruptLock;

    /** The monitors that the thread has entered, in order of entry. Null while the capacity is 0. */
    @Inject
    Object[] monitors;

    @Inject
    public int monitorCount;

    @Inject
    int monitorCapacity;

    /** The Rust runtime's handle for the thread, or 0. Only platform threads use this field and those after it. */
    @Inject
    volatile long handle;

    /** The operating system's identifier for the thread, or 0 until the program has a second thread. */
    @Inject
    int kernelId;

    @Inject
    Target_Thread previousThread;

    @Inject
    Target_Thread nextThread;

    /** The continuation's stack that the thread is running on, or null. */
    @Inject
    public Stack mountedStack;

    @Inject
    public int[] backtraceBuffer;

    /** The address of the thread's buffer for system calls, or 0. */
    @Inject
    public long nativeBuffer;

    @Inject
    Object[] scopedValues;

    /** Whether C code started the thread. */
    @Inject
    boolean isAttached;

    @Inject
    public boolean isReportingOutOfMemory;

    private Target_Thread() {}

    @TargetClass(value = Thread.class, innerClass = "FieldHolder")
    static final class FieldHolder {
        @Alias
        ThreadGroup group;

        @Alias
        long stackSize;

        @Alias
        boolean daemon;

        @Alias
        int threadStatus;

        /** How often the thread has blocked and waited. */
        @Inject
        long blockedCount, waitedCount;

        @Alias
        FieldHolder(ThreadGroup group, Runnable task, long stackSize, int priority, boolean daemon) {}
    }

    /** Does the constructor's work for a thread that is made while there is no current thread, as during the boot. */
    void construct(long id, ThreadGroup group, String name, int priority, boolean daemon) {
        this.holder = new FieldHolder(group, null, 0, priority, daemon);
        this.tid = id;
        this.name = name;
        this.scopedValueBindings = NEW_THREAD_BINDINGS;
        this.interruptLock = new Object();
        Monitors.grow(this);
    }

    @ForceInline
    Thread self() {
        return (Thread) (Object) this;
    }

    @Alias
    native void exit();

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
        return Threads.carrier();
    }

    @Substitute
    void setCurrentThread(Target_Thread thread) {
        ThreadImports.setCurrent(thread);
    }

    @Substitute
    private static Target_Thread[] getThreads() {
        Builder.requireBoot("lists the threads");
        return Threads.all();
    }

    /** Returns null once the thread has ended. The original would format the frames again, which is not needed. */
    @Substitute
    public StackTraceElement[] asyncGetStackTrace() {
        long own = handle;
        StackTraceElement[] frames = own == 0 ? null : Backtraces.ofAnother(own, false, this);
        // A handle is reused, so the frames may be those of a later thread.
        return eetop == 0 ? null : frames;
    }

    @Substitute
    private static StackTraceElement[][] dumpThreads(Target_Thread[] threads) {
        StackTraceElement[][] traces = new StackTraceElement[threads.length][];
        for (int i = 0; i < threads.length; i++) {
            traces[i] = threads[i].asyncGetStackTrace();
        }
        return traces;
    }

    @Substitute
    private void start0() {
        Builder.requireBoot("starts a thread");
        if (!Builder.isBuilding()) {
            Threads.start(this);
        } else if (!((Object) this instanceof java.util.concurrent.ForkJoinWorkerThread)) {
            // A fork-join worker need not be reported, since the thread that waits for a task runs the task itself.
            Builder.noteStart(this);
            eetop = 1;
            holder.threadStatus = Parking.RUNNABLE;
        }
    }

    @Substitute
    private static void yield0() {
        ThreadImports.letOthersRun();
    }

    /** The original would pull its event class into every image. */
    @Substitute
    private static void sleepNanos(long nanos) throws InterruptedException {
        long start = Monitoring.RECORDS ? ThreadEvents.now() : 0;
        try {
            if ((Object) Threads.current() instanceof Target_VirtualThread thread) {
                thread.sleepNanos(nanos);
            } else {
                sleepNanos0(nanos);
            }
        } finally {
            if (Monitoring.RECORDS) {
                ThreadEvents.slept(start, nanos);
            }
        }
    }

    @Substitute
    private static void sleepNanos0(long nanos) throws InterruptedException {
        if (nanos == 0) {
            yield0();
        } else {
            Parking.sleep(nanos);
        }
        if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
    }

    @Substitute
    static boolean holdsLock(Object object) {
        return Monitors.holds(Objects.requireNonNull(object));
    }

    @Substitute
    private void interrupt0() {
        Parking.unpark(this);
        Parking.wake(this);
    }

    @Substitute
    private static void clearInterruptEvent() {}

    /** HotSpot too leaves priorities to the system, by default. */
    @Substitute
    private void setPriority0(int priority) {}

    @Substitute
    private void setNativeName(String name) {
        byte[] bytes = NativeMemory.encode(name);
        ThreadImports.name(ThreadImports.self(), bytes, bytes.length);
    }

    @Substitute
    static Object[] scopedValueCache() {
        return Threads.carrier().scopedValues;
    }

    @Substitute
    static void setScopedValueCache(Object[] cache) {
        Threads.carrier().scopedValues = cache;
    }

    /** HotSpot searches the stack for bindings that an overflow made it forget. The runtime forgets none. */
    @Substitute
    static Object findScopedValueBindings() {
        return null;
    }

    @Substitute
    static void ensureMaterializedForStackWalk(Object bindings) {}
}
