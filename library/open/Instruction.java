package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.annotate.ForceInline;

/** The parts of an instruction, and access to code and registers. The translator has ensured that indices fit. */
final class Instruction {
    private Instruction() {}

    static long of(int opcode, int a, int b, int c) {
        return opcode | (long) a << 8 | (long) b << 24 | (long) c << 40;
    }

    @ForceInline
    static long a(long word) {
        return word >>> 8 & 0xffff;
    }

    @ForceInline
    static long b(long word) {
        return word >>> 24 & 0xffff;
    }

    @ForceInline
    static long c(long word) {
        return word >> 40;
    }

    @ForceInline
    static long get(long[] words, long index) {
        return UNSAFE.getLong(words, 16 + (index << 3));
    }

    @ForceInline
    static void set(long[] words, long index, long value) {
        UNSAFE.putLong(words, 16 + (index << 3), value);
    }

    @ForceInline
    static Object get(Object[] references, long index) {
        return UNSAFE.getReference(references, 12 + (index << 2));
    }

    @ForceInline
    static void set(Object[] references, long index, Object value) {
        UNSAFE.putReference(references, 12 + (index << 2), value);
    }
}
