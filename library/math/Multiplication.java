package rimage.rt.math;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.math.BigInteger;

/**
 * Three-way Toom-Cook multiplication on one thread. The JDK's version would pull the fork-join pool into every program
 * that calls {@code printf}.
 */
final class Multiplication {
    private Multiplication() {}

    private static Target_BigInteger inside(BigInteger number) {
        return (Target_BigInteger) (Object) number;
    }

    /**
     * Treats the magnitude as a quadratic polynomial whose coefficients have {@code words} words each, and returns its
     * values at 0, 1, -1, -2 and infinity.
     */
    private static BigInteger[] evaluate(BigInteger number, int words) {
        BigInteger low = inside(number).getLower(words);
        BigInteger middle = inside(inside(number).getUpper(words)).getLower(words);
        BigInteger high = inside(number).getUpper(2 * words);
        BigInteger ends = low.add(high);
        BigInteger atMinusOne = ends.subtract(middle);
        return new BigInteger[] {low, ends.add(middle), atMinusOne, atMinusOne.add(high).shiftLeft(1).subtract(low),
                high};
    }

    private static BigInteger product(BigInteger a, BigInteger b) {
        int words = (Math.max(inside(a).mag.length, inside(b).mag.length) + 2) / 3;
        BigInteger[] values = evaluate(a, words);
        BigInteger[] factors = a == b ? values : evaluate(b, words);
        for (int i = 0; i < values.length; i++) {
            values[i] = values[i].multiply(factors[i]);
        }

        // Interpolate the product's coefficients from its five values, with Bodrato's sequence of operations.
        BigInteger cubic = inside(values[3].subtract(values[1])).exactDivideBy3();
        BigInteger linear = values[1].subtract(values[2]).shiftRight(1);
        BigInteger quadratic = values[2].subtract(values[0]);
        cubic = quadratic.subtract(cubic).shiftRight(1).add(values[4].shiftLeft(1));
        quadratic = quadratic.add(linear).subtract(values[4]);

        BigInteger sum = values[4];
        for (BigInteger coefficient : new BigInteger[] {cubic, quadratic, linear.subtract(cubic), values[0]}) {
            sum = sum.shiftLeft(words * Integer.SIZE).add(coefficient);
        }
        return a.signum() == b.signum() ? sum : sum.negate();
    }

    @TargetClass(BigInteger.class)
    static final class Target_BigInteger {
        @Alias
        int[] mag;

        @Alias
        native BigInteger getLower(int words);

        @Alias
        native BigInteger getUpper(int words);

        @Alias
        native BigInteger exactDivideBy3();

        @Substitute
        private static BigInteger multiplyToomCook3(BigInteger a, BigInteger b, boolean isParallel, int depth) {
            return product(a, b);
        }

        @Substitute
        private BigInteger squareToomCook3(boolean isParallel, int depth) {
            return product((BigInteger) (Object) this, (BigInteger) (Object) this);
        }
    }
}
