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

/** The JVM's part of a thread. */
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

    /** The monitors that it has entered, in that order. Null while the capacity is 0. */
    @Inject
    Object[] monitors;

    @Inject
    public int monitorCount;

    @Inject
    int monitorCapacity;

    /** What the Rust runtime knows it by, or 0. This field and the rest are a platform thread's only. */
    @Inject
    volatile long handle;

    /** What the system knows it by, or 0 until it runs beside another. */
    @Inject
    int kernelId;

    @Inject
    Target_Thread previousThread;

    @Inject
    Target_Thread nextThread;

    /** The continuation's stack that it runs on, or null. */
    @Inject
    public Stack mountedStack;

    @Inject
    public int[] backtraceBuffer;

    /** The address of its buffer for system calls, or 0. */
    @Inject
    public long nativeBuffer;

    @Inject
    Object[] scopedValues;

    /** Whether C started it. */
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

        /** How often the status became that. */
        @Inject
        long blockedCount, waitedCount;

        @Alias
        FieldHolder(ThreadGroup group, Runnable task, long stackSize, int priority, boolean daemon) {}
    }

    /** What the constructor does, for the threads that the boot makes while there is no current one. */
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

    /** The JDK would go on to format frames that are formatted already. Null once the thread has ended. */
    @Substitute
    public StackTraceElement[] asyncGetStackTrace() {
        long own = handle;
        StackTraceElement[] frames = own == 0 ? null : Backtraces.ofAnother(own, false);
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
            // A pool's worker is not missed: the thread that waits for a task runs it.
            Builder.noteStart(this);
            eetop = 1;
            holder.threadStatus = Parking.RUNNABLE;
        }
    }

    @Substitute
    private static void yield0() {
        ThreadImports.letOthersRun();
    }

    /** The JDK's event would bring its class into every image. */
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
