// Loops on vectors with several widths, branches and sums, and loops that have a second version.
// java: -XX:-OmitStackTraceInFastThrow
// older-cpu: Nehalem max
// stress: 2000
import java.util.Arrays;
import java.util.Random;

public class MixedLoops {
    static final Random RANDOM = new Random(3);
    static final int[] LENGTHS = {0, 1, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 130, 257, 600};
    static final long[] EDGES = {0, -1, 1, 127, -128, 255, 32767, -32768, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REALS = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 3e9, -3e9, 1e-320, 0.5};

    static final class Data {
        final byte[] b, b2;
        final boolean[] z;
        final short[] s;
        final char[] c;
        final int[] i, i2;
        final long[] l;
        final float[] f;
        final double[] d;

        Data(int n) {
            b = new byte[n]; b2 = new byte[n]; z = new boolean[n]; s = new short[n]; c = new char[n];
            i = new int[n]; i2 = new int[n]; l = new long[n]; f = new float[n]; d = new double[n];
            for (int k = 0; k < n; k++) {
                b[k] = (byte) whole(); b2[k] = (byte) whole(); z[k] = whole() > 0; s[k] = (short) whole(); c[k] = (char) whole();
                i[k] = (int) whole(); i2[k] = (int) whole(); l[k] = whole(); f[k] = (float) real(); d[k] = real();
            }
        }

        int hash() {
            return Arrays.deepHashCode(new Object[] {b, b2, z, s, c, i, i2, l, f, d});
        }
    }

    interface Kernel {
        long run(Data x, int from, int to, int k);
    }

    static long whole() {
        return RANDOM.nextInt(4) == 0 ? EDGES[RANDOM.nextInt(EDGES.length)] : RANDOM.nextLong() >> RANDOM.nextInt(64);
    }

    static double real() {
        return RANDOM.nextInt(6) == 0 ? REALS[RANDOM.nextInt(REALS.length)] : (RANDOM.nextDouble() - 0.4) * 1000;
    }

    static long widens(Data x, int from, int to, int k) {
        for (int i = from; i < to; i++) x.i[i] = x.s[i] * k + x.b[i];
        for (int i = from; i < to; i++) x.i2[i] += x.c[i] - (x.b[i] & 0xff);
        for (int i = from; i < to; i++) x.l[i] ^= (long) x.i[i] * x.i2[i];
        for (int i = to - 1; i >= from; i--) x.l[i] += x.b[i] + (long) x.c[i] + i;
        for (int i = from; i < to; i++) x.c[i] = (char) (x.b[i] & 0xff);
        for (int i = from; i < to; i++) x.s[i] = x.b2[i];
        return 0;
    }

    static long narrows(Data x, int from, int to, int k) {
        for (int i = from; i < to; i++) x.b[i] = (byte) (x.i[i] >>> k);
        for (int i = from; i < to; i++) x.s[i] = (short) (x.l[i] >> k);
        for (int i = from; i < to; i++) x.b2[i] = (byte) (x.c[i] + x.b2[i]);
        for (int i = from; i < to; i++) x.i[i] = (int) (x.l[i] >>> 7) + (byte) x.i2[i] + (short) x.i[i] + (char) x.i2[i];
        for (int i = to - 1; i >= from; i--) x.c[i] = (char) (x.b[i] * x.b2[i] >> 2);
        return 0;
    }

    static long converts(Data x, int from, int to, int k) {
        for (int i = from; i < to; i++) x.i2[i] = (int) (x.f[i] * k);
        for (int i = from; i < to; i++) x.d[i] += x.f[i] + (double) x.i[i];
        for (int i = from; i < to; i++) x.f[i] = (float) x.d[i] - x.s[i] / 3f;
        for (int i = from; i < to; i++) x.i[i] = (int) x.d[i];
        for (int i = from; i < to; i++) x.l[i] = (long) x.f[i];
        for (int i = from; i < to; i++) x.s[i] = (short) (x.f[i] * 0.5f);
        return 0;
    }

