// Loops that are unrolled or work on vectors: every short length, overlapping ranges, and failures in mid-loop.
// java: -XX:-OmitStackTraceInFastThrow
// stress: 2000
import java.util.Arrays;
import java.util.Random;

public class CountedLoops {
    static final Random RANDOM = new Random(1);
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34, 35, 63, 64, 65, 66, 100};

    /** Works on a range of {@code a} and one of {@code b}, which may be the same array. */
    interface Kernel<T> {
        long run(T a, T b, int start, int shift, int end);
    }

    static long add(int[] a, int[] b, int start, int shift, int end) {
        for (int i = start; i < end; i++) a[i] = a[i] * 3 + (b[i + shift] >> 3) - (b[i + shift] >>> end) + i;
        return 0;
    }

    static long descend(int[] a, int[] b, int start, int shift, int end) {
        for (int i = end - 1; i >= start; i--) a[i] = Math.max(a[i], b[i + shift] + i) ^ -a[i] << 2;
        return 0;
    }

    static long storeFirst(int[] a, int[] b, int start, int shift, int end) {
        int sum = 7;
        for (int i = start; i <= end; i++) {
            a[i] = shift;
            sum += b[i + shift];
        }
        return sum;
    }

    static long gather(int[] a, int[] b, int start, int shift, int end) {
        int least = 5, bits = shift, all = -1, product = 1;
        for (int i = start; i < end; i++) {
            least = Math.min(least, a[i]);
            bits ^= b[i + shift];
            all &= a[i] | i;
        }
        for (int i = start; i < end; i++) product = product * 31 + a[i];
        return least + 3L * bits + 5L * all + product;
    }

    static long twoCounters(int[] a, int[] b, int start, int shift, int end) {
        int to = start + shift;
        for (int from = start; end > from; ) a[to++] = b[from++];
        return to;
    }

    static long strides(int[] a, int[] b, int start, int shift, int end) {
        for (int i = start; i < end; i += 3) a[i] += b[end - i + shift];
        for (int i = start; 2 * i + 1 < end; i++) a[2 * i] -= b[2 * i + shift];
        for (int i = end - 1; i > start; i -= 2) a[i] = a[i - 1] + b[i + shift];
        return 0;
    }

    static long prefixes(int[] a, int[] b, int start, int shift, int end) {
        for (int i = start + 1; i < end; i++) a[i] += a[i - 1];
        int sum = 0;
        for (int i = start; i < end; i++) b[i + shift] = sum += a[i];
        return sum;
    }

    static long leaves(int[] a, int[] b, int start, int shift, int end) {
        int i = start;
        try {
            for (; i < end; i++) {
                if (a[i] % 29 == 0) break;
                b[i + shift] = 1000 / (a[i] & 63);
            }
        } catch (ArithmeticException | ArrayIndexOutOfBoundsException failure) {
            return -i;
        }
        return i;
    }

    static long goesOn(int[] a, int[] b, int start, int shift, int end) {
        long misses = 0;
        for (int i = start; i < end; i++) {
            try {
                a[i] = b[i + shift] + 1;
            } catch (ArrayIndexOutOfBoundsException failure) {
                misses += i;
            }
        }
        return misses;
    }

    static long wraps(int[] a, int[] b, int start, int shift, int end) {
        int base = Integer.MAX_VALUE - end;
        for (int i = base + start; i <= Integer.MAX_VALUE + Math.min(shift, 0); i++) a[i - base] = b[i - base] + i;
        return 0;
    }

    static long bytes(byte[] a, byte[] b, int start, int shift, int end) {
        for (int i = start; i < end; i++) a[i] = (byte) (a[i] + (byte) (b[i + shift] ^ end) - i);
        for (int i = start; i < end; i++) a[i] = (byte) (a[i] >> 1 | b[i] << 9);
        return 0;
    }

    static long chars(char[] a, char[] b, int start, int shift, int end) {
        for (int i = end - 1; i >= start; i--) a[i] = (char) (a[i] * 77 - b[i + shift] + i);
        for (int i = start; i < end; i++) a[i] = (char) Math.max((byte) a[i], b[i]);
        for (int i = start; i < end; i++) b[i] = (char) (byte) a[i];
        return 0;
    }

    static long longs(long[] a, long[] b, int start, int shift, int end) {
        long sum = end, most = shift;
        for (int i = start; i < end; i++) {
            a[i] = a[i] * b[i + shift] + (a[i] >> 7) - (a[i] >>> shift);
            sum += a[i];
            most = Math.max(most, a[i]);
        }
        return sum ^ most;
    }

    static long floats(float[] a, float[] b, int start, int shift, int end) {
        for (int i = start; i < end; i++) a[i] = Math.min(-a[i] / b[i + shift], Math.abs(b[i + shift]) * shift);
        float sum = 0;
        for (int i = start; i < end; i++) sum += a[i];
        return Float.floatToIntBits(sum);
    }

    static long doubles(double[] a, double[] b, int start, int shift, int end) {
        for (int i = start; i < end; i++) a[i] = Math.max(Math.sqrt(a[i]), b[i + shift] - 0.25 * shift);
        return 0;
    }

    static double real() {
        double[] special = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY};
        return RANDOM.nextInt(8) == 0 ? special[RANDOM.nextInt(4)] : RANDOM.nextDouble() - 0.2;
    }

    static Object filled(Object empty, int length) {
        Object array = java.lang.reflect.Array.newInstance(empty.getClass().getComponentType(), length);
        for (int i = 0; i < length; i++) {
            switch (array) {
                case int[] ints -> ints[i] = RANDOM.nextInt();
                case long[] longs -> longs[i] = RANDOM.nextLong();
                case byte[] bytes -> bytes[i] = (byte) RANDOM.nextInt();
                case char[] chars -> chars[i] = (char) RANDOM.nextInt();
                case float[] floats -> floats[i] = (float) real();
                default -> ((double[]) array)[i] = real();
            }
        }
        return array;
    }

    @SuppressWarnings("unchecked")
    static <T> void check(String name, T empty, Kernel<T> kernel) {
        long sum = 0;
        for (int length : LENGTHS) {
            for (int trial = 0; trial < 40; trial++) {
                T a = (T) filled(empty, length), b = trial % 2 == 0 ? a : (T) filled(empty, length + trial % 3);
                int shift = trial < 10 ? 0 : RANDOM.nextInt(37) / (1 + trial % 4) - 18 / (1 + trial % 4);
                int start = Math.max(-shift, 0) + RANDOM.nextInt(4) - (trial % 7 == 0 ? 1 : 0);
                int end = length - Math.max(shift, 0) - RANDOM.nextInt(3) + (trial % 5 == 0 ? 2 : 0);
                try {
                    sum = sum * 31 + kernel.run(a, b, start, shift, end);
                } catch (ArrayIndexOutOfBoundsException failure) {
                    sum = sum * 31 + failure.getMessage().hashCode();
                }
                sum = sum * 31 + Arrays.deepHashCode(new Object[] {a, b});
            }
        }
        System.out.println(name + " " + sum);
    }

    static int boxesAndLocks(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            Integer boxed = i * 100;
            long[] pair = {boxed, sum};
            Object lock = new Object();
            synchronized (lock) {
                sum += (int) (pair[0] - pair[1] / 2) + (boxed == Integer.valueOf(100) ? 1 : 0);
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        check("add", new int[0], CountedLoops::add);
        check("descend", new int[0], CountedLoops::descend);
        check("storeFirst", new int[0], CountedLoops::storeFirst);
        check("gather", new int[0], CountedLoops::gather);
        check("twoCounters", new int[0], CountedLoops::twoCounters);
        check("strides", new int[0], CountedLoops::strides);
        check("prefixes", new int[0], CountedLoops::prefixes);
        check("leaves", new int[0], CountedLoops::leaves);
        check("goesOn", new int[0], CountedLoops::goesOn);
        check("wraps", new int[0], CountedLoops::wraps);
        check("bytes", new byte[0], CountedLoops::bytes);
        check("chars", new char[0], CountedLoops::chars);
        check("longs", new long[0], CountedLoops::longs);
        check("floats", new float[0], CountedLoops::floats);
        check("doubles", new double[0], CountedLoops::doubles);
        System.out.println(boxesAndLocks(50));
    }
}
