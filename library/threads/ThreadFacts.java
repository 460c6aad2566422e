package rimage.rt.threads;

import java.util.ArrayList;
import java.util.List;
import rimage.rt.ClassInitialization;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;

/** Queries about the platform threads, for monitoring. The threads keep running, so each answer is only a snapshot. */
public final class ThreadFacts {
    /** {@link Threads#LOCK} guards these counts. */
    static long started = 1;
    static int live = 1;
    static int peak = 1;

    private ThreadFacts() {}

    public static long startedCount() {
        return started;
    }

    public static int peakCount() {
        return peak;
    }

    public static void resetPeak() {
        synchronized (Threads.LOCK) {
            peak = live;
        }
    }

    public static Thread[] all() {
        return (Thread[]) (Object) Threads.all();
    }

    @Transition("rt_allocated_bytes")
    private static native long allocatedBytes(long handle);

    /** Returns the size of all the objects that the thread has allocated, or -1 if the thread is not alive. */
    public static long allocatedBytes(Thread thread) {
        long handle = handle(thread);
        long bytes = handle == 0 ? -1 : allocatedBytes(handle);
        // A handle is reused, so the figure may be a later thread's.
        return thread.isAlive() ? bytes : -1;
    }

    /** Returns the bytes that all threads have allocated, including those that have ended. */
    public static long totalAllocatedBytes() {
        return allocatedBytes(0);
    }

    /** Returns the thread's CPU time in nanoseconds, or -1 if the thread is not alive. */
    public static long time(Thread thread, boolean onlyUser) {
        boolean isCaller = thread == Thread.currentThread();
        int id = isCaller ? 0 : kernelId(thread);
        long nanos = isCaller || id != 0 ? Platform.threadTime(id, onlyUser) : 0;
        return thread.isAlive() ? nanos : -1;
    }

    public static long handle(Thread thread) {
        return ((Target_Thread) (Object) thread).handle;
    }

    public static int kernelId(Thread thread) {
        return ((Target_Thread) (Object) thread).kernelId;
    }

    /** Unlike {@code getThreadGroup}, this also returns the group of a thread that has ended. */
    public static ThreadGroup group(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.group;
    }

    /** Returns the thread's status, in JVMTI's bits. */
    public static int status(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.threadStatus;
    }

    public static long blockedCount(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.blockedCount;
    }

    public static long waitedCount(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.waitedCount;
    }

    /** Returns the object whose monitor the thread is blocked on or waits on, or null. */
    public static Object awaitedMonitor(Thread thread) {
        Object object = InflatedMonitor.awaitedBy((Target_Thread) (Object) thread);
        return object instanceof ClassInitialization.Lock ? null : object;
    }

    /** Returns the objects whose monitors the thread owns, latest first and once for each entry. */
    public static Object[] heldMonitors(Thread thread) {
        Object[] listed = ((Target_Thread) (Object) thread).monitors;
        Object awaited = InflatedMonitor.awaitedBy((Target_Thread) (Object) thread);
        List<Object> held = new ArrayList<>();
        for (int i = listed == null ? 0 : listed.length; i > 0; i--) {
            Object object = listed[i - 1];
            if (object != null && object != awaited && !(object instanceof ClassInitialization.Lock)) {
                held.add(object);
            }
        }
        return held.toArray();
    }

    /**
     * Returns the platform thread that owns the monitor, or null. A thread that waits on it still lists it, and is
     * skipped.
     */
    public static Thread ownerOf(Object object) {
        for (Target_Thread thread : Threads.all()) {
            Object[] held = thread.monitors;
            for (int i = 0; held != null && i < held.length; i++) {
                if (held[i] == object && InflatedMonitor.awaitedBy(thread) != object) {
                    return thread.self();
                }
            }
        }
        return null;
    }
}
