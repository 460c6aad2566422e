package rimage.rt.invoke;

import java.lang.invoke.MethodType;
import rimage.rt.Kinds;
import rimage.rt.reflect.TypedInvoker;

/**
 * What a method handle does, with all its adapters flattened to steps. The arguments are in the first slots of the
 * frame. The compiler writes the code that fills a frame, and for a constant plan it unfolds the steps to direct code.
 */
final class Plan {
    /** Set if the handle only calls this with its own arguments. */
    final TypedInvoker direct;
    /** Set if the handle only calls C with its own arguments. */
    final RegisterCall toC;
    final Step first;
    final int size;
    final int result;

    Plan(TypedInvoker direct, Step first, int size, int parameterCount, int result) {
        this.direct = direct;
        this.toC = registerCall(first, size, parameterCount, result);
        this.first = first;
        this.size = size;
        this.result = result;
    }

    private static RegisterCall registerCall(Step step, int size, int parameterCount, int result) {
        Object[] constants = new Object[size];
        for (; step instanceof Steps.Load load; step = step.next) {
            constants[load.to] = load.reference;
        }
        return step.next == Step.END ? step.asRegisterCall(constants, parameterCount, result) : null;
    }

    Object runBoxed(MethodType type, Object[] arguments) throws Throwable {
        Object[] references = new Object[size];
        long[] numbers = new long[size];
        for (int i = 0; i < arguments.length; i++) {
            unbox(arguments[i], type.parameterType(i), references, numbers, i);
        }
        first.runAll(references, numbers);
        return box(type.returnType(), references, numbers, result);
    }

    /** As inside the JDK, every narrow integer becomes an {@code Integer}. */
    static Object box(Class<?> type, Object[] references, long[] numbers, int slot) {
        if (!type.isPrimitive()) {
            return references[slot];
        }
        char kind = Kinds.of(type);
        return Kinds.box(numbers[slot], Kinds.size(kind) < Integer.BYTES ? 'I' : kind);
    }

    static void unbox(Object value, Class<?> type, Object[] references, long[] numbers, int slot) {
        if (!type.isPrimitive()) {
            references[slot] = value;
        } else if (type != void.class) {
            numbers[slot] = Kinds.unbox(value);
        }
    }
}
