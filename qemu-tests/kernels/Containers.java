import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

public class Containers {
    record Sale(String shop, int amount, Kind kind) {}

    enum Kind {
        FOOD,
        TOOL,
        BOOK,
        TOY
    }

    static final ScopedValue<String> USER = ScopedValue.newInstance();

    static List<Sale> sales() {
        String[] shops = Harness.words(40, 1);
        int[] amounts = Harness.ints(2000, 1000, 2);
        List<Sale> sales = new ArrayList<>();
        for (int amount : amounts) sales.add(new Sale(shops[amount % 40], amount, Kind.values()[amount & 3]));
        return sales;
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("hashmap-words", 4096, () -> {
            String[] words = Harness.words(1024, 3);
            return n -> {
                Map<String, List<Integer>> places = new HashMap<>();
                long sum = 0;
                for (int i = 0; i < n; i++)
                    places.computeIfAbsent(words[i * 13 & 1023], _ -> new ArrayList<>())
                            .add(i);
                for (var entry : places.entrySet())
                    sum += entry.getKey().length() * entry.getValue().getLast();
                return sum;
            };
        });
        Harness.add("deque-search", 4096, () -> {
            int[] edges = Harness.ints(16384, 4096, 4);
            return n -> {
                Deque<Integer> pending = new ArrayDeque<>(List.of(0));
                Set<Integer> seen = new HashSet<>();
                long sum = 0;
                while (!pending.isEmpty()) {
                    int node = pending.poll();
                    sum += node;
                    for (int i = 0; i < 4; i++) if (seen.add(edges[node * 4 + i])) pending.add(edges[node * 4 + i]);
                }
                return sum;
            };
        });
        Harness.add("stream-grouping", 1, () -> {
            List<Sale> sales = sales();
            return _ -> sales.stream()
                    .filter(sale -> sale.amount() > 100)
                    .collect(Collectors.groupingBy(Sale::shop, Collectors.summingInt(Sale::amount)))
                    .hashCode();
        });
        Harness.add("stream-short", 500, () -> {
            List<Sale> sales = sales();
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++)
                    sum += sales.subList(i, i + 6).stream()
                            .map(Sale::shop)
                            .filter(shop -> shop.length() > 5)
                            .toList()
                            .size();
                return sum;
            };
        });
        Harness.add(
                "stream-ints",
                20000,
                () -> n -> IntStream.range(0, n)
                        .map(i -> i * 7)
                        .filter(i -> (i & 3) != 0)
                        .asLongStream()
                        .sum());
        Harness.add("enummap-optional", 2000, () -> {
            List<Sale> sales = sales();
            return _ -> {
                Map<Kind, Integer> totals = new EnumMap<>(Kind.class);
                for (Sale sale : sales)
                    totals.put(
                            sale.kind(),
                            Optional.ofNullable(totals.get(sale.kind()))
                                    .map(total -> total + sale.amount())
                                    .orElse(0));
                return totals.get(Kind.TOY);
            };
        });
        Harness.add("skiplist", 2048, () -> {
            int[] keys = Harness.ints(2048, 100000, 5);
            return _ -> {
                NavigableSet<Integer> set = new ConcurrentSkipListSet<>();
                long sum = 0;
                for (int key : keys) {
                    set.add(key);
                    sum += set.ceiling(key / 2);
                }
                return sum;
            };
        });
        Harness.add("sort-double-10k", 1, () -> {
            double[] values = new Random(6).doubles(10000).toArray();
            return _ -> {
                double[] copy = values.clone();
                Arrays.sort(copy);
                return Double.doubleToLongBits(copy[4321]);
            };
        });
        Harness.add("atomics", 5000, () -> {
            AtomicLong counter = new AtomicLong();
            LongAdder adder = new LongAdder();
            return n -> {
                counter.set(0);
                adder.reset();
                for (int i = 0; i < n; i++) adder.add(counter.incrementAndGet());
                return adder.sum();
            };
        });
        Harness.add("read-lock", 5000, () -> {
            Lock lock = new ReentrantReadWriteLock().readLock();
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) {
                    lock.lock();
                    try {
                        sum += i;
                    } finally {
                        lock.unlock();
                    }
                }
                return sum;
            };
        });
        Harness.add(
                "scoped-value",
                5000,
                () -> n -> ScopedValue.where(USER, "ada").call(() -> {
                    long sum = 0;
                    for (int i = 0; i < n; i++) sum += USER.get().length() ^ i;
                    return sum;
                }));
        Harness.add("mt-executor", 2000, () -> {
            ExecutorService pool = Harness.closing(Executors.newFixedThreadPool(2));
            return n -> {
                List<Future<Integer>> results = new ArrayList<>();
                long sum = 0;
                for (int i = 0; i < n; i++) {
                    int number = i;
                    results.add(pool.submit(() -> number * 3));
                }
                for (Future<Integer> result : results) sum += result.get();
                return sum;
            };
        });
        Harness.run(args);
    }
}
