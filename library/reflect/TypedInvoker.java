package rimage.rt.reflect;

/**
 * An invoker that can do without boxes. The compiler writes a subclass for each list of primitive and reference types,
 * with an abstract method {@code call} of those types, and beneath it a class for each method.
 */
public abstract class TypedInvoker extends Invoker {
    /** The most arguments that {@link #step} can name. */
    public static final int MAX_OPERANDS = Long.BYTES;

    protected TypedInvoker() {}

    /** Calls the method on a frame of {@code rimage.rt.invoke.Step}. Each byte of {@code operands} names a slot. */
    public abstract void step(Object[] references, long[] numbers, long operands, int result) throws Throwable;
}
