package rimage.rt.invoke;

import rimage.rt.annotate.Stable;
import rimage.rt.annotate.Unfolded;

/**
 * One action of a {@link Plan}. It works on a frame of two arrays: a slot's value is in one of them, and a primitive is
 * held as {@link rimage.rt.Kinds} describes.
 */
public abstract class Step {
    /** Ends a list of steps. Null would not fold. */
    static final Step END = new Steps.Move(0, 0);

    @Stable
    Step next;

    protected Step() {}

    protected abstract void run(Object[] references, long[] numbers) throws Throwable;

    /**
     * Returns what can stand for a plan that ends with this step and has only loaded these constants before, or null.
     */
    protected RegisterCall asRegisterCall(Object[] constants, int parameterCount, int result) {
        return null;
    }

    @Unfolded
    final void runAll(Object[] references, long[] numbers) throws Throwable {
        run(references, numbers);
        if (next != END) {
            next.runAll(references, numbers);
        }
    }
}
