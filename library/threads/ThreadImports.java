package rimage.rt.threads;

import rimage.rt.Imports;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;

/** The Rust runtime's functions for threads and stacks. The runtime identifies each by a handle, where 0 means none. */
public final class ThreadImports {
    /** An upper bound on the size of the runtime's record of a continuation's stack. */
    private static final long STACK_RECORD_BYTES = 1 << 10;

    private ThreadImports() {}

    /** This method and the next compile to loads through the thread register, and return null until {@link #bind}. */
    @Leaf("rt_current_thread")
    static native Target_Thread current();

    @Leaf("rt_carrier_thread")
    static native Target_Thread carrier();

    @Leaf("rt_set_current_thread")
    static native void setCurrent(Target_Thread thread);

    @Leaf("rt_thread_self")
    static native long self();

    /** An image has safepoint polls only if this method is reachable. */
    @Transition("rt_thread_create")
    static native long create();

    /**
     * Here and in {@link #name}, the handle must be the caller's own, or that of a thread that has not been launched.
     */
    @Leaf("rt_thread_bind")
    static native void bind(long handle, Target_Thread thread);

    @Leaf("rt_thread_name")
    static native void name(long handle, byte[] utf8, int length);

    /** Returns 0 if the thread could not start, in which case the handle has been freed. */
    @Transition("rt_thread_launch")
    static native int launch(long handle, long stackSize);

    /**
     * Launches the thread once a collection finds a reference to enqueue, and unparks it after each such collection.
     */
    @Transition("rt_launch_for_references")
    static native void launchForReferences(long handle);

    /** Takes one of the thread's two permits, waiting forever if the time is negative. It may return early. */
    @Transition("rt_park")
    static native void park(int permit, long nanos);

    @Leaf("rt_unpark")
    static native void unpark(long handle, int permit);

    @Transition("rt_yield")
    static native void letOthersRun();

    /** This method and the next store code offsets in native memory, innermost first, and return their number. */
    @Transition("rt_thread_backtrace")
    public static native int threadBacktrace(long handle, long out, int capacity);

    @Transition("rt_stack_backtrace")
    public static native int stackBacktrace(long stack, long out, int capacity);

    @Leaf("rt_stack_take")
    private static native long takeStackOnce();

    /** Returns a stack for a continuation, or 0 if there is no memory. */
    public static long takeStack() {
        long stack = takeStackOnce();
        if (stack == 0 && Platform.current().heapHoldsFreeMemory()) {
            // A collection frees the stacks of abandoned continuations.
            Imports.collect();
            do {
                stack = takeStackOnce();
            } while (stack == 0 && Platform.current().makeRoom(STACK_RECORD_BYTES));
        }
        return stack;
    }

    @Leaf("rt_stack_free")
    public static native void freeStack(long stack);

    /** Returns non-zero if so many stacks have been taken that a full collection should look for abandoned ones. */
    @Leaf("rt_stacks_want_collection")
    public static native int stacksWantCollection();

    /** Returns 0 without running the stack if there is no memory to save the frames that occupy its space. */
    @Transition("rt_stack_resume")
    public static native int resumeStack(long stack);

    @Transition("rt_stack_park")
    public static native void parkStack();
}
