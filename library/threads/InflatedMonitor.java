package rimage.rt.threads;

import static rimage.rt.threads.Monitors.AWAITED;
import static rimage.rt.threads.Monitors.CONTENDED;
import static rimage.rt.threads.Monitors.LOCKED;
import static rimage.rt.threads.Monitors.REENTERED;

import jdk.internal.misc.Unsafe;
import rimage.rt.ClassInitialization;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.NoStackCheck;

/**
 * The queues of the threads that are blocked on an object's monitor or wait on it. An instance stays in a hash table,
 * keyed by the object's identity hash, only as long as there are such threads. Each bucket has a spin lock, called its
 * latch, which guards everything in the bucket.
 *
 * <p>Invariant: while a thread is blocked, either the object is {@code CONTENDED}, or a woken thread is about to make
 * it so. A woken thread is not handed the lock, and competes for it like a newcomer.
 *
 * <p>No operation may stop halfway, so each runs with the stack reserve open, and allocates before it changes anything.
 */
final class InflatedMonitor {
    private static final int BUCKETS = 1024;
    /** How many times a thread checks the lock before it gives up its processor. */
    private static final int SPINS = 500;
    /** How long a thread sleeps between attempts when the heap has no room for its queue node. */
    private static final long POLL_NANOS = 1_000_000;

    private static final InflatedMonitor[] TABLE = new InflatedMonitor[BUCKETS];
    private static final int[] LATCHES = new int[BUCKETS];

    private final Object object;
    private final Waiter blocked = new Waiter(null);
    private final Waiter waiting = new Waiter(null);
    private InflatedMonitor next;
    private int users;

    private InflatedMonitor(Object object) {
        this.object = object;
    }

    /**
     * A node of a circular doubly linked queue. The node without a thread is the sentinel, and stands for the queue.
     */
    private static final class Waiter {
        final Target_Thread thread;
        InflatedMonitor monitor;
        /** The queue that holds this node, or null. */
        volatile Waiter queue;
        Waiter previous = this;
        Waiter next = this;

        Waiter(Target_Thread thread) {
            this.thread = thread;
        }

        boolean isEmpty() {
            return next == this;
        }

        boolean holds(Target_Thread wanted) {
            Waiter link = next;
            while (link != this && link.thread != wanted) {
                link = link.next;
            }
            return link != this;
        }

        void join(Waiter queue, boolean atFront) {
            previous = atFront ? queue : queue.previous;
            next = previous.next;
            previous.next = this;
            next.previous = this;
            this.queue = queue;
        }

        void leave() {
            previous.next = next;
            next.previous = previous;
            previous = this;
            next = this;
            queue = null;
        }
    }

    /** Acquires the monitor, which the calling thread must not already own. */
    static void lock(Object object) {
        if (spin(object) && Monitors.tryLock(object)) {
            return;
        }
        Imports.openStackReserve();
        try {
            Waiter me = inflate(object);
            if (me == null) {
                poll(object);
            } else {
                me.monitor.acquire(me);
            }
        } finally {
            Imports.closeStackReserve();
        }
    }

    /** Releases the monitor however often it has been entered. */
    @NoStackCheck
    static void unlock(Object object) {
        if ((Monitors.changeStatus(object, 0, LOCKED | REENTERED | CONTENDED) & CONTENDED) != 0) {
            Imports.openStackReserve();
            try {
                wakeOne(object);
            } finally {
                Imports.closeStackReserve();
            }
        }
    }

    /** Waits on a monitor that the calling thread owns, and reacquires it. Returns true if the thread was notified. */
    static boolean await(Object object, long nanos) {
        int reentered = Monitors.status(object) & REENTERED;
        Imports.openStackReserve();
        try {
            Waiter me = inflate(object);
            if (me != null) {
                return me.monitor.awaitAs(me, nanos);
            }
            // The heap is full, so fall back on a spurious wakeup, which Object.wait allows.
            unlock(object);
            Parking.suspend(POLL_NANOS);
            poll(object);
            return false;
        } finally {
            Monitors.changeStatus(object, reentered, 0);
            Imports.closeStackReserve();
        }
    }

    /** Moves waiting threads to the blocked queue, since none can go on before the caller leaves the monitor. */
    static void notify(Object object, boolean everyone) {
        Imports.openStackReserve();
        int bucket = latch(object);
        InflatedMonitor monitor = find(bucket, object);
        int set = 0;
        while (monitor != null && !monitor.waiting.isEmpty() && (everyone || set == 0)) {
            Waiter waiter = monitor.waiting.next;
            waiter.leave();
            waiter.join(monitor.blocked, false);
            if ((Object) waiter.thread instanceof Target_VirtualThread virtual) {
                virtual.noteNotified();
            }
            Parking.setStatus(waiter.thread, Parking.BLOCKED);
            set = CONTENDED;
        }
        Monitors.changeStatus(object, set, monitor == null || monitor.waiting.isEmpty() ? AWAITED : 0);
        unlatch(bucket);
        Imports.closeStackReserve();
    }

    /**
     * Returns the object that the thread is queued for, or null. It searches the whole table, since few programs ask.
     */
    static Object awaitedBy(Target_Thread thread) {
        Object found = null;
        Imports.openStackReserve();
        for (int bucket = 0; bucket < BUCKETS && found == null; bucket++) {
            latchBucket(bucket);
            for (InflatedMonitor monitor = TABLE[bucket]; monitor != null; monitor = monitor.next) {
                found = monitor.blocked.holds(thread) || monitor.waiting.holds(thread) ? monitor.object : found;
            }
            unlatch(bucket);
        }
        Imports.closeStackReserve();
        return found;
    }

