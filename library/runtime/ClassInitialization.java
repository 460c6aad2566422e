package rimage.rt;

import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.lang.Target_Class;
import rimage.rt.lang.Target_Throwable;
import rimage.rt.threads.Monitors;
import rimage.rt.threads.Threads;

/**
 * The initialization protocol of classes that are initialized at run time (JVMS 5.5). The initializing thread holds the
 * class's lock from {@link #begin} to the end, so other threads wait in {@code begin} while recursive calls pass. A
 * virtual thread is pinned meanwhile, as on HotSpot.
 */
public final class ClassInitialization {
    private ClassInitialization() {}

    /** A class's initialization lock. The {@code Class} object cannot serve, since the program may lock it. */
    public static final class Lock {
        /** The name of the thread on which the initializer failed. */
        String failedThread;
    }

    /** Returns true if the caller must run the initializer, and then call {@link #finish} or {@link #fail}. */
    public static boolean begin(Class<?> type) {
        Target_Class state = Target_Class.of(type);
        Lock lock = lockOf(state);
        Stack.pin();
        try {
            Monitors.enter(lock);
        } catch (Throwable failure) {
            Stack.unpin();
            throw failure;
        }
        if (!state.initializationBegun) {
            state.initializationBegun = true;
            return true;
        }
        release(state);
        if (state.initializationFailure != null) {
            throw unusable(type, state.initializationFailure);
        }
        return false;
    }

    private static Lock lockOf(Target_Class state) {
        if (state.initializationLock == null) {
            Lock fresh = new Lock();
            Stack.pin();
            try {
                synchronized (Lock.class) {
                    state.initializationLock = state.initializationLock == null ? fresh : state.initializationLock;
                }
            } finally {
                Stack.unpin();
            }
        }
        return state.initializationLock;
    }

    @NoStackCheck
    private static void release(Target_Class state) {
        Monitors.exit(state.initializationLock);
        Stack.unpin();
    }

    @NoStackCheck
    public static void finish(Class<?> type) {
        if (Threads.areMany()) {
            // Other threads test the flag without the lock.
            NativeMemory.UNSAFE.storeFence();
        }
        Target_Class.of(type).initialized = true;
        release(Target_Class.of(type));
    }

    /** Marks the class as failed, which even a full stack must not prevent, and returns the error to throw. */
    @NoStackCheck
    public static Throwable fail(Class<?> type, Throwable failure) {
        Target_Class state = Target_Class.of(type);
        state.initializationFailure = failure;
        state.initializationLock.failedThread = Threads.current().name;
        release(state);
        return asError(failure);
    }

    @NoStackCheck
    private static Throwable asError(Throwable failure) {
        return failure instanceof Error ? failure : wrap(failure);
    }

    /** Throws the error for a failed class in the builder, which tracks the states itself. */
    private static void throwUnusable(Class<?> type) {
        throw new NoClassDefFoundError("Could not initialize class ".concat(type.getName()));
    }

    @DontInline
    private static Error wrap(Throwable failure) {
        return new ExceptionInInitializerError(failure);
    }

    @DontInline
    private static Error unusable(Class<?> type, Throwable failure) {
        String message = Target_Throwable.of(failure).detailMessage;
        Error cause = new ExceptionInInitializerError("Exception " + failure.getClass().getName()
                + (message == null ? "" : ": " + message)
                + " [in thread \"" + Target_Class.of(type).initializationLock.failedThread + "\"]");
        cause.setStackTrace(failure.getStackTrace());
        Error error = new NoClassDefFoundError("Could not initialize class " + type.getName());
        error.initCause(cause);
        return error;
    }
}
