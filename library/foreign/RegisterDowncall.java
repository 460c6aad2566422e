package rimage.rt.foreign;

import java.lang.foreign.MemorySegment;
import java.util.List;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.foreign.NativeMemorySegmentImpl;
import jdk.internal.foreign.Utils;
import jdk.internal.foreign.abi.Binding;
import jdk.internal.foreign.abi.CallingSequence;
import jdk.internal.foreign.abi.SharedUtils;
import rimage.rt.Kinds;
import rimage.rt.Stack;
import rimage.rt.invoke.RegisterCall;
import rimage.rt.invoke.Step;

/** A downcall whose arguments and result are numbers and pointers in registers. Its recipes are read only once. */
final class RegisterDowncall extends Step {
    private static final int INTEGERS = 6;

    /** The slot for each integer register and then each floating-point one. An unused register gets any value. */
    private final int[] registers = new int[INTEGERS + Call.FLOAT_REGISTERS];
    /** The slots of the function and of the other pointers. */
    private final int[] pointers;
    /** As {@link Downcall#handle} lists them. */
    private final int[] operands;
    private final int result;
    private final char resultKind;
    /** Null unless the result is a pointer. */
    private Binding.BoxAddress box;

    private RegisterDowncall(int[] pointers, int[] operands, int result, char resultKind) {
        this.operands = operands;
        this.pointers = pointers;
        this.result = result;
        this.resultKind = resultKind;
    }

    /** Returns null for any other downcall. The operands are those of {@link Downcall#handle}. */
    static Step of(CallingSequence sequence, int[] operands, int result) {
        List<Class<?>> types = sequence.callerMethodType().parameterList();
        int count = 0;
        for (Class<?> type : types) {
            count += type.isPrimitive() ? 0 : 1;
        }
        if (sequence.needsReturnBuffer() || sequence.capturedStateMask() != 0 || sequence.usingAddressPairs()) {
            return null;
        }
        var step = new RegisterDowncall(new int[count], operands, result,
                Kinds.of(sequence.callerMethodType().returnType()));
        step.pointers[0] = operands[0];
        for (int i = 1, next = 1; i < types.size(); i++) {
            if (!step.place(sequence.argumentBindings(i), operands[i + 1])) {
                return null;
            } else if (!types.get(i).isPrimitive()) {
                step.pointers[next++] = operands[i + 1];
            }
        }
        for (Binding binding : sequence.returnBindings()) {
            if (binding instanceof Binding.BoxAddress box) {
                step.box = box;
            } else if (!(binding instanceof Binding.VMLoad || binding instanceof Binding.Cast)) {
                return null;
            }
        }
        return step;
    }

    private boolean place(List<Binding> recipe, int slot) {
        for (Binding binding : recipe) {
            if (binding instanceof Binding.VMStore store) {
                int register = Bindings.register(store.storage(), INTEGERS);
                if (register < 0) {
                    return false;
                }
                registers[register] = slot;
            } else if (!(binding instanceof Binding.Cast || binding instanceof Binding.SegmentOffset)) {
                return false;
            }
        }
        return true;
    }

    @Override
    protected RegisterCall asRegisterCall(Object[] constants, int parameterCount, int planResult) {
        // A later slot than this step's is never set, and stands for no result.
        boolean isWhole = operands.length == 2 + parameterCount && planResult >= result;
        for (int i = 0; isWhole && i < parameterCount; i++) {
            isWhole = operands[2 + i] == i;
        }
        return isWhole && constants[operands[0]] instanceof NativeMemorySegmentImpl function && function.address() != 0
                ? new BoundDowncall(function, resultKind, box) : null;
    }

    @Override
    protected void run(Object[] references, long[] numbers) {
        SharedUtils.checkSymbol((MemorySegment) references[pointers[0]]);
        Call.prepare();
        int acquired = 0;
        Stack.pin();
        try {
            for (; acquired < pointers.length; acquired++) {
                var segment = (AbstractMemorySegmentImpl) references[pointers[acquired]];
                numbers[pointers[acquired]] = SharedUtils.unboxSegment(segment);
                segment.sessionImpl().acquire0();
            }
            numbers[result] = Kinds.narrow(resultKind, call(numbers));
        } finally {
            Stack.unpin();
            while (acquired > 0) {
                ((AbstractMemorySegmentImpl) references[pointers[--acquired]]).sessionImpl().release0();
            }
        }
        if (box != null) {
            references[result] = Utils.longToAddress(numbers[result], box.size(), box.align());
        }
    }

    private long call(long[] n) {
        int[] r = registers;
        return Native.callInRegisters(n[r[0]], n[r[1]], n[r[2]], n[r[3]], n[r[4]], n[r[5]], n[pointers[0]],
                Kinds.isFloat(resultKind), real(n[r[6]]), real(n[r[7]]), real(n[r[8]]), real(n[r[9]]), real(n[r[10]]),
                real(n[r[11]]), real(n[r[12]]), real(n[r[13]]));
    }

    static double real(long bits) {
        return Double.longBitsToDouble(bits);
    }
}
