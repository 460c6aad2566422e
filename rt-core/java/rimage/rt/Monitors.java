package rimage.rt;

import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.NoStackCheck;

/**
 * Monitors, for one thread: none is ever contended, so the thread only lists what it holds, once for each entry.
 * The builder's interpreter keeps no such list.
 */
public final class Monitors {
    private Monitors() {}

    /** If it throws, the monitor has not been entered. */
    static void enter(Object object) {
        Target_Thread thread = Threads.current();
        int count = thread.monitorCount;
        Object[] held = thread.monitors;
        if (count == held.length) {
            held = grow(thread);
        }
        ArrayAccess.setUnchecked(held, count, object);
        thread.monitorCount = count + 1;
    }

    @DontInline
    private static Object[] grow(Target_Thread thread) {
        Object[] larger = new Object[thread.monitors.length * 2];
        System.arraycopy(thread.monitors, 0, larger, 0, thread.monitors.length);
        return thread.monitors = larger;
    }

    /** It runs while a {@code StackOverflowError} unwinds, and must not throw another. */
    @NoStackCheck
    static void exit(Object object) {
        Target_Thread thread = Threads.current();
        int last = thread.monitorCount - 1;
        Object[] held = thread.monitors;
        if (last < 0 || ArrayAccess.getUnchecked(held, last) != object) {
            moveToEnd(held, last, object);
        }
        ArrayAccess.setUnchecked(held, last, null);
        thread.monitorCount = last;
    }

    /** Only bytecode that no Java compiler wrote leaves monitors out of order. */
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

    static boolean holds(Object object) {
        Target_Thread thread = Threads.current();
        for (int i = thread.monitorCount - 1; i >= 0; i--) {
            if (thread.monitors[i] == object) {
                return true;
            }
        }
        return false;
    }

    /** No other thread can be waiting, so this is all that {@code notify} does. */
    public static void checkOwner(Object object) {
        Builder.requireLibrary("notifies a monitor");
        if (!Builder.isBuilding() && !holds(object)) {
            throw notOwner();
        }
    }

    /** No other thread can notify, so the wait lasts its full time; 0 is forever. */
    public static void await(Object object, long millis) throws InterruptedException {
        checkOwner(object);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Threads.pause(millis == 0 || millis > Long.MAX_VALUE / 1_000_000 ? Long.MAX_VALUE : millis * 1_000_000);
    }

    @DontInline
    private static IllegalMonitorStateException notOwner() {
        return new IllegalMonitorStateException("current thread is not owner");
    }
}
