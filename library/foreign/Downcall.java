package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.foreign.MemorySessionImpl;
import jdk.internal.foreign.abi.CallingSequence;
import jdk.internal.foreign.abi.SharedUtils;
import rimage.rt.Imports;
import rimage.rt.invoke.Shortcut;
import rimage.rt.invoke.Step;

/** The code behind a downcall handle of the foreign function API: it marshals the arguments and calls C. */
final class Downcall extends Shortcut {
    private final CallingSequence sequence;
    private final int stackSize;
    /** The index of the function's address among the sequence's arguments. HotSpot's return buffer may precede it. */
    private final int first;

    private Downcall(CallingSequence sequence) {
        super(sequence.callerMethodType().dropParameterTypes(0, sequence.needsReturnBuffer() ? 1 : 0)
                .insertParameterTypes(1, SegmentAllocator.class));
        this.sequence = sequence;
        this.stackSize = Bindings.stackSize(sequence);
        this.first = sequence.needsReturnBuffer() ? 1 : 0;
    }

    /**
     * Makes a handle that takes the function's address, an allocator, an optional {@code errno} segment and the
     * arguments.
     */
    static MethodHandle handle(CallingSequence sequence) {
        return new Downcall(sequence).adaptable();
    }

    @Override
    protected Step step(int[] operands, int result, Step boxed) {
        Step direct = RegisterDowncall.of(sequence, operands, result);
        return direct != null ? direct : boxed;
    }

    @Override
    protected Object apply(Object[] arguments) {
        MemorySegment function = (MemorySegment) arguments[0];
        SharedUtils.checkSymbol(function);
        SegmentAllocator allocator = (SegmentAllocator) arguments[1];
        MethodType type = sequence.callerMethodType();
        List<MemoryLayout> layouts = sequence.functionDesc().argumentLayouts();
        MemorySessionImpl[] acquired = new MemorySessionImpl[layouts.size()];
        long call = Call.allocate(SharedUtils.unboxSegment(function), stackSize);
        Bindings bindings = new Bindings(call);
        try {
            for (int i = first; i < acquired.length; i++) {
                Object argument = i == first ? function : arguments[i - first + 1];
                if (layouts.get(i) instanceof AddressLayout) {
                    MemorySessionImpl session = ((AbstractMemorySegmentImpl) argument).sessionImpl();
                    session.acquire0();
                    acquired[i] = session;
                }
                if (!Bindings.isPlaceholder(sequence.argumentBindings(i))) {
                    bindings.store(argument, type.parameterType(i), sequence.argumentBindings(i), false);
                } else if (!sequence.usingAddressPairs()) {
                    SharedUtils.checkNative((MemorySegment) argument);
                }
            }
            if (bindings.arrayCount == 0) {
                Call.run(call);
            } else {
                Call.runWithObjects(call, bindings.arrays, bindings.words, bindings.arrayCount);
            }
            if (sequence.capturedStateMask() != 0) {
                AbstractMemorySegmentImpl state = (AbstractMemorySegmentImpl) arguments[2];
                UNSAFE.putInt(state.unsafeGetBase(), state.unsafeGetOffset(), UNSAFE.getInt(call + Call.ERRNO));
            }
            return type.returnType() == void.class ? null
                    : bindings.load(type.returnType(), sequence.returnBindings(), true,
                            Objects.requireNonNull(allocator));
        } finally {
            for (MemorySessionImpl session : acquired) {
                if (session != null) {
                    session.release0();
                }
            }
            bindings.close();
            Imports.free(call);
        }
    }
}
