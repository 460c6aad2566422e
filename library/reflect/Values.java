package rimage.rt.reflect;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.Builder;
import rimage.rt.Kinds;
import rimage.rt.annotate.Unfolded;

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

    /** Converts a value from a method handle, which passes every narrow integer as an {@code Integer}. */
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

    public static Object read(Object base, long offset, Class<?> type) {
        char kind = Kinds.of(type);
        return kind == 'L' ? readReference(base, offset) : Kinds.box(readBits(kind, base, offset), kind);
    }

    public static void write(boolean isVolatile, Object base, long offset, Class<?> type, Object value) {
        if (type.isPrimitive()) {
            writeBits(Kinds.of(type), isVolatile, base, offset, Kinds.unbox(value));
        } else {
            writeReference(isVolatile, base, offset, value);
        }
    }

    /** Like {@link #readBits}, it reads as if the field were volatile, which is right for every field. */
    public static Object readReference(Object base, long offset) {
        Builder.requireLibrary("reads a field by reflection");
        return UNSAFE.getReferenceVolatile(base, offset);
    }

    @Unfolded
    public static long readBits(char kind, Object base, long offset) {
        Builder.requireLibrary("reads a field by reflection");
        return switch (kind) {
            case 'Z', 'B' -> UNSAFE.getByteVolatile(base, offset);
            case 'C' -> UNSAFE.getCharVolatile(base, offset);
            case 'S' -> UNSAFE.getShortVolatile(base, offset);
            case 'I', 'F' -> UNSAFE.getIntVolatile(base, offset);
            default -> UNSAFE.getLongVolatile(base, offset);
        };
    }

    @Unfolded
    public static void writeReference(boolean isVolatile, Object base, long offset, Object value) {
        if (isVolatile) {
            UNSAFE.putReferenceVolatile(base, offset, value);
        } else {
            UNSAFE.putReference(base, offset, value);
        }
    }

    @Unfolded
    public static void writeBits(char kind, boolean isVolatile, Object base, long offset, long bits) {
        if (isVolatile) {
            UNSAFE.storeFence();
        }
        switch (kind) {
            case 'Z' -> UNSAFE.putBoolean(base, offset, (bits & 1) != 0);
            case 'B' -> UNSAFE.putByte(base, offset, (byte) bits);
            case 'C', 'S' -> UNSAFE.putShort(base, offset, (short) bits);
            case 'I', 'F' -> UNSAFE.putInt(base, offset, (int) bits);
            default -> UNSAFE.putLong(base, offset, bits);
        }
        if (isVolatile) {
            UNSAFE.fullFence();
        }
    }
}
