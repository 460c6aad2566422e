package rimage.rt.foreign;

import rimage.rt.Imports;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.threads.NativeThreads;

/**
 * The entry point of all calls from C into Java. C calls a numbered thunk, and the number selects the function.
 * {@code rimage_abi::foreign} declares the same numbers.
 */
public final class CallsIn {
    static final int ATTACH = 248;
    static final int DETACH = 249;
    static final int TEAR_DOWN = 250;
    /** The thunks below {@link #FIRST_EXPORT} are part of the runtime's own code. */
    static final int FIRST_FIXED_UPCALL = 256;
    static final int FIRST_EXPORT = 512;
    static final int FIRST_UPCALL = 1 << 16;

    /**
     * Flags above the thunk's number. The first says that the calling thread has no {@code Thread} object yet, and the
     * second that it has no Java frames beneath this call.
     */
    private static final long IS_NEW = 1L << 32;
    private static final long IS_OUTERMOST = 1L << 33;

    /** Each handler stays null, and so out of the image, unless the program uses that kind of call. */
    static Handler jni, exports, upcalls;

    abstract static class Handler {
        /** Serves a call. An exception that it throws ends the process. */
        abstract void handle(long call, int number) throws Throwable;

        void attach(long call, int number) {
            NativeThreads.attach(null, null, true);
        }

        /** Removes and returns the exception that the calling thread has left unhandled, or null. */
        Throwable takeException() {
            return null;
        }
    }

    private CallsIn() {}

    /**
     * Serves a call, and returns 1 if the thread has detached. No exception escapes, since C's frames cannot be
     * unwound.
     */
    @NoStackCheck
    public static int run(long call, long request) {
        try {
            return dispatch(call, request);
        } catch (Throwable uncaught) {
            return abort(uncaught);
        }
    }

    @DontInline
    private static int dispatch(long call, long request) throws Throwable {
        int number = (int) request;
        Handler handler = number < ATTACH ? jni : number < FIRST_FIXED_UPCALL ? null
                : number >= FIRST_EXPORT && number < FIRST_UPCALL ? exports : upcalls;
        if ((request & IS_NEW) != 0 && handler != null) {
            handler.attach(call, number);
        } else if ((request & IS_NEW) != 0) {
            NativeThreads.attach(null, null, true);
        }
        if (number == DETACH || number == TEAR_DOWN || number == Jni.DETACH_CURRENT_THREAD) {
            boolean detaches = (request & IS_OUTERMOST) != 0;
            if (detaches && number == TEAR_DOWN && exports != null) {
                exports.handle(call, number);
            }
            if (detaches) {
                NativeThreads.detach(jni == null ? null : jni.takeException());
            }
            Call.answer(call, detaches ? 0 : -1);
            return detaches ? 1 : 0;
        } else if (handler != null) {
            handler.handle(call, number);
        } else {
            Call.answer(call, 0);
        }
        return 0;
    }

    /** Reports an uncaught exception and ends the process, as HotSpot does. */
    @NoStackCheck
    @DontInline
    private static int abort(Throwable uncaught) {
        try {
            NativeThreads.openStackReserve();
            uncaught.printStackTrace();
            System.err.println("Unrecoverable uncaught exception encountered. The VM will now exit");
            System.exit(1);
        } catch (Throwable ignored) {
            // The process ends all the same.
        }
        Imports.exit(1);
        return 0;
    }
}
