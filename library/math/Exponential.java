package rimage.rt.math;

import rimage.rt.annotate.ForceInline;

/**
 * Computes {@code exp} by table lookup. The argument is split into a multiple of {@code ln(2) / STEPS} and a small
 * remainder. The result is then a power of two, times a root of two from a table, times a short series in the
 * remainder.
 */
final class Exponential {
    /** Up to this magnitude of argument, the result is a normal number. */
    static final double LIMIT = 708;

    private static final int STEP_BITS = 7;
    private static final int STEPS = 1 << STEP_BITS;
    /**
     * The high part of one step, {@code ln(2) / STEPS}. It has so few bits that its multiples up to the limit are
     * exact.
     */
    private static final double STEP_HIGH = Wide.top(Logarithm.OF_TWO / STEPS, 35);
    private static final double STEP_LOW = (Logarithm.OF_TWO / STEPS - STEP_HIGH) + Logarithm.OF_TWO_REST / STEPS;
    /** For each step, the high and low parts of two to the power of {@code step / STEPS}. */
    private static final double[] ROOTS = roots();

    private Exponential() {}

    /** Returns {@code exp(high + low)}, where {@code low} is about as large as the last bit of {@code high}. */
    @ForceInline
    static Wide of(double high, double low) {
        double steps = Math.rint(high * (STEPS / Logarithm.OF_TWO));
        double r = high - steps * STEP_HIGH - (steps * STEP_LOW - low);
        double square = r * r;
        double series = r
                + square * (0.5 + r * (1.0 / 6) + square * (1.0 / 24 + r * (1.0 / 120) + square * (1.0 / 720)));
        int count = (int) steps;
        int row = 2 * (count & STEPS - 1);
        Wide unscaled = Wide.orderedSum(ROOTS[row], ROOTS[row + 1] + ROOTS[row] * series);
        double scale = Double.longBitsToDouble((long) ((count >> STEP_BITS) + Double.MAX_EXPONENT) << 52);
        return new Wide(unscaled.high() * scale, unscaled.low() * scale);
    }

    private static double[] roots() {
        Wide step = new Wide(Logarithm.OF_TWO / STEPS, Logarithm.OF_TWO_REST / STEPS);
        Wide factor = Wide.of(1);
        for (int term = 12; term > 0; term--) {
            factor = factor.times(step).over(Wide.of(term)).plus(Wide.of(1));
        }
        double[] roots = new double[2 * STEPS];
        Wide root = Wide.of(1);
        for (int row = 0; row < roots.length; row += 2, root = root.times(factor)) {
            roots[row] = root.high();
            roots[row + 1] = root.low();
        }
        return roots;
    }
}
