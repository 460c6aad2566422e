// Checks that OutOfMemoryError can be caught again and again, with older data intact and the heap usable afterwards.
// run: -Xmx24m
// stress: 10000
import java.util.*;

public class OutOfMemory {
    record Link(Link next, long a, long b) {}

    static final Object LOCK = new Object();
    static Object hoard;
    static int finallies;

    static void smallObjects() { for (Link l = null; ; ) hoard = l = new Link(l, 1, 2); }
    static void arrays() { List<byte[]> all = new ArrayList<>(); hoard = all; while (true) all.add(new byte[50_000]); }
    static void doubling() { for (String s = "€x"; ; s += s) hoard = s; }

    static void exhaust(String name, Runnable fill) {
        try {
            synchronized (LOCK) {
                try { fill.run(); } finally { hoard = null; finallies++; }
            }
        } catch (OutOfMemoryError e) {
            int[][] again = new int[80][25_000];
            System.out.println(name + ": caught, finally " + finallies + ", lock held " + Thread.holdsLock(LOCK)
                    + ", reallocated " + again.length);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Map<Integer, String> kept = new TreeMap<>();
        for (int i = 0; i < 5000; i++) kept.put(i, "value" + i);
        for (int round = 0; round < 2; round++) {
            exhaust("arrays", OutOfMemory::arrays);
            exhaust("doubling", OutOfMemory::doubling);
        }
        exhaust("small objects", OutOfMemory::smallObjects);
        Thread other = new Thread(() -> exhaust("another thread", OutOfMemory::arrays));
        other.start();
        other.join();
        System.out.println("kept " + kept.size() + " " + kept.hashCode());
    }
}
