package rimage.rt;

import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.NoStackCheck;

/** The states of a class that is initialized at run time (JVMS 5.5), for one thread. */
final class ClassInitialization {
    private ClassInitialization() {}

    /** True if the caller is to run the initializer. */
    static boolean begin(Class<?> type) {
        Target_Class state = Target_Class.of(type);
        if (state.initializationFailure != null) {
            throw unusable(type, state.initializationFailure);
        }
        boolean first = !state.initializationBegun;
        state.initializationBegun = true;
        return first;
    }

    @NoStackCheck
    static void finish(Class<?> type) {
        Target_Class.of(type).initialized = true;
    }

    /** Marks the class as failed, which even a full stack must not prevent, and gives what to throw. */
    @NoStackCheck
    static Throwable fail(Class<?> type, Throwable failure) {
        Target_Class.of(type).initializationFailure = failure;
        return failure instanceof Error ? failure : wrap(failure);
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
                + " [in thread \"" + Thread.currentThread().getName() + "\"]");
        cause.setStackTrace(failure.getStackTrace());
        Error error = new NoClassDefFoundError("Could not initialize class " + type.getName());
        error.initCause(cause);
        return error;
    }
}
