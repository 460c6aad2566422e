package rimage.rt.foreign;

import rimage.rt.Imports;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.threads.NativeThreads;

/** Where C enters Java. A thunk's number says what for; {@code rimage_abi::foreign} has the numbers too. */
public final class CallsIn {
    static final int ATTACH = 248;
    static final int DETACH = 249;
    static final int TEAR_DOWN = 250;
    /** The runtime's own code has the thunks below {@link #FIRST_EXPORT}. */
    static final int FIRST_FIXED_UPCALL = 256;
    static final int FIRST_EXPORT = 512;
    static final int FIRST_UPCALL = 1 << 16;

    /** Above the number: the thread has no {@code Thread} yet; it has no Java frames beneath this call. */
    private static final long IS_NEW = 1L << 32;
    private static final long IS_OUTERMOST = 1L << 33;

    /** Each stays null, and so out of the image, unless the program uses it. */
    static Handler jni, exports, upcalls;

    abstract static class Handler {
        /** What it throws ends the process. */
        abstract void handle(long call, int number) throws Throwable;

        void attach(long call, int number) {
            NativeThreads.attach(null, null, true);
        }

        /** What the calling thread has left unhandled. */
        Throwable takeException() {
            return null;
        }
    }

    private CallsIn() {}

    /** Gives 1 if the thread has detached. No exception leaves it, since C's frames cannot be unwound. */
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

    /** As HotSpot does. */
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
