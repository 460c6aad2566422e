package rimage.rt;

import rimage.rt.annotate.NoStackCheck;
import rimage.rt.lang.Backtraces;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.ThreadImports;
import rimage.rt.threads.Threads;

/**
 * Code that runs on a stack of its own, and can leave it to go on later, on any thread. Both the JDK's continuations
 * and rimage's are built on it. The subclass keeps two threads from resuming it at once.
 */
public abstract class Stack {
    /** Keeps {@link #run} out of an image without continuations, in the way of {@link Threads#areMany}. */
    private static boolean areUsed;

    private final Owner owner = new Owner();
    private Throwable failure;
    private boolean isDone;
    private int pins;
    /** What the thread had when it last resumed the stack. */
    private int outerMonitorCount;
    private Object outerBindings;

    /** The collector knows this class. It traces a parked stack's frames from here, and frees them when this dies. */
    static final class Owner {
        /** 0 before the first run and after the last. */
        volatile long address;
    }

    protected Stack() {}

    protected abstract void body();

    /** Whether many such stacks are reason enough for a full collection. Their objects are too small to cause one. */
    protected boolean isOftenAbandoned() {
        return true;
    }

    @NoStackCheck
    public static boolean areUsed() {
        return areUsed;
    }

    /** The stack that the caller is on, or null for its thread's own. */
    @NoStackCheck
    public static Stack current() {
        return !Builder.isBuilding() && areUsed ? Threads.carrier().mountedStack : null;
    }

    /** Keeps the caller on its platform thread until {@link #unpin}. */
    @NoStackCheck
    public static void pin() {
        Stack stack = current();
        if (stack != null) {
            stack.pins++;
        }
    }

    @NoStackCheck
    public static void unpin() {
        Stack stack = current();
        if (stack != null) {
            stack.pins--;
        }
    }

    public final boolean isDone() {
        return isDone;
    }

    /** Whether the caller is on this stack, and nothing pins it. */
    public final boolean canPark() {
        return current() == this && pins == 0;
    }

    /** Whether the stack's frames hold a monitor, which belongs to the thread that entered it. */
    public final boolean holdsMonitor() {
        return Threads.current().monitorCount != outerMonitorCount;
    }

    /** The same for the binding of a scoped value. */
    public final boolean bindsScopedValue() {
        return Threads.current().scopedValueBindings != outerBindings;
    }

    /** Runs the body until it parks or ends, and throws what it throws. */
    public final void resume() {
        Builder.requireBoot("runs a continuation");
        // A store each time would take the cache line from every other processor.
        if (!areUsed) {
            areUsed = true;
        }
        if (!reserve()) {
            throw noMemory();
        }
        outerMonitorCount = Threads.current().monitorCount;
        outerBindings = Threads.current().scopedValueBindings;
        Target_Thread carrier = Threads.carrier();
        Stack outer = carrier.mountedStack;
        carrier.mountedStack = this;
        int hasRun = ThreadImports.resumeStack(owner.address);
        carrier.mountedStack = outer;
        if (hasRun == 0) {
            throw noMemory();
        } else if (isDone) {
            long address = owner.address;
            owner.address = 0;
            ThreadImports.freeStack(address);
            Throwable thrown = failure;
            failure = null;
            if (thrown != null) {
                NativeMemory.UNSAFE.throwException(thrown);
            }
        }
    }

    /** Gets the memory for the first run, if that has not been done. False if there is none. */
    public final boolean reserve() {
        if (owner.address == 0) {
            if (isOftenAbandoned() && ThreadImports.stacksWantCollection() != 0) {
                Imports.collect();
            }
            owner.address = ThreadImports.takeStack();
        }
        return owner.address != 0;
    }

    public static OutOfMemoryError noMemory() {
        return new OutOfMemoryError("unable to reserve a stack for a virtual thread or continuation");
    }

    /** Returns from {@link #resume}, and itself returns at the next one. The caller has checked {@link #canPark}. */
    public final void park() {
        ThreadImports.parkStack();
    }

    /** All that a new stack does. */
    static void run() {
        Stack stack = current();
        try {
            stack.body();
        } catch (Throwable thrown) {
            stack.failure = thrown;
        }
        stack.isDone = true;
    }

    /** Its frames at this moment, whether it runs or not. */
    public final StackTraceElement[] frames() {
        long address = owner.address;
        StackTraceElement[] frames = address == 0 ? null : Backtraces.ofAnother(address, true);
        // A stack is reused, so the frames may be those of a later owner.
        return frames == null || owner.address == 0 ? new StackTraceElement[0] : frames;
    }
}
