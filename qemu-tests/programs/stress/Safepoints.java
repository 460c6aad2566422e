// Checks that collections proceed while many threads allocate, one spins in a loop without calls, and others block.
// run: -Xmx48m
// stress: 30000
public class Safepoints {
    record Tree(Tree left, Tree right, int value) {
        static Tree of(int depth, int value) {
            return depth == 0 ? null : new Tree(of(depth - 1, value * 2), of(depth - 1, value * 2 + 1), value);
        }
        long sum() { return left == null ? value : left.sum() * 3 + right.sum() + value; }
    }

    static volatile boolean spinning, stop;

    // The array may move during the loop, which must then go on using the moved copy.
    static void spin() {
        long[] cells = new long[16];
        long turns = 0;
        spinning = true;
        while (!stop) cells[(int) turns++ & 15]++;
        long total = 0;
        for (long cell : cells) total += cell;
        System.out.println("spinner consistent " + (total == turns));
    }

    public static void main(String[] args) throws InterruptedException {
        Thread spinner = Thread.ofPlatform().start(Safepoints::spin);
        Thread.ofPlatform().daemon().start(() -> { while (true) {} });
        Thread sleeper = Thread.ofPlatform().start(() -> {
            Tree held = Tree.of(8, 1);
            try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException e) { System.out.println("sleeper " + held.sum()); }
        });
        while (!spinning) Thread.sleep(1);

        long[] results = new long[8];
        Thread[] workers = new Thread[results.length];
        for (int t = 0; t < workers.length; t++) {
            int me = t;
            workers[t] = Thread.ofPlatform().start(() -> {
                Tree longLived = Tree.of(12, me);
                for (int i = 0; i < 600; i++) {
                    results[me] = results[me] * 31 + Tree.of(10, i + me).sum();
                    if (i == me * 100) System.gc();
                }
                results[me] += longLived.sum();
            });
        }
        for (Thread worker : workers) worker.join();
        for (long result : results) System.out.println(result);
        stop = true;
        spinner.join();
        sleeper.interrupt();
    }
}
