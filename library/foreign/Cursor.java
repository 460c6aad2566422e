package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.Kinds;

/** Steps through the registers and stack slots that hold a C function's scalar arguments. */
final class Cursor {
    private long integers;
    private long integersEnd;
    private long floats;
    private long floatsEnd;
    private int floatSize = Long.BYTES;
    private long stack;
    /** Whether a named argument on the stack takes only its own size, as in Apple's ABI. */
    private boolean isPacked;
    /** Whether a {@code float} has been promoted to a {@code double}. */
    private boolean isVariadic;

    private Cursor() {}

    static Cursor of(long call) {
        Cursor cursor = ofArray(UNSAFE.getLong(call + Call.STACK));
        cursor.integers = call;
        cursor.integersEnd = call + Call.INTEGER_REGISTERS * Long.BYTES;
        cursor.floats = call + Call.FLOATS;
        cursor.floatsEnd = cursor.floats + Call.FLOAT_REGISTERS * Long.BYTES;
        cursor.isPacked = Native.IS_APPLE;
        return cursor;
    }

    /** Reads an array in which each value starts at a multiple of eight bytes. */
    static Cursor ofArray(long address) {
        Cursor cursor = new Cursor();
        cursor.stack = address;
        return cursor;
    }

    /** Reads a {@code va_list}. {@code list} is the value that a function receives for a parameter of that type. */
    static Cursor ofList(long list) {
        Cursor cursor = ofArray(list);
        if (Native.IS_X86) {
            long saved = UNSAFE.getLong(list + 16);
            cursor.integers = saved + UNSAFE.getInt(list);
            cursor.floats = saved + UNSAFE.getInt(list + 4);
            cursor.integersEnd = saved + Call.INTEGER_REGISTERS * Long.BYTES;
            cursor.floatsEnd = cursor.integersEnd + Call.FLOAT_REGISTERS * 16;
            cursor.stack = UNSAFE.getLong(list + 8);
        } else if (!Native.IS_APPLE) {
            cursor.stack = UNSAFE.getLong(list);
            cursor.integersEnd = UNSAFE.getLong(list + 8);
            cursor.floatsEnd = UNSAFE.getLong(list + 16);
            cursor.integers = cursor.integersEnd + UNSAFE.getInt(list + 24);
            cursor.floats = cursor.floatsEnd + UNSAFE.getInt(list + 28);
        }
        cursor.floatSize = 16;
        return cursor.variadic();
    }

    /** Moves on to the variadic arguments. The named arguments must all have been in registers. */
    Cursor variadic() {
        if (Native.IS_APPLE) {
            integers = integersEnd;
            floats = floatsEnd;
        }
        isPacked = false;
        isVariadic = true;
        return this;
    }

    private boolean hasRegister(char kind) {
        return Kinds.isFloat(kind) ? floats < floatsEnd : integers < integersEnd;
    }

    private int room(char kind) {
        return isPacked && !hasRegister(kind) ? Kinds.size(kind) : Long.BYTES;
    }

    private long advance(char kind) {
        if (hasRegister(kind)) {
            return Kinds.isFloat(kind) ? (floats += floatSize) - floatSize : (integers += Long.BYTES) - Long.BYTES;
        }
        int room = room(kind);
        stack = (stack + room - 1 & -room) + room;
        return stack - room;
    }

    long next(char kind) {
        if (isVariadic && kind == 'F') {
            return Float.floatToRawIntBits((float) UNSAFE.getDouble(advance(kind)));
        }
        return Kinds.read(advance(kind), kind);
    }

    void put(char kind, long bits) {
        int room = room(kind);
        Kinds.write(advance(kind), room, bits);
    }
}
