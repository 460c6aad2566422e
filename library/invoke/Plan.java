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
    final Step first;
    final int size;
    final int result;

    Plan(TypedInvoker direct, Step first, int size, int result) {
        this.direct = direct;
        this.first = first;
        this.size = size;
        this.result = result;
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
