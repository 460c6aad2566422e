package rimage.rt.threads;

import rimage.rt.jfr.ThreadEvents;
import rimage.rt.lang.References;
import rimage.rt.management.Monitoring;

/** How a platform thread sleeps and is woken, and what {@code Thread.getState} says meanwhile. */
public final class Parking {
    /** Statuses, in JVMTI's bits. */
    static final int NEW = 0;
    static final int TERMINATED = 0x2;
    static final int RUNNABLE = 0x5;
    static final int WAITING = 0x91;
    static final int TIMED_WAITING = 0xa1;
    static final int BLOCKED = 0x401;

    /** As a time to wait. */
    static final long FOREVER = -1;
    static final long NANOS_PER_MILLI = 1_000_000;
    private static final long WAKING_NANOS = 200_000;

    /** A thread has two permits, since monitors and sleep must leave that of {@code LockSupport} alone. */
    private static final int PROGRAM = 0;
    private static final int RUNTIME = 1;

    private Parking() {}

    /** As {@code Unsafe.park}: a deadline in milliseconds, or a delay in nanoseconds with 0 for none. */
    public static void park(boolean isAbsolute, long time) {
        Target_Thread thread = Threads.carrier();
        long nanos;
        if (thread.interrupted || time < 0) {
            nanos = 0;
        } else if (isAbsolute) {
            nanos = toNanos(Math.max(time - System.currentTimeMillis(), 0));
        } else {
            nanos = time == 0 ? FOREVER : time;
        }
        long start = Monitoring.RECORDS ? ThreadEvents.now() : 0;
        setStatus(thread, waitingStatus(nanos));
        ThreadImports.park(PROGRAM, nanos);
        setStatus(thread, RUNNABLE);
        if (Monitoring.RECORDS) {
            ThreadEvents.parked(start, isAbsolute, time);
        }
    }

    public static void unpark(Object thread) {
        if (thread != null) {
            grant((Target_Thread) thread, PROGRAM);
        }
    }

    /** Sleeps until {@link #wake}, or for that long. It may return early. */
    static void suspend(long nanos) {
        ThreadImports.park(RUNTIME, nanos);
    }

    static void wake(Target_Thread thread) {
        grant(thread, RUNTIME);
    }

    private static void grant(Target_Thread thread, int permit) {
        long handle = thread.handle;
        if (handle != 0) {
            ThreadImports.unpark(handle, permit);
        }
    }

    /** Returns early only if the thread is interrupted, and leaves it so. */
    static void sleep(long nanos) {
        References.catchUp();
        Target_Thread thread = Threads.carrier();
        long start = System.nanoTime();
        setStatus(thread, waitingStatus(nanos));
        for (long left = nanos; left != 0 && !thread.interrupted; left = timeLeft(start, nanos)) {
            suspend(left);
        }
        setStatus(thread, RUNNABLE);
    }

    /** For a caller that has stopped the world, and might do so again before any other thread has woken up. */
    public static void letStoppedThreadsRun() {
        if (Threads.areMany()) {
            suspend(WAKING_NANOS);
        }
    }

    /** Of a wait that began at {@code start}. */
    static long timeLeft(long start, long nanos) {
        return nanos == FOREVER ? FOREVER : Math.max(nanos - (System.nanoTime() - start), 0);
    }

    static long toNanos(long millis) {
        return millis > Long.MAX_VALUE / NANOS_PER_MILLI ? Long.MAX_VALUE : millis * NANOS_PER_MILLI;
    }

    static int waitingStatus(long nanos) {
        return nanos == FOREVER ? WAITING : TIMED_WAITING;
    }

    /** A virtual thread has no status, and a thread that has ended keeps its last. */
    static void setStatus(Target_Thread thread, int status) {
        Target_Thread.FieldHolder holder = thread.holder;
        if (holder != null && holder.threadStatus != TERMINATED) {
            if (status == BLOCKED && holder.threadStatus != BLOCKED) {
                holder.blockedCount++;
            } else if (status == WAITING || status == TIMED_WAITING) {
                holder.waitedCount++;
            }
            holder.threadStatus = status;
        }
    }
}
