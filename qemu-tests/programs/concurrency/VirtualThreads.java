// Checks virtual threads: sleeping in monitors, waiting, interrupts, deep stacks across yields, and 100,000 parked at once.
// stress: 100000
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class VirtualThreads {
    static final Object LOCK = new Object();
    static int arrived;

    static long deep(int depth) {
        long[] local = {depth};
        double half = depth / 2.0;
        if (depth % 50 == 0) Thread.yield();
        return depth == 0 ? 0 : deep(depth - 1) + local[0] + (long) (half * 2);
    }

    public static void main(String[] args) throws Exception {
        Thread named = Thread.ofVirtual().name("v-", 7).start(() -> {
            Thread me = Thread.currentThread();
            try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException e) {
                System.out.println(me.getName() + " " + me.isVirtual() + " " + me.isDaemon() + " " + (me == Thread.currentThread()));
            }
        });
        while (named.getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
        named.interrupt();
        named.join();

        // More threads block while holding monitors than there can be carriers, so each must unmount.
        int parties = 400;
        List<Future<Long>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            CountDownLatch allInside = new CountDownLatch(parties);
            for (int i = 0; i < parties; i++) {
                int depth = i;
                Object own = new Object();
                results.add(executor.submit(() -> {
                    synchronized (own) {
                        allInside.countDown();
                        allInside.await();
                        Thread.sleep(2);
                    }
                    synchronized (LOCK) {
                        if (++arrived == parties) LOCK.notifyAll();
                        while (arrived < parties) LOCK.wait();
                    }
                    return deep(depth);
                }));
            }
        }
        System.out.println(results.stream().mapToLong(Future::resultNow).sum());

        int count = 100_000;
        CountDownLatch ready = new CountDownLatch(count), done = new CountDownLatch(count);
        CompletableFuture<Integer> go = new CompletableFuture<>();
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < count; i++) {
            int id = i;
            Thread.startVirtualThread(() -> {
                int[] mine = {id};
                ready.countDown();
                sum.addAndGet(go.join() + mine[0]);
                done.countDown();
            });
        }
        ready.await();
        go.complete(1);
        done.await();
        System.out.println(sum);
    }
}
