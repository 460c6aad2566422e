// Checks parallel streams and array operations whose results do not depend on how the work is split.
// stress: 10
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class ParallelStreams {
    static boolean prime(int n) {
        for (int d = 2; d * d <= n; d++) if (n % d == 0) return false;
        return n > 1;
    }

    public static void main(String[] args) throws Exception {
        List<Integer> primes = IntStream.range(0, 100_000).parallel().filter(ParallelStreams::prime).boxed().toList();
        System.out.println(primes.size() + " " + primes.hashCode());
        System.out.println(primes.parallelStream().filter(p -> p % 1000 == 999).findFirst().orElseThrow());
        System.out.println(new TreeMap<>(primes.parallelStream()
                .collect(Collectors.groupingByConcurrent(p -> p % 10, Collectors.counting()))));
        System.out.println(primes.parallelStream().map(p -> p % 97).distinct().skip(20).limit(10).toList());
        System.out.println(primes.parallelStream().map(String::valueOf).sorted().collect(Collectors.joining()).hashCode());

        StringBuilder ordered = new StringBuilder();
        IntStream.range(0, 26).parallel().forEachOrdered(i -> ordered.append((char) ('a' + i)));
        System.out.println(ordered);
        System.out.println(IntStream.range(0, 20).parallel().mapToLong(i -> LongStream.rangeClosed(0, i * 1000L).parallel().sum())
                .sum());

        long[] numbers = new long[100_000];
        Arrays.parallelSetAll(numbers, i -> i * 0x9e3779b97f4a7c15L >> 40);
        Arrays.parallelSort(numbers);
        Arrays.parallelPrefix(numbers, Long::sum);
        System.out.println(Arrays.hashCode(numbers));

        try (ForkJoinPool pool = new ForkJoinPool(5)) {
            System.out.println(pool.submit(() -> primes.parallelStream().mapToLong(p -> (long) p * p).sum()).get());
        }
        try {
            primes.parallelStream().forEach(p -> { if (p == 7919) throw new IllegalArgumentException("one element fails"); });
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage().endsWith("one element fails"));
        }
    }
}
