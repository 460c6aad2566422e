package rimage.rt.foreign;

import static rimage.rt.foreign.RegisterDowncall.real;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.foreign.Utils;
import jdk.internal.foreign.abi.Binding;
import jdk.internal.foreign.abi.SharedUtils;
import rimage.rt.Kinds;
import rimage.rt.Stack;
import rimage.rt.annotate.ForceInline;
import rimage.rt.invoke.RegisterCall;

/** A {@link RegisterDowncall} of a known function, which a call site makes without a frame. */
final class BoundDowncall extends RegisterCall {
    private final long function;
    /** The function's segment, or null if it can never be closed. */
    private final MemorySegment library;
    private final char resultKind;
    private final boolean givesFloat;
    private final Binding.BoxAddress box;

    BoundDowncall(MemorySegment function, char resultKind, Binding.BoxAddress box) {
        this.function = function.address();
        this.library = function.scope() == Arena.global().scope() ? null : function;
        this.resultKind = resultKind;
        this.givesFloat = Kinds.isFloat(resultKind);
        this.box = box;
    }

    @Override
    protected long address(MemorySegment segment) {
        return SharedUtils.unboxSegment(segment);
    }

    @Override
    @ForceInline
    protected long call(long a, long b, long c, long d, long e, long f, long s, long t, long u, long v,
            MemorySegment first, MemorySegment second, MemorySegment third) {
        Call.prepare();
        int held = 0;
        Stack.pin();
        try {
            held += acquire(library);
            held += acquire(first);
            held += acquire(second);
            held += acquire(third);
            return Kinds.narrow(resultKind, Native.callInRegisters(a, b, c, d, e, f, function, givesFloat, real(s),
                    real(t), real(u), real(v), 0, 0, 0, 0));
        } finally {
            Stack.unpin();
            release(third, held > 3);
            release(second, held > 2);
            release(first, held > 1);
            release(library, held > 0);
        }
    }

    @ForceInline
    private static int acquire(MemorySegment segment) {
        if (segment != null) {
            ((AbstractMemorySegmentImpl) segment).sessionImpl().acquire0();
        }
        return 1;
    }

    @ForceInline
    private static void release(MemorySegment segment, boolean isHeld) {
        if (segment != null && isHeld) {
            ((AbstractMemorySegmentImpl) segment).sessionImpl().release0();
        }
    }

    @Override
    protected MemorySegment segment(long address) {
        return Utils.longToAddress(address, box.size(), box.align());
    }
}
