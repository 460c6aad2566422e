package rimage.rt.threads;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Stack;
import rimage.rt.annotate.Hidden;
import rimage.rt.annotate.Original;

/**
 * Adapts the JDK's virtual threads, and keeps its scheduler. A virtual thread blocks on a monitor through the same
 * states that the JDK uses for HotSpot's monitors.
 */
@TargetClass(className = "java.lang.VirtualThread")
final class Target_VirtualThread {
    /**
     * How often a pinned thread retries a monitor. The owner may wake an unmounted thread instead, for which no carrier
     * is free.
     */
    private static final long PINNED_RETRY_NANOS = 10_000_000;

    @Alias
    private static int RUNNING, BLOCKING, BLOCKED, WAITING, WAIT, TIMED_WAITING, TIMED_WAIT;

    @Alias
    Target_Continuation cont;

    @Alias
    private int state;

    @Alias
    boolean notified;

    @Alias
    private long timeout;

    @Alias
    private Target_Thread carrierThread;

    @Alias
    native void sleepNanos(long nanos) throws InterruptedException;

    @Alias
    private native boolean yieldContinuation();

    @Alias
    private native boolean compareAndSetState(int expected, int state);

    @Alias
    private native void unblock();

    static boolean lacksStack() {
        return Stack.areUsed() && (Object) Threads.current() instanceof Target_VirtualThread thread
                && thread.cont.isOnCarrierStack;
    }

    /**
     * Throws before a wait if the thread has no stack of its own. Such threads would soon hold every carrier, and no
     * other thread could run to end their waits. The error passes through the thread's own code, so its future or its
     * handler learns of it.
     */
    static void requireStack() {
        if (lacksStack()) {
            throw Stack.noMemory();
        }
    }

    @Original("parkOnCarrierThread")
    private native void parkPinned(boolean isTimed, long nanos);

    @Substitute
    private void parkOnCarrierThread(boolean isTimed, long nanos) {
        requireStack();
        parkPinned(isTimed, nanos);
    }

    void report(Throwable failure) {
        Thread thread = (Thread) (Object) this;
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }

    /** Like {@link Parking#suspend}, given the status that a platform thread would have. */
    @Hidden
    void suspendOnMonitor(int status, long nanos) {
        boolean isWait = status == Parking.WAITING || status == Parking.TIMED_WAITING;
        if (state == RUNNING && cont.stack.canPark()) {
            if (status == Parking.TIMED_WAITING) {
                timeout = Math.ceilDiv(nanos, Parking.NANOS_PER_MILLI);
            }
            state = !isWait ? BLOCKING : status == Parking.WAITING ? WAITING : TIMED_WAITING;
            yieldContinuation();
            return;
        }
        Target_Thread carrier = Threads.carrier();
        Parking.setStatus(carrier, status);
        Parking.suspend(nanos == Parking.FOREVER ? PINNED_RETRY_NANOS : Math.min(nanos, PINNED_RETRY_NANOS));
        Parking.setStatus(carrier, Parking.RUNNABLE);
    }

    void noteNotified() {
        notified = true;
        int seen = state;
        if (seen == WAIT || seen == TIMED_WAIT) {
            compareAndSetState(seen, BLOCKED);
        }
    }

    void wakeFromMonitor() {
        unblock();
        Target_Thread carrier = carrierThread;
        if (carrier != null) {
            Parking.wake(carrier);
        }
    }

    /**
     * The thread that exits a monitor wakes the next thread itself, so the JDK's unblocker thread has nothing to do.
     */
    @Substitute
    private static void unblockVirtualThreads() {}

    /** The runtime reads a stack in any state, so the thread need not be suspended. */
    @Substitute
    StackTraceElement[] asyncGetStackTrace() {
        return cont.stack.frames();
    }

    @Substitute
    private static void registerNatives() {}

    /** The originals of the remaining methods report to JVMTI and the flight recorder. */
    @Substitute
    private void notifyJvmtiStart() {}

    @Substitute
    private void notifyJvmtiEnd() {}

    @Substitute
    private void notifyJvmtiMount(boolean hide) {}

    @Substitute
    private void notifyJvmtiUnmount(boolean hide) {}

    @Substitute
    private static void notifyJvmtiDisableSuspend(boolean enter) {}

    @Substitute
    private static void postPinnedEvent(String operation) {}
}
