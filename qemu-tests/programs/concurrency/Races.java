// Races platform and virtual threads on monitors, class initializers, interning, identity hashes and publication.
// stress: 50
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.StampedLock;

public class Races {
    interface Body { void run(int id) throws Exception; }

    static void race(int threads, Body body) throws Exception {
        CyclicBarrier line = new CyclicBarrier(threads);
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int id = i;
            tasks.add(new FutureTask<>(() -> { line.await(); body.run(id); return null; }));
            (i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(tasks.getLast());
        }
        for (FutureTask<Void> task : tasks) task.get();
    }

    static final class Mailbox {
        private int value = -1;

        synchronized void put(int next) throws InterruptedException {
            while (value >= 0) wait(next % 3);
            value = next;
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (value < 0) wait();
            int taken = value;
            value = -1;
            notifyAll();
            return taken;
        }
    }

    static final AtomicInteger initializations = new AtomicInteger();

    static int slowly(int value) {
        initializations.incrementAndGet();
        try { Thread.sleep(20); } catch (InterruptedException e) { Thread.currentThread().interrupt(); }
        return value;
    }

    static class Base { static int first = slowly(1); }
    static class Derived extends Base { static int second = slowly(first + 1); }
    static class Broken { static int never = 1 / slowly(0); }

    static int x, y;

    public static void main(String[] args) throws Exception {
        long[][] cells = new long[3][1];
        race(12, id -> {
            for (int i = 0; i < 20_000; i++) {
                long[] cell = cells[i % cells.length];
                synchronized (cell) {
                    long before = cell[0];
                    if (i % 1000 == id) Thread.yield();
                    synchronized (cell) { cell[0] = before + 1; }
                }
            }
        });
        System.out.println(Arrays.deepToString(cells));

        Mailbox mailbox = new Mailbox();
        LongAdder sum = new LongAdder();
        race(8, id -> {
            for (int i = 0; i < 1000; i++) {
                if (id < 4) mailbox.put(i); else sum.add(mailbox.take());
            }
        });
        System.out.println(sum);

        Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
        race(8, id -> {
            synchronized (Derived.class) { Thread.yield(); }
            outcomes.merge("value " + (id < 4 ? Base.first + 1 : Derived.second), 1, Integer::sum);
            try {
                x = Broken.never;
            } catch (LinkageError e) {
                outcomes.merge(e.getClass().getSimpleName(), 1, Integer::sum);
            }
        });
        System.out.println(outcomes + " " + initializations);

        Object[] objects = new Object[2000];
        Arrays.setAll(objects, i -> new Object());
        int[][] hashes = new int[4][objects.length];
        String[][] interned = new String[4][objects.length];
        race(4, id -> {
            for (int i = 0; i < objects.length; i++) {
                if (id < 2) synchronized (objects[i]) { hashes[id][i] = objects[i].hashCode(); }
                else hashes[id][i] = objects[i].hashCode();
                interned[id][i] = ("word " + i).intern();
            }
        });
        int differing = 0;
        for (int id = 1; id < 4; id++) {
            for (int i = 0; i < objects.length; i++) {
                if (hashes[id][i] != hashes[0][i] || interned[id][i] != interned[0][i]) differing++;
            }
        }
        System.out.println("differing " + differing);

        // Each stores and then loads, so at least one of the two must see the other's store.
        int rounds = 20_000;
        AtomicIntegerArray[] flags = {new AtomicIntegerArray(rounds), new AtomicIntegerArray(rounds)};
        int[][] seen = new int[2][rounds];
        race(2, id -> {
            for (int i = 0; i < rounds; i++) {
                for (int spins = 0; i > 0 && spins < 200 && flags[1 - id].get(i - 1) == 0; ) spins++;
                flags[id].set(i, 1);
                seen[id][i] = flags[1 - id].get(i);
            }
        });
        int unordered = 0;
        for (int i = 0; i < rounds; i++) unordered += seen[0][i] + seen[1][i] == 0 ? 1 : 0;
        StampedLock stamps = new StampedLock();
        AtomicInteger torn = new AtomicInteger();
        race(4, id -> {
            for (int i = 0; i < 50_000; i++) {
                long stamp = id < 2 ? stamps.writeLock() : stamps.tryOptimisticRead();
                if (id < 2) {
                    x++;
                    y++;
                    stamps.unlockWrite(stamp);
                } else if (x != y && stamps.validate(stamp)) {
                    torn.incrementAndGet();
                }
            }
        });
        System.out.println("unordered " + unordered + ", torn " + torn + ", " + x);
    }
}
