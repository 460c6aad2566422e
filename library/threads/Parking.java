package rimage.rt.threads;

import rimage.rt.jfr.ThreadEvents;
import rimage.rt.lang.References;
import rimage.rt.management.Monitoring;

/** Puts platform threads to sleep and wakes them, and maintains the status that {@code Thread.getState} reports. */
public final class Parking {
    /** Thread statuses, in JVMTI's bits. */
    static final int NEW = 0;
    static final int TERMINATED = 0x2;
    static final int RUNNABLE = 0x5;
    static final int WAITING = 0x91;
    static final int TIMED_WAITING = 0xa1;
    static final int BLOCKED = 0x401;

    /** The timeout that means no limit. */
    static final long FOREVER = -1;
    static final long NANOS_PER_MILLI = 1_000_000;
    private static final long WAKING_NANOS = 200_000;

    /**
     * A thread has two permits, since monitors and {@code sleep} must not consume the permit of {@code LockSupport}.
     */
    private static final int PROGRAM = 0;
    private static final int RUNTIME = 1;

    private Parking() {}

    /**
     * Implements {@code Unsafe.park}. {@code time} is a deadline in milliseconds, or a delay in nanoseconds where 0
     * means no limit.
     */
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

    /** Sleeps until {@link #wake} or until the time has passed. It may return early. */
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

    /** Sleeps, and returns early only if the thread is interrupted. The interrupt stays pending. */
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

    /**
     * Pauses after stopping the world, so that the caller cannot stop it again before any other thread has woken up.
     */
    public static void letStoppedThreadsRun() {
        if (Threads.areMany()) {
            suspend(WAKING_NANOS);
        }
    }

    /** Returns the remaining time of a wait that began at {@code start}. */
    static long timeLeft(long start, long nanos) {
        return nanos == FOREVER ? FOREVER : Math.max(nanos - (System.nanoTime() - start), 0);
    }

    static long toNanos(long millis) {
        return millis > Long.MAX_VALUE / NANOS_PER_MILLI ? Long.MAX_VALUE : millis * NANOS_PER_MILLI;
    }

    static int waitingStatus(long nanos) {
        return nanos == FOREVER ? WAITING : TIMED_WAITING;
    }

    /** Sets a platform thread's status. A virtual thread has none, and a thread that has ended stays terminated. */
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
