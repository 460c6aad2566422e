package rimage.rt;

import rimage.rt.annotate.NoStackCheck;
import rimage.rt.lang.Backtraces;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.ThreadImports;
import rimage.rt.threads.Threads;

/**
 * Code that runs on a stack of its own, and can park to resume later on any thread. Both the JDK's continuations and
 * rimage's are built on this class. The subclass must keep two threads from resuming a stack at once.
 */
public abstract class Stack {
    /** Keeps {@link #run} out of an image without continuations, in the same way as {@link Threads#areMany}. */
    private static boolean areUsed;

    private final Owner owner = new Owner();
    private Throwable failure;
    private boolean isDone;
    private int pins;
    /** The thread's monitor count and scoped value bindings when it last resumed the stack. */
    private int outerMonitorCount;
    private Object outerBindings;

    /**
     * The collector treats this class specially. It traces a parked stack's frames from the owner, and frees the stack
     * when the owner dies.
     */
    static final class Owner {
        /** The stack's address, which is 0 before the first run and after the last. */
        volatile long address;
    }

    protected Stack() {}

    protected abstract void body();

    /**
     * Whether having many such stacks should trigger a full collection. Their Java objects are too small to trigger
     * one.
     */
    protected boolean isOftenAbandoned() {
        return true;
    }

    @NoStackCheck
    public static boolean areUsed() {
        return areUsed;
    }

    /** Returns the stack that the caller runs on, or null if that is its thread's own stack. */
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

    /** Whether the stack's frames bind a scoped value, which also belongs to the thread. */
    public final boolean bindsScopedValue() {
        return Threads.current().scopedValueBindings != outerBindings;
    }

    /** Runs the body until it parks or ends, and throws what it throws. */
    public final void resume() {
        Builder.requireBoot("runs a continuation");
        // Storing unconditionally would invalidate the cache line in every other processor.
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

    /** Allocates the stack's memory unless that has been done. Returns false if there is no memory. */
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

    /**
     * Makes {@link #resume} return, and itself returns at the next resumption. The caller must have checked
     * {@link #canPark}.
     */
    public final void park() {
        ThreadImports.parkStack();
    }

    /** The entry point of a new stack. */
    static void run() {
        Stack stack = current();
        try {
            stack.body();
        } catch (Throwable thrown) {
            stack.failure = thrown;
        }
        stack.isDone = true;
    }

    /** Returns the stack's current frames, whether it is running or parked. */
    public final StackTraceElement[] frames() {
        long address = owner.address;
        StackTraceElement[] frames = address == 0 ? null : Backtraces.ofAnother(address, true, this);
        // A stack is reused, so the frames may be those of a later owner.
        return frames == null || owner.address == 0 ? new StackTraceElement[0] : frames;
    }
}
