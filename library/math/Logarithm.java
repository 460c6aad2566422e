package rimage.rt.math;

import rimage.rt.annotate.ForceInline;

/**
 * Computes {@code log} to 67 bits by table lookup. The argument is split into a power of two, a factor near 1 from a
 * table, and a remainder very near 1. The result is the sum of their logarithms, the last from a short series.
 */
final class Logarithm {
    static final double OF_TWO = 0x1.62e42fefa39efp-1;
    static final double OF_TWO_REST = 0x1.abc9e3b39803fp-56;

    /** The table has a row for each multiple of {@code 1 / STEPS} from 0.75 to 1.5. */
    private static final int STEPS = 128;
    private static final int FIRST = STEPS * 3 / 4;
    private static final long LEAST_BITS = Double.doubleToRawLongBits(0.75);
    /** Sums of multiples of this value are exact, up to the largest logarithm. */
    private static final double GRID = 0x1p-42;
    private static final double TWO_HIGH = onGrid(OF_TWO);
    private static final double TWO_LOW = OF_TWO - TWO_HIGH + OF_TWO_REST;
    /**
     * Each row has three values: a 26-bit approximation of the factor's reciprocal, then minus the logarithm of that
     * approximation, split into a multiple of {@link #GRID} and the rest.
     */
    private static final double[] ROWS = rows();

    private Logarithm() {}

    @ForceInline
    static boolean accepts(double number) {
        return number >= Double.MIN_NORMAL && number <= Double.MAX_VALUE;
    }

    @ForceInline
    static Wide of(double number) {
        long bits = Double.doubleToRawLongBits(number);
        long exponent = bits - LEAST_BITS >> 52;
        double near = Double.longBitsToDouble(bits - (exponent << 52));
        int row = 3 * ((int) (near * STEPS + 0.5) - FIRST);
        double top = Wide.top(near, 26);
        Wide rest = Wide.sum(top * ROWS[row] - 1, (near - top) * ROWS[row]);

        // The terms r and -r * r / 2 must not be rounded.
        double r = rest.high();
        double half = Wide.top(r, 26);
        double square = r * r;
        Wide linear = Wide.orderedSum(exponent * TWO_HIGH + ROWS[row + 1], r);
        Wide quadratic = Wide.orderedSum(linear.high(), -0.5 * half * half);
        double series = 1.0 / 3 - r * 0.25
                + square * (0.2 - r * (1.0 / 6) + square * (1.0 / 7 - r * 0.125 + square * (1.0 / 9)));
        double small = exponent * TWO_LOW + ROWS[row + 2] + rest.low() * (1 - r) - 0.5 * (r - half) * (r + half);
        return Wide.orderedSum(quadratic.high(), small + linear.low() + quadratic.low() + r * square * series);
    }

    private static double onGrid(double number) {
        return Math.rint(number / GRID) * GRID;
    }

    private static double[] rows() {
        double[] rows = new double[3 * (FIRST + 1)];
        for (int row = 0; row < rows.length; row += 3) {
            double reciprocal = Wide.top((double) STEPS / (FIRST + row / 3), 26);
            // The logarithm of 1 / x is twice the inverse hyperbolic tangent of (1 - x) / (1 + x).
            Wide ratio = Wide.of(1 - reciprocal).over(Wide.of(1 + reciprocal));
            Wide square = ratio.times(ratio);
            Wide series = Wide.of(0);
            for (int power = 33; power > 0; power -= 2) {
                series = series.times(square).plus(Wide.of(2).over(Wide.of(power)));
            }
            Wide logarithm = series.times(ratio);
            rows[row] = reciprocal;
            rows[row + 1] = onGrid(logarithm.high());
            rows[row + 2] = logarithm.high() - rows[row + 1] + logarithm.low();
        }
        return rows;
    }
}