    static long fuses(Data x, int from, int to, int k) {
        for (int i = from; i < to; i++) x.d[i] = Math.fma(x.d[i], 1.0 / 3, x.d[i] / -3);
        for (int i = from; i < to; i++) x.f[i] = Math.fma(x.f[i], x.f[i], -(x.f[i] * x.f[i]));
        double value = k;
        for (int i = from; i < to; i++) value = Math.fma(value, 0.1, x.s[i]);
        return Double.doubleToLongBits(value);
    }

    static long selects(Data x, int from, int to, int k) {
        for (int i = from; i < to; i++) x.i[i] = x.i[i] > k ? x.i2[i] : -x.i[i];
        for (int i = from; i < to; i++) x.z[i] = x.i[i] <= x.i2[i];
        for (int i = from; i < to; i++) {
            int v = x.s[i] + x.b[i];
            x.b2[i] = (byte) (v < 0 ? 0 : v > 255 ? 255 : v);
        }
        for (int i = from; i < to; i++) {
            long v = x.l[i];
            x.l[i] = v >= k ? v - k : v != -1 ? Math.abs(v) : 5;
        }
        for (int i = from; i < to; i++) {
            float v = x.f[i];
            x.f[i] = v >= 0 ? v : !(v < -100) ? 1 : -v;
        }
        for (int i = from; i < to; i++) {
            double v = x.d[i];
            int w = x.i2[i];
            x.i2[i] = v <= k ? w : v != v ? 7 : ~w;
        }
        for (int i = from; i < to; i++) {
            double v = x.d[i];
            x.d[i] = x.z[i] ? v : v * 2;
        }
        return 0;
    }

    static long sums(Data x, int from, int to, int k) {
        int dot = k, bytes = 0, count = 0, least = Integer.MAX_VALUE, most = k, distance = 0, some = 0;
        long wide = k, mostLong = Long.MIN_VALUE, squares = 0;
        for (int i = from; i < to; i++) dot += x.i[i] * x.i2[i];
        for (int i = from; i < to; i++) bytes += x.b[i] & 0xff;
        for (int i = from; i < to; i++) if (x.c[i] > 300) count++;
        for (int i = from; i < to; i++) {
            int v = x.i[i];
            if (v < least) least = v;
            if (v > most) most = v;
        }
        for (int i = from; i < to; i++) distance += Math.abs(x.b[i] - x.b2[i]);
        for (int i = from; i < to; i++) {
            int v = x.s[i];
            if (v > k) some -= v;
        }
        for (int i = to - 1; i >= from; i--) wide += x.i[i];
        for (int i = from; i < to; i++) mostLong = Math.max(mostLong, x.l[i] ^ i);
        for (int i = from; i < to; i++) squares -= (long) x.s[i] * x.s[i];
        return Arrays.hashCode(new long[] {dot, bytes, count, least, most, distance, some, wide, mostLong, squares});
    }

    /** Each of these only looks like a sum. */
    static long depends(Data x, int from, int to, int k) {
        int flipped = k, mixed = k, running = 0, best = 0, at = -1, reset = 0;
        for (int i = from; i < to; i++) flipped = x.i[i] - flipped;
        for (int i = from; i < to; i++) mixed = mixed + x.i[i] ^ x.i2[i];
        for (int i = from; i < to; i++) x.i2[i] = running += x.s[i];
        for (int i = from; i < to; i++) {
            int v = x.i[i];
            if (v > best) { best = v; at = i; }
        }
        for (int i = from; i < to; i++) reset = x.b[i] < 0 ? 0 : reset + 1;
        for (int i = from; i < to; i++) running += running + x.b[i];
        return Arrays.hashCode(new int[] {flipped, mixed, running, best, at, reset});
    }

