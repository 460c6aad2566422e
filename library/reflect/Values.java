package rimage.rt.reflect;

import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;

/** Converts, reads and writes boxed values whose types are known only at run time. */
public final class Values {
    /** The numeric types in the order of widening. A {@code char} widens as a {@code short} does. */
    private static final Class<?>[] NUMBERS =
            {byte.class, short.class, int.class, long.class, float.class, double.class};

    private Values() {}

    private static Class<?> unboxedType(Object value) {
        return value instanceof Integer ? int.class
                : value instanceof Long ? long.class
                : value instanceof Boolean ? boolean.class
                : value instanceof Double ? double.class
                : value instanceof Float ? float.class
                : value instanceof Character ? char.class
                : value instanceof Short ? short.class
                : value instanceof Byte ? byte.class : null;
    }

    private static int rank(Class<?> type) {
        int rank = NUMBERS.length - 1;
        while (rank >= 0 && NUMBERS[rank] != (type == char.class ? short.class : type)) {
            rank--;
        }
        return rank;
    }

    /** Whether the value can be assigned to the type, with unboxing and widening (JLS 5.1.2). */
    static boolean fits(Object value, Class<?> type) {
        if (!type.isPrimitive()) {
            return value == null || type.isInstance(value);
        }
        Class<?> from = unboxedType(value);
        return from == type || type != char.class && rank(from) >= 0 && rank(from) < rank(type);
    }

    /** Widens a value that {@link #fits} the type, and boxes it in that type's wrapper. */
    static Object widen(Object value, Class<?> type) {
        if (!type.isPrimitive() || unboxedType(value) == type) {
            return value;
        }
        if (value instanceof Float real) {
            return (double) real;
        }
        long whole = value instanceof Character c ? c : value instanceof Long l ? l : value instanceof Integer i ? i
                : value instanceof Short s ? s : (Byte) value;
        if (type == float.class || type == double.class) {
            return type == float.class ? (Object) (float) whole : (Object) (double) whole;
        }
        return type == long.class ? (Object) whole : fromBasic((int) whole, type);
    }

    /** Converts a value for a method handle, which passes every narrow integer as an {@code Integer}. */
    public static Object toBasic(Object value, Class<?> type) {
        if (type == boolean.class) {
            return (Boolean) value ? 1 : 0;
        }
        return type == char.class ? (Object) (int) (Character) value
                : type == short.class ? (Object) (int) (Short) value
                : type == byte.class ? (Object) (int) (Byte) value : value;
    }

    public static Object fromBasic(Object value, Class<?> type) {
        if (!type.isPrimitive() || !(value instanceof Integer boxed)) {
            return value;
        }
        int number = boxed;
        return type == boolean.class ? (Object) ((number & 1) != 0)
                : type == char.class ? (Object) (char) number
                : type == short.class ? (Object) (short) number
                : type == byte.class ? (Object) (byte) number : value;
    }

    /** Reads a field as if it were volatile, which is right for every field. */
    public static Object read(Object base, long offset, Class<?> type) {
        Builder.requireLibrary("reads a field by reflection");
        Unsafe unsafe = NativeMemory.UNSAFE;
        return !type.isPrimitive() ? unsafe.getReferenceVolatile(base, offset)
                : type == int.class ? (Object) unsafe.getIntVolatile(base, offset)
                : type == long.class ? (Object) unsafe.getLongVolatile(base, offset)
                : type == boolean.class ? (Object) unsafe.getBooleanVolatile(base, offset)
                : type == double.class ? (Object) unsafe.getDoubleVolatile(base, offset)
                : type == float.class ? (Object) unsafe.getFloatVolatile(base, offset)
                : type == char.class ? (Object) unsafe.getCharVolatile(base, offset)
                : type == short.class ? (Object) unsafe.getShortVolatile(base, offset)
                : (Object) unsafe.getByteVolatile(base, offset);
    }

    public static void write(Object base, long offset, Class<?> type, Object value) {
        Unsafe unsafe = NativeMemory.UNSAFE;
        if (!type.isPrimitive()) {
            unsafe.putReferenceVolatile(base, offset, value);
        } else if (type == long.class || type == double.class) {
            unsafe.putLongVolatile(base, offset,
                    value instanceof Double real ? Double.doubleToRawLongBits(real) : (Long) value);
        } else if (type == int.class || type == float.class) {
            unsafe.putIntVolatile(base, offset,
                    value instanceof Float real ? Float.floatToRawIntBits(real) : (Integer) value);
        } else if (type == char.class || type == short.class) {
            unsafe.putShortVolatile(base, offset, (short) (int) (Integer) toBasic(value, type));
        } else {
            unsafe.putByteVolatile(base, offset, (byte) (int) (Integer) toBasic(value, type));
        }
    }
}
