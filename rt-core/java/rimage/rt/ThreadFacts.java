package rimage.rt;

import java.util.ArrayList;
import java.util.List;

/** What one thread can find out about the platform threads. They go on running, so each answer is of one moment. */
public final class ThreadFacts {
    /** Guarded by the lock of the list of threads. */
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

    /** In JVMTI's bits. */
    public static int status(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.threadStatus;
    }

    public static long blockedCount(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.blockedCount;
    }

    public static long waitedCount(Thread thread) {
        return ((Target_Thread) (Object) thread).holder.waitedCount;
    }

    /** The object whose monitor the thread is blocked on or waits on, or null. */
    public static Object awaitedMonitor(Thread thread) {
        Object object = InflatedMonitor.awaitedBy((Target_Thread) (Object) thread);
        return object instanceof ClassInitialization.Lock ? null : object;
    }

    /** The objects whose monitors the thread owns, the latest first and once for each entry. */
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

    /** Null unless a platform thread owns the monitor. One that waits on it still lists it. */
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