    static long overlaps(Data x, int from, int to, int k) {
        int[] same = k % 2 == 0 ? x.i : x.i2;
        for (int i = from; i < to - k; i++) same[i + k] = x.i[i] + x.b[i];
        for (int i = to - 1; i >= from + k; i--) x.b[i - k] = (byte) (x.b[i] + x.i[i]);
        for (int i = from; i < to - k; i++) x.l[i + k] += x.l[i] * 3;
        for (int i = from; i < to - 2 * k; i++) x.b2[i + 2 * k] += x.b2[i];
        return 0;
    }

    static long countsInLongs(Data x, int from, int to, int k) {
        long sum = 0;
        for (long i = from; i < to; i++) sum += x.i[(int) i];
        for (long i = Long.MAX_VALUE - to; i < Long.MAX_VALUE - k; i++) sum ^= i * 3;
        for (long i = Long.MIN_VALUE + to; i > Long.MIN_VALUE + k; i -= 1) sum += i >> 5;
        for (int i = 0, wraps = Integer.MAX_VALUE - k; i < to; i++, wraps++) sum += (long) wraps * 4;
        for (int i = from; i < to; i++) {
            if (i * 8L + k >= 1000 || i + Integer.MAX_VALUE - 40 < 0) break;
            sum += x.l[i];
        }
        return sum;
    }

    static long unswitches(Data x, int from, int to, int k) {
        Object kind = k % 3 == 0 ? "text" : k % 3 == 1 ? (Object) k : null;
        long sum = 0;
        for (int i = from; i < to; i++) {
            if (k > 10) x.i[i] += 3; else sum += x.s[i];
            if (kind instanceof Integer number) sum += number; else x.b[i]--;
        }
        try {
            for (int i = from; i < to; i++) sum += x.c[i] + kind.hashCode();
        } catch (NullPointerException none) {
            sum = ~sum;
        }
        return sum;
    }

    record Pair(long low, long high) {
        Pair plus(int value) {
            return new Pair(low + value, high ^ low);
        }
    }

    static long merges(Data x, int from, int to, int k) {
        Pair pair = new Pair(k, 1);
        for (int i = from; i < to; i++) pair = x.z[i] ? pair.plus(x.i[i]) : new Pair(pair.high, pair.low);
        return pair.low * 31 + pair.high;
    }

    /** The handlers that ignore their exceptions get none that is complete, but the others must. */
    static long catches(Data x, int from, int to, int k) {
        Object[] things = {"text", 5, null};
        long sum = 0;
        for (int i = from; i < to; i++) {
            try {
                sum += x.i[x.b[i]] / (x.s[i] & 3) + ((String) things[i % 3]).length();
            } catch (ArrayIndexOutOfBoundsException | ClassCastException ignored) {
                sum += 1000;
            } catch (ArithmeticException zero) {
                sum += zero.getClass().getName().length() + zero.getMessage().length();
            } catch (NullPointerException ignored) {
                sum *= 3;
            } finally {
                sum++;
            }
        }
        return sum;
    }

    static void check(String name, Kernel kernel) {
        long sum = 0;
        for (int length : LENGTHS) {
            for (int trial = 0; trial < 8; trial++) {
                Data data = new Data(length);
                int to = trial == 7 ? length + 1 : Math.max(length - RANDOM.nextInt(3), 0);
                try {
                    sum = sum * 31 + kernel.run(data, RANDOM.nextInt(3), to, RANDOM.nextInt(40));
                } catch (ArrayIndexOutOfBoundsException failure) {
                    sum++;
                }
                sum = sum * 31 + data.hash();
            }
        }
        System.out.println(name + " " + sum);
    }

    public static void main(String[] args) {
        check("widens", MixedLoops::widens);
        check("narrows", MixedLoops::narrows);
        check("converts", MixedLoops::converts);
        check("fuses", MixedLoops::fuses);
        check("selects", MixedLoops::selects);
        check("sums", MixedLoops::sums);
        check("depends", MixedLoops::depends);
        check("overlaps", MixedLoops::overlaps);
        check("countsInLongs", MixedLoops::countsInLongs);
        check("unswitches", MixedLoops::unswitches);
        check("merges", MixedLoops::merges);
        check("catches", MixedLoops::catches);
    }
}
