package rimage.rt.threads;

import rimage.rt.ArrayAccess;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.jfr.ThreadEvents;
import rimage.rt.management.Monitoring;

/**
 * Thin locks. Each thread keeps a list of the monitors that it holds, with one element for each entry. While the
 * program has only one thread, nothing else is needed. With more threads, a bit in the object's status word excludes
 * the others, and {@link InflatedMonitor} queues them. The build-time interpreter does neither.
 */
public final class Monitors {
    static final int LOCKED = 1;
    /** The owner may have entered the monitor more than once. */
    static final int REENTERED = 2;
    /** The owner must wake a blocked thread when it exits the monitor. */
    static final int CONTENDED = 4;
    /** A thread may be waiting for a notification. */
    static final int AWAITED = 8;

    /** The offset of an object's status word, as in {@code rt-core/abi}. */
    private static final long STATUS_OFFSET = 4;
    private static final int FIRST_CAPACITY = 4;

    private Monitors() {}

    @ForceInline
    @NoStackCheck
    static int status(Object object) {
        return NativeMemory.UNSAFE.getIntVolatile(object, STATUS_OFFSET);
    }

    @ForceInline
    @NoStackCheck
    static boolean replaceStatus(Object object, int expected, int status) {
        return NativeMemory.UNSAFE.compareAndSetInt(object, STATUS_OFFSET, expected, status);
    }

    /** Atomically sets and clears bits of the status word, and returns its previous value. */
    @NoStackCheck
    static int changeStatus(Object object, int set, int cleared) {
        int status;
        do {
            status = status(object);
        } while (!replaceStatus(object, status, status & ~cleared | set));
        return status;
    }

    @ForceInline
    static boolean tryLock(Object object) {
        int status = status(object);
        return (status & LOCKED) == 0 && replaceStatus(object, status, status | LOCKED);
    }

    /** Enters a monitor. If this method throws, the monitor has not been entered. */
    public static void enter(Object object) {
        Target_Thread thread = Threads.current();
        int count = thread.monitorCount;
        if (count == thread.monitorCapacity) {
            grow(thread);
        }
        if (Threads.areMany() && !tryLock(object)) {
            lockSlowly(object);
        }
        ArrayAccess.setUnchecked(thread.monitors, count, object);
        thread.monitorCount = count + 1;
    }

    @DontInline
    static void grow(Target_Thread thread) {
        Object[] larger = new Object[Math.max(2 * thread.monitorCount, FIRST_CAPACITY)];
        for (int i = 0; i < thread.monitorCount; i++) {
            larger[i] = thread.monitors[i];
        }
        thread.monitors = larger;
        thread.monitorCapacity = larger.length;
    }

    @DontInline
    private static void lockSlowly(Object object) {
        if (!holds(object)) {
            long start = Monitoring.RECORDS ? ThreadEvents.now() : 0;
            InflatedMonitor.lock(object);
            if (Monitoring.RECORDS) {
                noteEntry(start, object);
            }
        } else if ((status(object) & REENTERED) == 0) {
            changeStatus(object, REENTERED, 0);
        }
    }

    /** Records the entry. The caller has the lock but has not listed it yet, so no stack overflow may escape. */
    @NoStackCheck
    private static void noteEntry(long start, Object object) {
        try {
            ThreadEvents.entered(start, object);
        } catch (StackOverflowError noRoom) {
            // The event is lost.
        }
    }

    /** Sets the lock bits of the monitors that the only thread holds, just before a second thread starts. */
    static void lockAllHeld() {
        Target_Thread thread = Threads.current();
        for (int i = 0; i < thread.monitorCount; i++) {
            changeStatus(thread.monitors[i], LOCKED | REENTERED, 0);
        }
    }

    /** Exits a monitor. It runs while a {@code StackOverflowError} unwinds, and must not throw another. */
    @NoStackCheck
    public static void exit(Object object) {
        Target_Thread thread = Threads.current();
        int last = thread.monitorCount - 1;
        Object[] held = thread.monitors;
        if (last < 0 || ArrayAccess.getUnchecked(held, last) != object) {
            moveToEnd(held, last, object);
        }
        ArrayAccess.setUnchecked(held, last, null);
        thread.monitorCount = last;
        if (Threads.areMany()) {
            int status = status(object);
            if ((status & (REENTERED | CONTENDED)) != 0 || !replaceStatus(object, status, status & ~LOCKED)) {
                unlockSlowly(object);
            }
        }
    }

    @DontInline
    @NoStackCheck
    private static void unlockSlowly(Object object) {
        if ((status(object) & REENTERED) == 0 || !holds(object)) {
            InflatedMonitor.unlock(object);
        }
    }

    /** Handles monitors that are exited out of order, which only bytecode from another source than javac does. */
    @DontInline
    @NoStackCheck
    private static void moveToEnd(Object[] held, int last, Object object) {
        for (int i = last; i >= 0; i--) {
            if (held[i] == object) {
                ArrayAccess.setUnchecked(held, i, held[last]);
                return;
            }
        }
        throw notOwner();
    }

    @NoStackCheck
    static boolean holds(Object object) {
        Target_Thread thread = Threads.current();
        for (int i = thread.monitorCount - 1; i >= 0; i--) {
            if (ArrayAccess.getUnchecked(thread.monitors, i) == object) {
                return true;
            }
        }
        return false;
    }

    public static void notify(Object object, boolean everyone) {
        Builder.requireLibrary("notifies a monitor");
        if (Builder.isBuilding()) {
            return;
        }
        if (!holds(object)) {
            throw notOwner();
        }
        if (Threads.areMany() && (status(object) & AWAITED) != 0) {
            InflatedMonitor.notify(object, everyone);
        }
    }

    /** Implements {@code Object.wait}. */
    public static void await(Object object, long millis) throws InterruptedException {
        Builder.refuse("waits for another thread");
        if (!holds(object)) {
            throw notOwner();
        }
        long nanos = millis == 0 ? Parking.FOREVER : Parking.toNanos(millis);
        long start = Monitoring.RECORDS ? ThreadEvents.now() : 0;
        boolean isNotified = false;
        if (!Threads.areMany()) {
            Parking.sleep(nanos);
        } else {
            Target_VirtualThread.requireStack();
            isNotified = !Threads.current().interrupted && InflatedMonitor.await(object, nanos);
        }
        if (Monitoring.RECORDS) {
            ThreadEvents.waited(start, object, millis, !isNotified && !Threads.current().interrupted);
        }
        // After a notification an interrupt stays pending, since throwing would lose the notification.
        if (!isNotified && Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @DontInline
    private static IllegalMonitorStateException notOwner() {
        return new IllegalMonitorStateException("current thread is not owner");
    }
}
