package rimage.rt.math;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.math.BigInteger;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/**
 * Replaces the {@code BigInteger} arithmetic that HotSpot has intrinsics for with calls of the Rust runtime. The JDK
 * checks the lengths before it calls these methods.
 */
final class Numbers {
    /** The most words that the Rust runtime accepts in the shorter factor. The JDK passes no longer modulus. */
    private static final int MAX_WORDS = 512;

    private Numbers() {}

    @Kernel("rt_multiply")
    static native void multiply(int[] shorter, int shorterLength, int[] longer, int longerLength, int[] product);

    @Kernel("rt_montgomery")
    static native void montgomery(int[] a, int[] b, int[] modulus, int length, long inverse, int[] product);

    @TargetClass(BigInteger.class)
    static final class Target_BigInteger {
        @Original("implMultiplyToLen")
        private static native int[] multiplyInJava(int[] a, int aLength, int[] b, int bLength, int[] product);

        @Substitute
        @RunTimeOnly
        private static int[] implMultiplyToLen(int[] a, int aLength, int[] b, int bLength, int[] product) {
            int shorter = Math.min(aLength, bLength);
            if (shorter < 2 || shorter > MAX_WORDS || product == a || product == b) {
                return multiplyInJava(a, aLength, b, bLength, product);
            }
            multiply(aLength <= bLength ? a : b, shorter, aLength <= bLength ? b : a, Math.max(aLength, bLength),
                    product);
            return product;
        }

        @Substitute
        @RunTimeOnly
        private static int[] implSquareToLen(int[] number, int length, int[] product, int productLength) {
            return implMultiplyToLen(number, length, number, length, product);
        }

        @Substitute
        @RunTimeOnly
        private static int[] implMontgomeryMultiply(int[] a, int[] b, int[] modulus, int length, long inverse,
                int[] product) {
            montgomery(a, b, modulus, length, inverse, product);
            return product;
        }

        @Substitute
        @RunTimeOnly
        private static int[] implMontgomerySquare(int[] number, int[] modulus, int length, long inverse,
                int[] product) {
            return implMontgomeryMultiply(number, number, modulus, length, inverse, product);
        }
    }
}
