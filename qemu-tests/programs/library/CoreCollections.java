// Checks lists, maps, sets and queues under a seeded workload, with views, tree bins, sorting and fail-fast iterators.
// stress: 200
import java.util.*;

public class CoreCollections {
    record Collider(int id) implements Comparable<Collider> {
        @Override public int hashCode() { return id & 1; }
        public int compareTo(Collider other) { return Integer.compare(id, other.id); }
    }

    static void refused(Runnable action) {
        try {
            action.run();
            System.out.println("allowed");
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        TreeMap<String, Integer> tree = new TreeMap<>();
        List<Map<String, Integer>> maps = List.of(new HashMap<>(), new LinkedHashMap<>(16, 0.75f, true), new Hashtable<>(), tree);
        for (int i = 0; i < 5000; i++) {
            String key = "k" + random.nextInt(400);
            for (Map<String, Integer> map : maps) {
                if (i % 4 == 3) map.remove(key); else map.merge(key, i, Integer::sum);
            }
        }
        for (Map<String, Integer> map : maps) System.out.println(map.size() + " " + map.equals(tree)
                + " " + map.toString().hashCode());
        tree.subMap("k1", "k3").clear();
        System.out.println(tree.floorEntry("k2") + " " + tree.descendingMap().firstKey() + " " + tree.headMap("k303"));

        Set<Collider> colliders = new HashSet<>();
        for (int i = 0; i < 500; i++) colliders.add(new Collider(i));
        colliders.removeIf(c -> c.id() % 3 == 0);
        System.out.println(colliders.size() + " " + colliders.contains(new Collider(250))
                + " " + colliders.contains(new Collider(249)));

        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 1000; i++) list.add(i);
        Collections.shuffle(list, random);
        list.sort(Comparator.comparing((Integer n) -> n % 10).reversed());
        list.subList(12, 1000).clear();
        System.out.println(list + " " + new LinkedList<>(list).reversed().getFirst());
        PriorityQueue<Integer> queue = new PriorityQueue<>(list);
        Deque<Integer> deque = new ArrayDeque<>(2);
        while (!queue.isEmpty()) { if (queue.size() % 2 == 0) deque.addFirst(queue.poll()); else deque.addLast(queue.poll()); }
        System.out.println(deque);

        int[] numbers = random.ints(5000, -999, 999).toArray();
        double[] reals = {1, Double.NaN, 0.0, -0.0, -1};
        Arrays.sort(numbers);
        Arrays.sort(reals);
        BitSet bits = new BitSet();
        bits.set(60, 70);
        bits.flip(63, 66);
        System.out.println(Arrays.hashCode(numbers) + " " + Arrays.binarySearch(numbers, 1000) + " " + Arrays.toString(reals)
                + " " + bits);
        System.out.println(new TreeMap<>(Map.of("x", 1, "y", 2, "z", 3)) + " " + Set.of(1, 2, 3, 4).contains(3));

        refused(() -> { for (Integer n : list) list.add(n); });
        refused(() -> List.of(1).add(2));
        refused(() -> Set.of(1, 1));
        refused(() -> new TreeSet<Object>().add(new Object()));
        refused(() -> list.toArray(new String[0]));
    }
}