    /** Spins briefly, and returns true if the monitor was seen to be free. */
    private static boolean spin(Object object) {
        for (int i = 0; i < SPINS; i++) {
            if ((Monitors.status(object) & LOCKED) == 0) {
                return true;
            }
        }
        return false;
    }

    private static void poll(Object object) {
        while (!Monitors.tryLock(object)) {
            Parking.suspend(POLL_NANOS);
        }
    }

    /**
     * Makes the calling thread a user of the object's queues, until {@link #acquire}. Returns null if the heap is full.
     */
    private static Waiter inflate(Object object) {
        Waiter me;
        InflatedMonitor fresh;
        try {
            me = new Waiter(Threads.current());
            fresh = new InflatedMonitor(object);
        } catch (OutOfMemoryError full) {
            return null;
        }
        int bucket = latch(object);
        me.monitor = find(bucket, object);
        if (me.monitor == null) {
            fresh.next = TABLE[bucket];
            TABLE[bucket] = me.monitor = fresh;
        }
        me.monitor.users++;
        unlatch(bucket);
        return me;
    }

    private void deflate(int bucket) {
        if (TABLE[bucket] == this) {
            TABLE[bucket] = next;
            return;
        }
        InflatedMonitor before = TABLE[bucket];
        while (before.next != this) {
            before = before.next;
        }
        before.next = next;
    }

    private boolean awaitAs(Waiter me, long nanos) {
        long start = System.nanoTime();
        if ((Object) me.thread instanceof Target_VirtualThread virtual) {
            virtual.notified = false;
        }
        int bucket = latch(object);
        me.join(waiting, false);
        unlatch(bucket);
        Monitors.changeStatus(object, AWAITED, 0);
        Parking.setStatus(me.thread, Parking.waitingStatus(nanos));
        unlock(object);
        latch(object);
        if (me.queue == waiting) {
            // Waking a virtual thread can start a carrier, and so block on another monitor, which resets the status.
            Parking.setStatus(me.thread, Parking.waitingStatus(nanos));
        }
        unlatch(bucket);
        for (long left = nanos; left != 0 && me.queue == waiting && !me.thread.interrupted; ) {
            suspend(me.thread, Parking.waitingStatus(nanos), left);
            left = Parking.timeLeft(start, nanos);
        }
        latch(object);
        boolean isNotified = me.queue != waiting;
        if (!isNotified) {
            me.leave();
        }
        unlatch(bucket);
        acquire(me);
        return isNotified;
    }

    private void acquire(Waiter me) {
        // HotSpot reports a thread that waits for a class's initialization as runnable.
        int sleepingStatus = object instanceof ClassInitialization.Lock ? Parking.RUNNABLE : Parking.BLOCKED;
        for (boolean hasSlept = false; !lockOrQueue(me, hasSlept); hasSlept = true) {
            Parking.setStatus(me.thread, sleepingStatus);
            suspend(me.thread, sleepingStatus, Parking.FOREVER);
            spin(object);
        }
        Parking.setStatus(me.thread, Parking.RUNNABLE);
    }

    /**
     * Takes the lock and returns true, or else queues the thread. A woken thread that lost the race goes back to the
     * front.
     */
    private boolean lockOrQueue(Waiter me, boolean hasSlept) {
        int bucket = latch(object);
        int others = blocked.isEmpty() || blocked.next == me && blocked.previous == me ? 0 : CONTENDED;
        int status;
        do {
            status = Monitors.status(object);
        } while (!Monitors.replaceStatus(object, status,
                status | ((status & LOCKED) == 0 ? LOCKED | others : CONTENDED)));
        boolean hasLocked = (status & LOCKED) == 0;
        if (hasLocked) {
            me.leave();
            if (--users == 0) {
                deflate(bucket);
            }
        } else if (me.queue == null) {
            me.join(blocked, hasSlept);
        }
        unlatch(bucket);
        return hasLocked;
    }

    private static void suspend(Target_Thread thread, int status, long nanos) {
        if ((Object) thread instanceof Target_VirtualThread virtual) {
            virtual.suspendOnMonitor(status, nanos);
        } else {
            Parking.suspend(nanos);
        }
    }

    @DontInline
    private static void wakeOne(Object object) {
        int bucket = latch(object);
        InflatedMonitor monitor = find(bucket, object);
        Target_Thread thread = monitor == null ? null : monitor.blocked.next.thread;
        if (thread != null) {
            monitor.blocked.next.leave();
        }
        unlatch(bucket);
        if ((Object) thread instanceof Target_VirtualThread virtual) {
            virtual.wakeFromMonitor();
        } else if (thread != null) {
            Parking.wake(thread);
        }
    }

    private static InflatedMonitor find(int bucket, Object object) {
        InflatedMonitor monitor = TABLE[bucket];
        while (monitor != null && monitor.object != object) {
            monitor = monitor.next;
        }
        return monitor;
    }

    /** Latches the object's bucket, and returns the bucket's index. */
    @DontInline
    private static int latch(Object object) {
        return latchBucket(Imports.identityHash(object) & BUCKETS - 1);
    }

    private static int latchBucket(int bucket) {
        for (int tries = 0; !NativeMemory.UNSAFE.compareAndSetInt(LATCHES, latchOffset(bucket), 0, 1); tries++) {
            if (tries > SPINS / 10) {
                ThreadImports.letOthersRun();
            }
        }
        return bucket;
    }

    private static void unlatch(int bucket) {
        NativeMemory.UNSAFE.putIntRelease(LATCHES, latchOffset(bucket), 0);
    }

    private static long latchOffset(int bucket) {
        return Unsafe.ARRAY_INT_BASE_OFFSET + (long) bucket * Integer.BYTES;
    }
}
