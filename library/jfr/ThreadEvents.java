package rimage.rt.jfr;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jdk.jfr.internal.management.HiddenWait;
import rimage.rt.management.Monitoring;

/**
 * The events that the runtime writes on the thread that they describe. A caller reads {@link #now} before it blocks. No
 * method here takes a lock or throws, even if the heap or the stack is exhausted.
 */
public final class ThreadEvents {
    /** The time value that the JDK prints as N/A. */
    private static final long NO_TIME = Long.MIN_VALUE;
    /** The bytes that count as lost when an event cannot be made. */
    private static final int TYPICAL_SIZE = 32;

    /** The identifiers of the JDK's own threads that read a recording. */
    static final Set<Long> EXCLUDED = Collections.newSetFromMap(new ConcurrentHashMap<>());

    private ThreadEvents() {}

    public static long now() {
        return Clock.ticks();
    }

    static boolean isExcluded(Thread thread) {
        return thread == Sampler.thread || !EXCLUDED.isEmpty() && EXCLUDED.contains(thread.threadId());
    }

    /**
     * Writes an event that lasted from {@code start} until now. The calling thread and its stack precede the event's
     * own fields.
     */
    private static void write(BuiltIn event, long start, Consumer<Entry> fields) {
        Thread thread = Thread.currentThread();
        Entry entry = isExcluded(thread) ? null : event.during(start, now(), thread);
        if (entry != null) {
            entry.ownStack(event.type);
            fields.accept(entry);
            Recorder.push(entry);
        }
    }

    private static boolean isDue(BuiltIn event, long start, Object blocker) {
        return event.isEnabled() && now() - start >= event.type.getThresholdTicks() && blocker != Recorder.LOCK
                && !(blocker instanceof HiddenWait) && !Monitoring.isInternalLock(blocker);
    }

    /** Objects move, so an identity hash stands for an address. */
    private static void address(Entry entry, Object object) {
        entry.number(System.identityHashCode(object));
    }

    public static void started(long time, Thread thread) {
        try {
            Entry entry = BuiltIn.ThreadStart.at(time);
            if (entry != null) {
                entry.thread(thread);
                entry.ownStack(BuiltIn.ThreadStart.type);
                entry.thread(thread);
                entry.thread(Thread.currentThread());
                Recorder.push(entry);
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }

    public static void ending(Thread thread) {
        try {
            if (Recorder.isRecording) {
                Journal.ENDED.add(thread);
            }
            Entry entry = BuiltIn.ThreadEnd.at(now());
            if (entry != null) {
                entry.thread(thread);
                entry.thread(thread);
                Recorder.push(entry);
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }

    public static void slept(long start, long nanos) {
        try {
            if (isDue(BuiltIn.ThreadSleep, start, null)) {
                write(BuiltIn.ThreadSleep, start, entry -> entry.number(nanos));
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }

    /** The arguments are those of {@code Unsafe.park}. */
    public static void parked(long start, boolean isAbsolute, long time) {
        try {
            if (isDue(BuiltIn.ThreadPark, start, null)) {
                Object blocker = LockSupport.getBlocker(Thread.currentThread());
                write(BuiltIn.ThreadPark, start, entry -> {
                    entry.type(blocker == null ? null : blocker.getClass());
                    entry.number(isAbsolute || time == 0 ? NO_TIME : time);
                    entry.number(isAbsolute ? time : NO_TIME);
                    address(entry, blocker);
                });
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }

    /** The event's previous owner is left empty, since a monitor does not record its owner. */
    public static void entered(long start, Object monitor) {
        try {
            if (isDue(BuiltIn.JavaMonitorEnter, start, monitor)) {
                write(BuiltIn.JavaMonitorEnter, start, entry -> {
                    entry.type(monitor.getClass());
                    entry.thread(null);
                    address(entry, monitor);
                });
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }

    /** The event's notifier is left empty, since a monitor does not record it. */
    public static void waited(long start, Object monitor, long millis, boolean hasTimedOut) {
        try {
            if (isDue(BuiltIn.JavaMonitorWait, start, monitor)) {
                write(BuiltIn.JavaMonitorWait, start, entry -> {
                    entry.type(monitor.getClass());
                    entry.thread(null);
                    entry.number(millis);
                    entry.bool(hasTimedOut);
                    address(entry, monitor);
                });
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }

    public static void collected(long start) {
        try {
            if (isDue(BuiltIn.SystemGC, start, null)) {
                write(BuiltIn.SystemGC, start, entry -> entry.bool(false));
            }
        } catch (VirtualMachineError noRoom) {
            Recorder.lose(TYPICAL_SIZE);
        }
    }
}
