package rimage.rt.math;

import rimage.rt.annotate.ForceInline;

/**
 * Computes {@code sin} by table lookup. The angle is split into the nearest of 64 points on the circle and a small
 * remainder. The angle addition formula then combines the point's sine and cosine with two short series in the
 * remainder.
 */
final class Sine {
    static final int QUARTER_TURN = 16;
    /** Up to this magnitude of angle, the multiples of {@code STEP_HIGH} and {@code STEP_MIDDLE} are exact. */
    static final double LIMIT = 0x1p19;
    /** A result smaller than this needs more digits of pi than the step's three parts hold. */
    static final double LEAST = 0x1p-20;

    private static final int POINTS = 4 * QUARTER_TURN;
    private static final double STEP = 2 * Math.PI / POINTS;
    private static final double STEP_REST = 2 * 0x1.1a62633145c07p-53 / POINTS;
    private static final double STEP_HIGH = Wide.top(STEP, 30);
    private static final double STEP_MIDDLE = STEP - STEP_HIGH;
    /** The high and low parts of each point's sine. */
    private static final double[] SINES = sines();

    private Sine() {}

    /** Returns the sine of the angle plus {@code shift} steps. A shift of a quarter turn gives the cosine. */
    @ForceInline
    static Wide of(double angle, int shift) {
        double steps = Math.rint(angle * (1 / STEP));
        Wide tail = Wide.product(steps, STEP_REST);
        Wide rest = Wide.sum(angle - steps * STEP_HIGH - steps * STEP_MIDDLE, -tail.high());
        int point = (int) steps + shift;
        int ofSine = 2 * (point & POINTS - 1);
        int ofCosine = 2 * (point + QUARTER_TURN & POINTS - 1);
        double sine = SINES[ofSine];
        double cosine = SINES[ofCosine];

        double r = rest.high();
        double s = r * r;
        double odd = r * s * (-1.0 / 6 + s * (1.0 / 120) + s * s * (-1.0 / 5040 + s * (1.0 / 362_880)));
        double even = s * (-0.5 + s * (1.0 / 24) + s * s * (-1.0 / 720 + s * (1.0 / 40_320)));
        Wide rotation = Wide.product(cosine, r);
        Wide main = Wide.orderedSum(sine, rotation.high());
        double small = SINES[ofSine + 1] + SINES[ofCosine + 1] * r + (rest.low() - tail.low()) * (cosine - sine * r);
        return Wide.orderedSum(main.high(), small + rotation.low() + main.low() + cosine * odd + sine * even);
    }

    private static double[] sines() {
        double[] sines = new double[2 * POINTS];
        for (int point = 1; point <= QUARTER_TURN; point++) {
            Wide angle = new Wide(STEP, STEP_REST).times(Wide.of(point));
            Wide square = angle.times(angle);
            Wide series = Wide.of(1);
            for (int power = 32; power > 0; power -= 2) {
                series = series.times(square).over(Wide.of(-power * (power + 1))).plus(Wide.of(1));
            }
            Wide sine = series.times(angle);
            for (int at : new int[] {2 * point, POINTS - 2 * point}) {
                sines[at] = sine.high();
                sines[at + 1] = sine.low();
                sines[at + POINTS] = -sine.high();
                sines[at + POINTS + 1] = -sine.low();
            }
        }
        return sines;
    }
}
