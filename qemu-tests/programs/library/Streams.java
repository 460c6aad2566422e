// Checks sequential stream pipelines: laziness, short circuits, collectors, gatherers and primitive streams.
// stress: 100
import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.*;

public class Streams {
    record Sale(String city, String item, int count, double price) {}

    public static void main(String[] args) {
        String[] cities = {"Oslo", "Lima", "Pune"}, items = {"tea", "rice", "salt", "figs"};
        List<Sale> sales = IntStream.range(0, 200)
                .mapToObj(i -> new Sale(cities[i * i % 7 % 3], items[i * 5 % 11 % 4], i % 9, 0.1 * (i % 13))).toList();
        Map<String, Map<String, Integer>> totals = sales.stream()
                .collect(groupingBy(Sale::city, TreeMap::new, groupingBy(Sale::item, TreeMap::new, summingInt(Sale::count))));
        System.out.println(totals);
        System.out.println(sales.stream().collect(partitioningBy(s -> s.price() > 0.6, counting())));
        System.out.println(sales.stream().mapToDouble(s -> s.count() * s.price()).sum());
        System.out.println(sales.stream().max(Comparator.comparingInt(Sale::count).thenComparing(Sale::item)).orElseThrow());
        String summary = sales.stream().collect(teeing(counting(), averagingInt(Sale::count), (n, mean) -> n
                + " sales, mean " + mean));
        System.out.println(summary + " " + sales.stream().map(Sale::item).distinct().sorted().collect(joining("|", "<", ">")));

        List<Integer> visited = new ArrayList<>();
        Optional<Integer> found = Stream.iterate(1, n -> n + 1).peek(visited::add).flatMap(n -> Stream.of(n, n * n))
                .filter(n -> n > 20).findFirst();
        System.out.println(found + " after " + visited);
        System.out.println(LongStream.iterate(27, n -> n != 1, n -> n % 2 == 0 ? n / 2 : 3 * n + 1).dropWhile(n -> n < 1000)
                .takeWhile(n -> n > 100).boxed().toList());
        System.out.println(Stream.of(1, 2, 3, 4, 5).gather(Gatherers.windowSliding(3)).toList());
        System.out.println(Stream.of("a", "b", "c").gather(Gatherers.scan(() -> "", String::concat)).toList());
        System.out.println(Arrays.toString("mississippi".chars().distinct().mapToObj(Character::toString).toArray(String[]::new)));
        Iterator<Integer> lazy = Stream.of(1, 2, 3).<Integer>mapMulti((n, out) -> {
            for (int i = 0; i < n; i++) out.accept(n);
        }).skip(2).iterator();
        System.out.println(lazy.next() + " " + lazy.next());

        Stream<String> once = Stream.of("x").onClose(() -> System.out.println("closed"));
        try (once) {
            once.count();
            once.count();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
        try {
            sales.stream().collect(toMap(Sale::city, Sale::count));
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
