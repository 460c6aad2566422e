package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.Kinds;
import rimage.rt.NativeMemory;
import rimage.rt.Stack;

/** The registers and stack arguments of a call between Java and C, as the Rust runtime keeps them in native memory. */
public final class Call {
    static final int INTEGER_REGISTERS = Native.IS_X86 ? 6 : 8;
    static final int FLOAT_REGISTERS = 8;
    /** The offset of RAX, in which x86-64 tells a variadic function how many floating-point registers it gets. */
    static final int RAX = 48;

    static final int FLOATS = 72;
    static final int STACK = 136;
    private static final int FUNCTION = 144;
    private static final int STACK_SIZE = 152;
    static final int ERRNO = 160;
    private static final int SIZE = 176;
    /** At least what the Rust runtime wants for a C function. */
    private static final int AMPLE_STACK = 64 << 10;

    /** Whether C code has run, and so may have left work for {@code exit}, such as buffered output. */
    private static boolean anyMade;

    private Call() {}

    static void prepare() {
        Builder.refuse("calls native code");
        if (!anyMade) {
            anyMade = true;
        }
        if (Native.stackRoom() < AMPLE_STACK && Native.hasRoomForC() == 0) {
            throw new StackOverflowError();
        }
    }

    /** Allocates a call of C, which the caller fills in, runs and frees. */
    static long allocate(long function, int stackBytes) {
        prepare();
        long aligned = stackBytes + 15 & -16;
        long call = NativeMemory.allocate(SIZE + aligned);
        Imports.fill(null, call, SIZE + aligned, 0);
        UNSAFE.putLong(call + STACK, call + SIZE);
        UNSAFE.putLong(call + FUNCTION, function);
        UNSAFE.putLong(call + STACK_SIZE, aligned);
        return call;
    }

    /**
     * Runs the call. C's frames may hold the address of thread-local storage, so a virtual thread is pinned meanwhile.
     */
    static void run(long call) {
        Stack.pin();
        UNSAFE.putLong(call + ERRNO, Native.errnoAddress());
        int hasRun = Native.callOut(call);
        Stack.unpin();
        if (hasRun == 0) {
            throw new StackOverflowError();
        }
    }

    /** Runs the call while no collection can happen. See {@link Native#callOutWithObjects}. */
    static void runWithObjects(long call, Object[] objects, long[] words, int count) {
        UNSAFE.putLong(call + ERRNO, Native.errnoAddress());
        if (Native.callOutWithObjects(call, objects, words, count) == 0) {
            throw new StackOverflowError();
        }
    }

    /** Calls a function of up to two integers or pointers. */
    static long invoke(long function, long first, long second) {
        long call = allocate(function, 0);
        try {
            UNSAFE.putLong(call, first);
            UNSAFE.putLong(call + Long.BYTES, second);
            run(call);
            return UNSAFE.getLong(call);
        } finally {
            Imports.free(call);
        }
    }

    /** Calls a function with arguments of the given {@link Kinds}. The last kind is that of the result. */
    static long invoke(long function, String kinds, long[] arguments) {
        long call = allocate(function, Long.BYTES * Math.max(arguments.length - INTEGER_REGISTERS, 0));
        try {
            Cursor cursor = Cursor.of(call);
            for (int i = 0; i < arguments.length; i++) {
                cursor.put(kinds.charAt(i), arguments[i]);
            }
            UNSAFE.putLong(call + RAX, Native.IS_X86 ? FLOAT_REGISTERS : UNSAFE.getLong(call + RAX));
            run(call);
            char result = kinds.charAt(arguments.length);
            return Kinds.read(Kinds.isFloat(result) ? call + FLOATS : call, result);
        } finally {
            Imports.free(call);
        }
    }

    /** Sets the result of a call from C, whatever its kind. */
    static void answer(long call, long bits) {
        UNSAFE.putLong(call, bits);
        UNSAFE.putLong(call + FLOATS, bits);
    }

    /** Records that the image is a shared library, whose host program may have buffered output of its own. */
    static void noteHost() {
        anyMade = true;
    }

    /** Ends the process through C's {@code exit} if C code has run, and otherwise returns. */
    public static void exitIfUsed(int status) {
        if (Native.LOADS_LIBRARIES && anyMade) {
            invoke(Symbols.ofProcess("exit"), status, 0);
        }
    }
}
