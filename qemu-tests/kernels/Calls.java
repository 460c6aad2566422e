import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Calls {
    public record Point(int x, int y) {
        public int scaled(int factor) {
            return x * factor + y;
        }
    }

    public interface Store {
        String name(int key);

        long size();
    }

    static final MethodHandle SCALED = scaled();
    static final MethodHandle BOUND = SCALED.bindTo(new Point(3, 4));

    static MethodHandle scaled() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(Point.class, "scaled", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException cause) {
            throw new AssertionError(cause);
        }
    }

    static int element(int[] values, int index) {
        return values[index];
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("handle-bound", 5000, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += (int) BOUND.invokeExact(i);
            return sum;
        });
        Harness.add("handle-adapted", 5000, () -> {
            MethodHandle[] handles = {MethodHandles.insertArguments(SCALED, 1, 7)};
            Object point = new Point(1, 2);
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) sum += (Integer) handles[0].invoke(point);
                return sum;
            };
        });
        Harness.add("reflect-construct", 5000, () -> {
            Constructor<Point> constructor = Point.class.getConstructor(int.class, int.class);
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) sum += constructor.newInstance(i, 2).x();
                return sum;
            };
        });
        Harness.add("proxy-forward", 5000, () -> {
            Store real = new Store() {
                public String name(int key) {
                    return key > 9 ? "many" : "few";
                }

                public long size() {
                    return 5;
                }
            };
            Store proxy = (Store) Proxy.newProxyInstance(
                    Calls.class.getClassLoader(),
                    new Class<?>[] {Store.class},
                    (_, method, arguments) -> method.invoke(real, arguments));
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) sum += proxy.name(i).length() + proxy.size();
                return sum;
            };
        });
        Harness.add("caught-range-check", 1000, () -> {
            int[] values = Harness.ints(500, 9, 1);
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++)
                    try {
                        sum += element(values, i);
                    } catch (ArrayIndexOutOfBoundsException _) {
                        sum--;
                    }
                return sum;
            };
        });
        Harness.add("lambda-chain", 5000, () -> {
            List<Function<Integer, Integer>> steps = List.of(v -> v + 1, v -> v * 3, v -> v ^ 85, v -> v >> 1);
            Function<Integer, Integer> chain =
                    steps.stream().reduce(Function::andThen).orElseThrow();
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) sum += chain.apply(i);
                return sum;
            };
        });
        Harness.add("loop-count-above-4k", 100, () -> {
            float[] values = new float[4096];
            Random random = new Random(2);
            for (int i = 0; i < 4096; i++) values[i] = random.nextFloat();
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) {
                    int count = 0;
                    for (float value : values) if (value > i / 100f) count++;
                    sum += count;
                }
                return sum;
            };
        });
        Harness.add("loop-stencil-4k", 100, () -> {
            double[] from = new Random(3).doubles(4096).toArray();
            double[] to = new double[4096];
            return n -> {
                for (int i = 0; i < n; i++)
                    for (int j = 1; j < 4095; j++) to[j] = (from[j - 1] + from[j] + from[j + 1]) * i;
                return (long) to[99];
            };
        });
        Harness.add("math-functions", 1000, () -> n -> {
            double sum = 0;
            for (int i = 1; i <= n; i++) sum += Math.sin(i) * Math.log(i) + Math.pow(i, 0.3) + Math.exp(-i / 100.0);
            return (long) sum;
        });
        Harness.add("random-numbers", 5000, () -> n -> {
            SplittableRandom random = new SplittableRandom(4);
            long sum = 0;
            for (int i = 0; i < n; i++) sum += random.nextInt(1000) + (long) random.nextGaussian();
            return sum;
        });
        Harness.run(args);
    }
}
