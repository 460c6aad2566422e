package rimage.rt.math;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.RunTimeOnly;

/** Counts a number's decimal digits without a loop, whose exit a processor would often mispredict. */
final class Digits {
    /** The negated powers of ten, since every {@code long} has a negative counterpart. The first makes 0 one digit. */
    private static final long[] LIMITS = new long[19];

    static {
        for (int i = 1; i < LIMITS.length; i++) {
            LIMITS[i] = i == 1 ? -10 : LIMITS[i - 1] * 10;
        }
    }

    private Digits() {}

    @TargetClass(className = "jdk.internal.util.DecimalDigits")
    static final class Target_DecimalDigits {
        @Substitute
        @RunTimeOnly
        static int stringSize(int number) {
            return stringSize((long) number);
        }

        /** 1233 / 4096 is close to the decimal logarithm of 2, so the estimate is exact or one too small. */
        @Substitute
        @RunTimeOnly
        static int stringSize(long number) {
            long magnitude = Math.abs(number);
            int estimate = Math.min((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233 >>> 12, LIMITS.length - 1);
            return estimate + (-magnitude <= LIMITS[estimate] ? 1 : 0) + (int) (number >>> Long.SIZE - 1);
        }
    }
}
