package rimage.rt;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.annotate.Unfolded;

/**
 * Converts values whose types are known only at run time. A value is 64 bits and a kind, which is its type's letter in
 * a descriptor. Integers are extended, and floating-point numbers keep their bits. For C, {@code L} is a pointer.
 */
public final class Kinds {
    private Kinds() {}

    /** Returns the kinds of a method's parameters, followed by the kind of its result. */
    public static String ofMethod(String descriptor) {
        StringBuilder kinds = new StringBuilder();
        for (int i = 1; i < descriptor.length(); i++) {
            char letter = descriptor.charAt(i);
            kinds.append(letter == ')' ? "" : letter == '[' ? "L" : String.valueOf(letter));
            while (descriptor.charAt(i) == '[') {
                i++;
            }
            i = descriptor.charAt(i) == 'L' ? descriptor.indexOf(';', i) : i;
        }
        return kinds.toString();
    }

    public static char of(Class<?> type) {
        return type == long.class ? 'J' : type == int.class ? 'I' : type == double.class ? 'D'
                : type == float.class ? 'F' : type == byte.class ? 'B' : type == short.class ? 'S'
                : type == char.class ? 'C' : type == boolean.class ? 'Z' : type == void.class ? 'V' : 'L';
    }

    public static boolean isFloat(char kind) {
        return kind == 'F' || kind == 'D';
    }

    @Unfolded
    public static int size(char kind) {
        return switch (kind) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            default -> 8;
        };
    }

    /** Extends a narrow value to 64 bits, since C leaves its upper bits undefined. */
    @Unfolded
    public static long narrow(char kind, long bits) {
        return switch (kind) {
            case 'Z' -> (byte) bits != 0 ? 1 : 0;
            case 'B' -> (byte) bits;
            case 'C' -> (char) bits;
            case 'S' -> (short) bits;
            case 'I', 'F' -> (int) bits;
            default -> bits;
        };
    }

    public static long read(long address, char kind) {
        int size = size(kind);
        return narrow(kind, size == 8 ? UNSAFE.getLong(address) : size == 4 ? UNSAFE.getInt(address)
                : size == 2 ? UNSAFE.getShort(address) : UNSAFE.getByte(address));
    }

    public static void write(long address, int size, long bits) {
        if (size == Long.BYTES) {
            UNSAFE.putLong(address, bits);
            return;
        }
        for (int i = 0; i < size; i++) {
            UNSAFE.putByte(address + i, (byte) (bits >> Byte.SIZE * i));
        }
    }

    /** Boxes a value. The kind {@code V} gives null. */
    public static Object box(long bits, char kind) {
        return switch (kind) {
            case 'Z' -> (Object) ((byte) bits != 0);
            case 'B' -> (Object) (byte) bits;
            case 'C' -> (Object) (char) bits;
            case 'S' -> (Object) (short) bits;
            case 'I' -> (Object) (int) bits;
            case 'J' -> (Object) bits;
            case 'F' -> (Object) Float.intBitsToFloat((int) bits);
            case 'D' -> (Object) Double.longBitsToDouble(bits);
            default -> null;
        };
    }

    /** Returns the bits of a boxed primitive, or 0 for null. */
    public static long unbox(Object value) {
        if (value instanceof Float real) {
            return Float.floatToRawIntBits(real);
        } else if (value instanceof Double real) {
            return Double.doubleToRawLongBits(real);
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return value == null ? 0 : value instanceof Integer i ? i : value instanceof Long l ? l
                : value instanceof Character c ? c : value instanceof Short s ? s : (Byte) value;
    }
}
