package rimage.rt.foreign;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.foreign.abi.CallingSequence;
import rimage.rt.Builder;
import rimage.rt.threads.NativeThreads;

/**
 * The code behind an upcall stub of the foreign function API. A stub is a thunk whose number selects the upcall. Thunks
 * are reused, and their code never changes.
 */
final class Upcall {
    private static final int THUNK_SIZE = 32;
    static final int THUNKS_AT_ONCE = 512;

    private static final Slots LIVE = new Slots();
    /** Maps a stub's address to its index in {@link #LIVE}. Its monitor also guards {@link #blocks}. */
    private static final Map<Long, Integer> INDICES = new ConcurrentHashMap<>();
    private static long[] blocks = {};

    /** Serves a {@link Call} from C. */
    interface Callee {
        void run(long call) throws Throwable;
    }

    private Upcall() {}

    static long makeStub(MethodHandle target, CallingSequence sequence) {
        return makeStub(call -> run(target, sequence, call));
    }

    static long makeStub(Callee callee) {
        Builder.refuse("makes an upcall stub");
        synchronized (INDICES) {
            if (CallsIn.upcalls == null) {
                CallsIn.upcalls = new Dispatcher();
                NativeThreads.beginAcceptingCalls();
            }
            int index = LIVE.add(callee);
            long address = thunk(index);
            if (address == 0) {
                LIVE.remove(index);
                throw new OutOfMemoryError("Failed to allocate upcall stub");
            }
            INDICES.put(address, index);
            return address;
        }
    }

    /** Returns a thunk's address, or 0. If no memory can be made executable, it uses the runtime's few fixed thunks. */
    private static long thunk(int index) {
        int block = index / THUNKS_AT_ONCE;
        if (block == blocks.length) {
            blocks = Arrays.copyOf(blocks, block + 1);
        }
        if (blocks[block] == 0) {
            blocks[block] = Native.makeThunks(CallsIn.FIRST_UPCALL + block * THUNKS_AT_ONCE);
        }
        if (blocks[block] != 0) {
            return blocks[block] + index % THUNKS_AT_ONCE * THUNK_SIZE;
        }
        return CallsIn.FIRST_FIXED_UPCALL + index < CallsIn.FIRST_EXPORT
                ? Native.fixedThunk(CallsIn.FIRST_FIXED_UPCALL + index) : 0;
    }

    static boolean freeStub(long address) {
        Integer index = INDICES.remove(address);
        if (index != null) {
            LIVE.remove(index);
        }
        return index != null;
    }

    private static void run(MethodHandle target, CallingSequence sequence, long call) throws Throwable {
        MethodType type = sequence.calleeMethodType();
        int first = sequence.needsReturnBuffer() ? 1 : 0;
        Object[] arguments = new Object[type.parameterCount() - first];
        Bindings bindings = new Bindings(call);
        try {
            for (int i = first; i < type.parameterCount(); i++) {
                arguments[i - first] = bindings.load(type.parameterType(i), sequence.argumentBindings(i), false, null);
            }
            Object result = target.invokeWithArguments(arguments);
            if (type.returnType() != void.class) {
                bindings.store(result, type.returnType(), sequence.returnBindings(), true);
            }
        } finally {
            bindings.close();
        }
    }

    private static final class Dispatcher extends CallsIn.Handler {
        @Override
        void handle(long call, int number) throws Throwable {
            Callee upcall = (Callee) LIVE.get(
                    number - (number < CallsIn.FIRST_UPCALL ? CallsIn.FIRST_FIXED_UPCALL : CallsIn.FIRST_UPCALL));
            if (upcall == null) {
                throw new IllegalStateException("C has called an upcall stub whose arena is closed");
            }
            upcall.run(call);
        }
    }
}
