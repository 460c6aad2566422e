// Checks that objects which class initializers made die like any others, with all that the run stored in them, and no sooner.
// run: -Xmx32m
// stress: 500
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

public class InitialObjectsDie {
    static class Link {
        Link next;
        Object load;

        Link(Link next) {
            this.next = next;
        }
    }

    static Object plain = new Object();
    static int[] numbers = {1, 2, 3};
    static List<byte[]> hoard = new ArrayList<>();
    static final List<Object> KEYS = new ArrayList<>(List.of(new Object(), new Object()));
    static final Map<String, Link> NAMED = new HashMap<>(Map.of("kept", new Link(null), "dropped", new Link(null)));
    static Link chain;
    static Object twiceHeld = new Object();
    /** No code reads it. */
    static Object silentHolder = twiceHeld;

    static {
        for (int i = 0; i < 500; i++) {
            chain = new Link(chain);
        }
    }

    static List<WeakReference<Object>> watch() {
        List<WeakReference<Object>> watched = new ArrayList<>();
        for (Object object : new Object[] {plain, numbers, NAMED.get("kept"), NAMED.get("dropped"), chain, chain.next, twiceHeld}) {
            watched.add(new WeakReference<>(object));
        }
        return watched;
    }

    static void load() {
        int count = 0;
        for (Link link = chain; link != null; link = link.next) {
            link.load = new int[] {count++};
        }
        NAMED.get("kept").load = "kept " + count;
        NAMED.get("dropped").load = new byte[1 << 20];
    }

    static long sum() {
        long sum = 0;
        for (Link link = chain; link != null; link = link.next) {
            sum += ((int[]) link.load)[0];
        }
        return sum;
    }

    static void report(List<WeakReference<Object>> watched) {
        System.gc();
        for (WeakReference<Object> reference : watched) {
            System.out.print(reference.refersTo(null) ? "dead " : "alive ");
        }
        System.out.println(sum() + " " + NAMED.get("kept").load);
    }

    static void fill() {
        for (int i = 0; i < 200; i++) {
            hoard.add(new byte[100_000]);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        List<WeakReference<Object>> watched = watch();
        load();
        report(watched);
        plain = twiceHeld = numbers = null;
        NAMED.remove("dropped");
        chain = chain.next;
        report(watched);
        report(watched);

        Map<Object, String> weak = new WeakHashMap<>();
        KEYS.forEach(key -> weak.put(key, ""));
        KEYS.removeLast();
        System.gc();
        for (int i = 0; i < 1000 && weak.size() > 1; i++) {
            Thread.sleep(10);
        }
        System.out.println(weak.size() + " of " + KEYS.size());

        fill();
        hoard = new ArrayList<>();
        fill();
        System.out.println("refilled " + hoard.size());
    }
}
