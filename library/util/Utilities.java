package rimage.rt.util;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.BufferedWriter;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import rimage.rt.Imports;
import rimage.rt.annotate.BuildTimeOnly;
import rimage.rt.lang.Target_Class;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.TypeTests;
import rimage.rt.reflect.RunTimeMirror;

/**
 * Substitutions in {@code java.util} and its helpers. Each keeps a common operation from pulling in a large part of the
 * JDK.
 */
final class Utilities {
    private Utilities() {}

    @TargetClass(className = "jdk.internal.util.Preconditions")
    static final class Target_Preconditions {
        /** Produces the same messages without {@code String.format}. The JDK asks only for these three kinds. */
        @Substitute
        private static String outOfBoundsMessage(String kind, List<? extends Number> args) {
            long first = args.get(0).longValue();
            long second = args.get(1).longValue();
            if (kind.equals("checkIndex")) {
                return "Index " + first + " out of bounds for length " + second;
            }
            String start = kind.equals("checkFromIndexSize") ? first + " + " : "";
            return "Range [" + first + ", " + start + second + ") out of bounds for length " + args.get(2).longValue();
        }
    }

    @TargetClass(Character.class)
    static final class Target_Character {
        @Substitute
        static char reverseBytes(char value) {
            return (char) (Integer.reverseBytes(value) >>> Character.SIZE);
        }

        /** Case mapping calls this method, and the original's error message would pull in {@code Formatter}. */
        @Substitute
        static char[] toChars(int codePoint) {
            if (!Character.isValidCodePoint(codePoint)) {
                char[] digits = Integer.toHexString(codePoint).toCharArray();
                for (int i = 0; i < digits.length; i++) {
                    digits[i] = digits[i] >= 'a' ? (char) (digits[i] - 'a' + 'A') : digits[i];
                }
                throw new IllegalArgumentException("Not a valid Unicode code point: 0x".concat(new String(digits)));
            }
            return Character.isBmpCodePoint(codePoint) ? new char[] {(char) codePoint}
                    : new char[] {Character.highSurrogate(codePoint), Character.lowSurrogate(codePoint)};
        }
    }

    @TargetClass(Short.class)
    static final class Target_Short {
        @Substitute
        static short reverseBytes(short value) {
            return (short) (Integer.reverseBytes(value) >> Short.SIZE);
        }
    }

    @TargetClass(Double.class)
    static final class Target_Double {
        private static final int FRACTION_BITS = 52;

        /**
         * Every {@code String.format} can reach this method, and the original trims zeros with a regular expression.
         */
        @Substitute
        static String toHexString(double value) {
            if (!Double.isFinite(value)) {
                return Double.toString(value);
            }
            long bits = Double.doubleToRawLongBits(value);
            // Setting the bit above the fraction preserves the fraction's leading zeros.
            String digits = Long.toHexString(bits & (1L << FRACTION_BITS) - 1 | 1L << FRACTION_BITS);
            int end = digits.length();
            while (end > 2 && digits.charAt(end - 1) == '0') {
                end--;
            }
            int exponent = Math.getExponent(value);
            return (bits < 0 ? "-0x" : "0x") + (exponent < Double.MIN_EXPONENT ? "0." : "1.") + digits.substring(1, end)
                    + "p" + (value == 0 ? 0 : Math.max(exponent, Double.MIN_EXPONENT));
        }
    }

    @TargetClass(className = "jdk.internal.util.ArraysSupport")
    static final class Target_ArraysSupport {
        /**
         * Returns the index of the first element that differs, or -1, which means that no elements are left unchecked.
         */
        @Substitute
        static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Size) {
            return (int) (Imports.mismatch(a, aOffset, b, bOffset, (long) length << log2Size) >> log2Size);
        }
    }

    /** Uses a flag that the builder computes. The original parses the class's generic signature. */
    static Class<?> selfComparableClass(Object key) {
        if (OpenWorld.isOn() && key instanceof Comparable<?> && TypeTests.isDefined(key.getClass())) {
            return RunTimeMirror.view(key.getClass()).isSelfComparable() ? key.getClass() : null;
        }
        return key != null && Target_Class.of(key.getClass()).selfComparable ? key.getClass() : null;
    }

    @TargetClass(HashMap.class)
    static final class Target_HashMap {
        @Substitute
        static Class<?> comparableClassFor(Object key) {
            return selfComparableClass(key);
        }
    }

    @TargetClass(ConcurrentHashMap.class)
    static final class Target_ConcurrentHashMap {
        @Alias
        private static int NCPU;

        /**
         * Uses a fixed CPU count, since the boot needs this class. The count only bounds how many threads share a
         * resize or the size counter.
         */
        @Substitute
        private static void runtimeSetup() {
            NCPU = 32;
        }

        @Substitute
        static Class<?> comparableClassFor(Object key) {
            return selfComparableClass(key);
        }
    }

    @TargetClass(BufferedWriter.class)
    static final class Target_BufferedWriter {
        /**
         * Starts small, since the buffer grows on demand. Full-sized buffers in the standard streams would add 32 KB to
         * every image.
         */
        @Substitute
        @BuildTimeOnly
        private static int initialBufferSize() {
            return 128;
        }
    }
}
