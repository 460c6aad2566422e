// What Math's specification fixes of its functions: special values, exact results and monotony.
import java.util.function.DoubleUnaryOperator;

public class Elementary {
    static final double[] SPECIAL = {0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static final double[] POWERS = {2, 3, -3, 0.5, 1e300, -1e300, 0x1p53 - 1, 0x1p53, 0x1p63, 0x1p-1074};

    /** How often the function falls, near the multiples of the step, where its tables change rows. */
    static int falls(DoubleUnaryOperator function, double step, int first, int last) {
        int count = 0;
        for (int multiple = first; multiple <= last; multiple++) {
            double x = multiple * step - 40 * Math.ulp(multiple * step);
            for (int i = 0; i < 80; i++) {
                if (function.applyAsDouble(x) > function.applyAsDouble(x = Math.nextUp(x))) count++;
            }
        }
        return count;
    }

    public static void main(String[] args) {
        for (double x : SPECIAL) {
            System.out.println(x + ": " + Math.log(x) + " " + Math.log10(x) + " " + Math.cbrt(x));
            if (Math.abs(x) != 1) {
                System.out.println(Math.exp(x) + " " + Math.sin(x) + " " + Math.cos(x) + " " + Math.tan(x) + " " + Math.tanh(x));
            }
            for (double y : SPECIAL) System.out.print(Math.pow(x, y) + " " + Math.pow(-2, y) + " ");
            for (double y : POWERS) System.out.print(Math.pow(x, y) + " ");
            System.out.println();
        }
        for (double y : POWERS) System.out.print(Math.pow(-4, y) + " " + Math.pow(0.25, y) + " ");
        for (int y : new int[] {-1075, -1074, -1022, -1021, 1021, 1023, 1024}) System.out.print(Math.pow(-2, y) + " ");
        System.out.println(Math.exp(710) + " " + Math.exp(-745) + " " + Math.tanh(-22) + " " + Math.sin(Math.PI));

        int inexact = 0;
        for (long base = -60; base <= 60; base++) {
            long exact = base;
            for (int power = 1; Math.abs(exact) < 1L << 53 && power < 60; power++, exact *= base) {
                if (Math.pow(base, power) != exact) inexact++;
            }
            if (Math.cbrt(base * base * base) != base || Math.pow(base * base, 0.5) != Math.abs(base)) inexact++;
        }
        double ten = 1;
        for (int power = 0; power <= 22; power++, ten *= 10) {
            if (Math.log10(ten) != power || Math.pow(10, power) != ten) inexact++;
        }
        System.out.println("inexact " + inexact);
        System.out.println("falls " + falls(Math::exp, Math.log(2) / 256, -130, 130) + " " + falls(Math::log, 1.0 / 256, 190, 400)
                + " " + falls(Math::sin, Math.PI / 64, -31, 31) + " " + falls(Math::cos, Math.PI / 64, -63, -1)
                + " " + falls(Math::tan, Math.PI / 64, -31, 31) + " " + falls(Math::tanh, 0.0625, -3, 3));
    }
}
