package rimage.rt.invoke;

import java.lang.foreign.MemorySegment;

/**
 * What a handle does if it only passes its arguments to one C function, in registers. A call site whose types allow
 * that calls it directly, and needs no frame.
 */
public abstract class RegisterCall {
    protected RegisterCall() {}

    /** Checks that an argument is native memory, and returns its address. */
    protected abstract long address(MemorySegment segment);

    /**
     * Takes the integers and pointers in order, then the bits of the floating-point numbers, and then the pointers'
     * segments again, which stay open meanwhile. What is not used is zero or null. Returns the bits of the result.
     */
    protected abstract long call(long a, long b, long c, long d, long e, long f, long s, long t, long u, long v,
            MemorySegment first, MemorySegment second, MemorySegment third);

    /** Wraps a result that is a pointer. */
    protected abstract MemorySegment segment(long address);
}
