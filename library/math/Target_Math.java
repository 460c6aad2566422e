package rimage.rt.math;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.DontInline;

/**
 * Replaces the {@code Math} functions for which HotSpot on x86-64 does not use {@code StrictMath}. HotSpot's results
 * are almost always the nearest double, and so are these, while {@code StrictMath}'s often are not. {@code StrictMath}
 * still handles the extreme arguments.
 */
@TargetClass(Math.class)
final class Target_Math {
    @Substitute
    @DontInline
    public static double exp(double power) {
        return Math.abs(power) < Exponential.LIMIT ? Exponential.of(power, 0).high() : StrictMath.exp(power);
    }

    @Substitute
    @DontInline
    public static double log(double number) {
        return Logarithm.accepts(number) ? Logarithm.of(number).high() : StrictMath.log(number);
    }

    @Substitute
    @DontInline
    public static double log10(double number) {
        Wide ofE = new Wide(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
        return Logarithm.accepts(number) ? Logarithm.of(number).times(ofE).high() : StrictMath.log10(number);
    }

    @Substitute
    public static double pow(double base, double power) {
        return power == 2 ? base * base : otherPower(base, power);
    }

    @DontInline
    private static double otherPower(double base, double power) {
        if (Logarithm.accepts(Math.abs(base)) && (base > 0 || power == Math.rint(power))) {
            Wide logarithm = Logarithm.of(Math.abs(base));
            Wide product = Wide.product(logarithm.high(), power);
            if (Math.abs(product.high()) < Exponential.LIMIT) {
                double magnitude = Exponential.of(product.high(), product.low() + logarithm.low() * power).high();
                return base < 0 && power / 2 != Math.rint(power / 2) ? -magnitude : magnitude;
            }
        }
        return StrictMath.pow(base, power);
    }

    @Substitute
    @DontInline
    public static double sin(double angle) {
        double sine = Math.abs(angle) < Sine.LIMIT ? Sine.of(angle, 0).high() : 0;
        return Math.abs(sine) >= Sine.LEAST ? sine : StrictMath.sin(angle);
    }

    @Substitute
    @DontInline
    public static double cos(double angle) {
        double cosine = Math.abs(angle) < Sine.LIMIT ? Sine.of(angle, Sine.QUARTER_TURN).high() : 0;
        return Math.abs(cosine) >= Sine.LEAST ? cosine : StrictMath.cos(angle);
    }

    @Substitute
    @DontInline
    public static double tan(double angle) {
        if (Math.abs(angle) < Sine.LIMIT) {
            Wide sine = Sine.of(angle, 0);
            Wide cosine = Sine.of(angle, Sine.QUARTER_TURN);
            if (Math.abs(sine.high() * cosine.high()) >= Sine.LEAST) {
                return sine.over(cosine).high();
            }
        }
        return StrictMath.tan(angle);
    }

    @Substitute
    @DontInline
    public static double tanh(double x) {
        if (Math.abs(x) > 0x1p-27 && Math.abs(x) < 0.0625) {
            double s = x * x;
            double far = 62.0 / 2835
                    + s * (-1382.0 / 155_925 + s * (21_844.0 / 6_081_075 - s * (929_569.0 / 638_512_875)));
            return x + x * s * (-1.0 / 3 + s * (2.0 / 15 + s * (-17.0 / 315 + s * far)));
        }
        if (Math.abs(x) >= 0.0625 && Math.abs(x) < 22) {
            Wide grown = Exponential.of(2 * Math.abs(x), 0);
            return Math.copySign(grown.plus(Wide.of(-1)).over(grown.plus(Wide.of(1))).high(), x);
        }
        return StrictMath.tanh(x);
    }

    /**
     * Refines {@code StrictMath}'s root with one step of Newton's method, unless the cube could underflow or overflow.
     */
    @Substitute
    @DontInline
    public static double cbrt(double number) {
        double root = StrictMath.cbrt(number);
        if (Math.abs(number) > 0x1p-900 && Math.abs(number) < 0x1p1000) {
            Wide cube = Wide.product(root, root).times(Wide.of(root));
            return root - (cube.high() - number + cube.low()) / (3 * root * root);
        }
        return root;
    }
}
