package rimage.rt.math;

import rimage.rt.annotate.ForceInline;

/**
 * A double-double number: the unrounded sum of two doubles, the second at most half an ulp of the first. That gives
 * about 104 bits of precision.
 */
record Wide(double high, double low) {
    /** Adds two doubles exactly (Knuth's TwoSum). */
    @ForceInline
    static Wide sum(double a, double b) {
        double sum = a + b;
        double ofB = sum - a;
        return new Wide(sum, (a - (sum - ofB)) + (b - ofB));
    }

    /** Adds two doubles, exactly if the first has the greater magnitude or is zero (Dekker's FastTwoSum). */
    @ForceInline
    static Wide orderedSum(double larger, double smaller) {
        double sum = larger + smaller;
        return new Wide(sum, smaller - (sum - larger));
    }

    /** Multiplies two doubles by splitting each into halves, since not every CPU has a fused multiply-add. */
    @ForceInline
    static Wide product(double a, double b) {
        double product = a * b;
        double topA = top(a, 26);
        double topB = top(b, 26);
        double restA = a - topA;
        double restB = b - topB;
        return new Wide(product, topA * topB - product + topA * restB + restA * topB + restA * restB);
    }

    /** Truncates the number to {@code bits} significant bits. */
    @ForceInline
    static double top(double number, int bits) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(number) & -1L << 53 - bits);
    }

    static Wide of(double number) {
        return new Wide(number, 0);
    }

    @ForceInline
    Wide plus(Wide other) {
        Wide sum = sum(high, other.high);
        return orderedSum(sum.high, sum.low + low + other.low);
    }

    @ForceInline
    Wide times(Wide other) {
        Wide product = product(high, other.high);
        return orderedSum(product.high, product.low + (high * other.low + low * other.high));
    }

    @ForceInline
    Wide over(Wide divisor) {
        double quotient = high / divisor.high;
        Wide back = product(quotient, divisor.high);
        return orderedSum(quotient, (high - back.high - back.low + low - quotient * divisor.low) / divisor.high);
    }
}
