import java.util.*;

public class Data {
    record Person(String name, int age) {}

    static final class Node {
        Node next;
        long value;
        byte[] load;

        Node(long v, int size) {
            value = v;
            load = new byte[size];
        }
    }

    static int dot(int[] a, int[] b) {
        int s = 0;
        for (int i = 0; i < a.length; i++) s += a[i] * b[i];
        return s;
    }

    static void saxpy(float k, float[] x, float[] y, float[] z) {
        for (int i = 0; i < z.length; i++) z[i] = k * x[i] + y[i];
    }

    static int byteSum(byte[] a) {
        int s = 0;
        for (byte b : a) s += b & 255;
        return s;
    }

    static void widen(short[] a, int[] b, int gain) {
        for (int i = 0; i < a.length; i++) b[i] = a[i] * gain >> 4;
    }

    static int range(int[] a) {
        int lo = Integer.MAX_VALUE, hi = Integer.MIN_VALUE;
        for (int v : a) {
            lo = Math.min(lo, v);
            hi = Math.max(hi, v);
        }
        return hi - lo;
    }

    static void multiply(double[][] a, double[][] b, double[][] c) {
        for (int i = 0; i < a.length; i++) {
            double[] row = c[i];
            Arrays.fill(row, 0);
            for (int k = 0; k < b.length; k++) {
                double f = a[i][k];
                double[] other = b[k];
                for (int j = 0; j < row.length; j++) row[j] += f * other[j];
            }
        }
    }

    static double horner(double[] c, double x) {
        double r = 0;
        for (double v : c) r = Math.fma(r, x, v);
        return r;
    }

    /** About 100 MB stay alive, and each operation replaces a random entry. */
    static Harness.Round liveHeap(boolean pauses) {
        Node[] live = new Node[1 << 20];
        for (int i = 0; i < live.length; i++) live[i] = new Node(i, 56);
        return n -> {
            long s = 0, last = System.nanoTime(), worst = 1;
            int x = 1;
            for (int i = 0; i < n; i++) {
                x = x * 1664525 + 1013904223;
                int at = x >>> 12;
                s += live[at].value + live[at].load.length;
                live[at] = new Node(at, 56);
                if (pauses && (i & 255) == 0) {
                    long now = System.nanoTime();
                    worst = Math.max(worst, now - last);
                    last = now;
                }
            }
            if (pauses) Harness.reported = Math.max(Harness.reported, worst);
            return s;
        };
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("sort-int-20k", 1, () -> {
            int[] a = Harness.ints(20000, 1 << 30, 1);
            return n -> {
                int[] c = a.clone();
                Arrays.sort(c);
                return c[777] + c[15000];
            };
        });
        Harness.add("sort-objects-5k", 1, () -> {
            String[] w = Harness.words(5000, 2);
            int[] age = Harness.ints(5000, 80, 3);
            List<Person> l = new ArrayList<>();
            for (int i = 0; i < 5000; i++) l.add(new Person(w[i], age[i]));
            return n -> {
                List<Person> c = new ArrayList<>(l);
                c.sort(Comparator.comparingInt(Person::age).thenComparing(Person::name));
                return c.get(1234).name().hashCode();
            };
        });
        Harness.add("treemap", 8192, () -> {
            int[] k = Harness.ints(8192, 20000, 4);
            return n -> {
                TreeMap<Integer, Integer> m = new TreeMap<>();
                long s = 0;
                for (int i = 0; i < n; i++) {
                    m.merge(k[i], 1, Integer::sum);
                    Integer f = m.floorKey(k[n - 1 - i]);
                    if (f != null) s += f;
                }
                return s + m.size();
            };
        });
        Harness.add("priorityqueue", 8192, () -> {
            int[] k = Harness.ints(8192, 1 << 24, 5);
            return n -> {
                PriorityQueue<Long> q = new PriorityQueue<>();
                long s = 0;
                for (int i = 0; i < n; i++) {
                    q.add((long) k[i]);
                    if (q.size() > 1000) s += q.poll();
                }
                return s;
            };
        });
        Harness.add("bitset-sieve-100k", 1, () -> n -> {
            BitSet b = new BitSet(100000);
            long s = 0;
            for (int p = 2; p < 100000; p = b.nextClearBit(p + 1)) {
                s += p;
                for (int m = 2 * p; m < 100000; m += p) b.set(m);
            }
            return s + b.cardinality();
        });
        Harness.add("loop-dot-int-4k", 100, () -> {
            int[] a = Harness.ints(4096, 1000, 6), b = Harness.ints(4096, 1000, 7);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    a[0] = i;
                    s += dot(a, b);
                }
                return s;
            };
        });
        Harness.add("loop-saxpy-2k", 100, () -> {
            float[] x = new float[2048], y = new float[2048], z = new float[2048];
            for (int i = 0; i < 2048; i++) {
                x[i] = i * .5f;
                y[i] = i % 17;
            }
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    saxpy(i, x, y, z);
                    s += (long) z[i];
                }
                return s;
            };
        });
        Harness.add("loop-byte-sum-4k", 100, () -> {
            byte[] a = Harness.bytes(4096, 8);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    a[0] = (byte) i;
                    s += byteSum(a);
                }
                return s;
            };
        });
        Harness.add("loop-short-to-int-4k", 100, () -> {
            short[] a = new short[4096];
            int[] b = new int[4096];
            for (int i = 0; i < 4096; i++) a[i] = (short) (i * 7919);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    widen(a, b, i);
                    s += b[i * 3];
                }
                return s;
            };
        });
        Harness.add("loop-minmax-4k", 100, () -> {
            int[] a = Harness.ints(4096, 1 << 20, 9);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    a[5] = -i;
                    s += range(a);
                }
                return s;
            };
        });
        Harness.add("matmul-double-128", 1, () -> {
            double[][] a = new double[128][128], b = new double[128][128], c = new double[128][128];
            Random r = new Random(10);
            for (int i = 0; i < 128; i++)
                for (int j = 0; j < 128; j++) {
                    a[i][j] = r.nextDouble();
                    b[i][j] = r.nextDouble();
                }
            return n -> {
                multiply(a, b, c);
                return Double.doubleToLongBits(c[17][99]);
            };
        });
        Harness.add("fma-horner-16", 200, () -> {
            double[] c = new Random(11).doubles(16).toArray();
            return n -> {
                double s = 0;
                for (int i = 0; i < n; i++) s += horner(c, i / 256.0);
                return Double.doubleToLongBits(s);
            };
        });
        Harness.add("big-array-alloc-16m", 2, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++) {
                long[] a = new long[2 << 20];
                Arrays.fill(a, i + 1);
                long[] b = Arrays.copyOf(a, a.length + 1);
                s += b[b.length / (i + 2)];
            }
            return s;
        });
        Harness.add("gc-live-heap", 2_000_000, () -> liveHeap(false));
        Harness.add("gc-lru-cache", 1_000_000, () -> {
            LinkedHashMap<Integer, byte[]> m = new LinkedHashMap<>(16, .75f, true) {
                protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> e) {
                    return size() > 100_000;
                }
            };
            return n -> {
                long s = 0;
                int x = 7;
                for (int i = 0; i < n; i++) {
                    x = x * 1664525 + 1013904223;
                    int k = x >>> 14;
                    byte[] v = m.get(k);
                    if (v == null) m.put(k, v = new byte[64 + (k & 255)]);
                    s += v.length;
                }
                return s;
            };
        });
        Harness.add("gc-pause-max", 2_000_000, () -> liveHeap(true));
        Harness.run(args);
    }
}
