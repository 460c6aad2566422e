package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.annotate.ForceInline;

/** Loads and stores for the accessors of C's structs. Their sizes are constant, so each folds to one access. */
final class Scalars {
    private Scalars() {}

    @ForceInline
    static long load(long address, int size, boolean isSigned) {
        long bits = size == 8 ? UNSAFE.getLong(address) : size == 4 ? UNSAFE.getInt(address)
                : size == 2 ? UNSAFE.getShort(address) : UNSAFE.getByte(address);
        return isSigned ? bits : bits & -1L >>> Long.SIZE - Byte.SIZE * size;
    }

    @ForceInline
    static void store(long address, long bits, int size) {
        if (size == 8) {
            UNSAFE.putLong(address, bits);
        } else if (size == 4) {
            UNSAFE.putInt(address, (int) bits);
        } else if (size == 2) {
            UNSAFE.putShort(address, (short) bits);
        } else {
            UNSAFE.putByte(address, (byte) bits);
        }
    }

    @ForceInline
    static boolean isSet(long bits) {
        return bits != 0;
    }
}
