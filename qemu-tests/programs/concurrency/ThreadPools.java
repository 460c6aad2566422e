// Checks executors: results, failures, cancellation, rejection, shutdown, scheduling and fork/join recursion.
// stress: 10
import java.util.*;
import java.util.concurrent.*;

public class ThreadPools {
    static class Sum extends RecursiveTask<Long> {
        final long from, to;
        Sum(long from, long to) { this.from = from; this.to = to; }
        @Override protected Long compute() {
            if (to - from == 1) return from * from;
            Sum left = new Sum(from, (from + to) / 2);
            left.fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        try (ExecutorService pool = Executors.newFixedThreadPool(3)) {
            List<Callable<Integer>> tasks = new ArrayList<>();
            for (int i = -2; i <= 2; i++) { int n = i; tasks.add(() -> 12 / n); }
            for (Future<Integer> f : pool.invokeAll(tasks))
                System.out.println(f.state() == Future.State.SUCCESS ? f.resultNow() : f.exceptionNow().getClass().getName());

            CountDownLatch started = new CountDownLatch(1), stopped = new CountDownLatch(1);
            Future<?> endless = pool.submit(() -> {
                started.countDown();
                try { Thread.sleep(Long.MAX_VALUE); } finally { stopped.countDown(); } return null;
            });
            started.await();
            try {
                endless.get(10, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                System.out.println("timed out, cancel " + endless.cancel(true));
            }
            stopped.await();
            System.out.println(endless.state());
        }

        ThreadPoolExecutor tight = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(2));
        SynchronousQueue<String> name = new SynchronousQueue<>();
        tight.submit(() -> { name.put(Thread.currentThread().getName()); Thread.sleep(Long.MAX_VALUE); return null; });
        System.out.println(name.take());
        for (int i = 0; i < 3; i++) {
            try {
                tight.execute(() -> System.out.println("never"));
            } catch (RejectedExecutionException e) {
                System.out.println("rejected " + i);
            }
        }
        System.out.println("left " + tight.shutdownNow().size() + " " + tight.awaitTermination(1, TimeUnit.MINUTES));

        try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
            long before = System.nanoTime();
            System.out.println("not early " + timer.schedule(() -> System.nanoTime() - before >= 30_000_000, 30,
                    TimeUnit.MILLISECONDS).get());
            int[] ticks = {0};
            Future<?> repeating = timer.scheduleAtFixedRate(() -> {
                if (++ticks[0] == 5) throw new IllegalStateException("enough");
            }, 0, 2, TimeUnit.MILLISECONDS);
            try { repeating.get(); } catch (ExecutionException e) { System.out.println(e.getCause().getMessage() + " " + ticks[0]); }
        }
        try (ForkJoinPool pool = new ForkJoinPool(4)) { System.out.println(pool.invoke(new Sum(0, 50_000))); }
    }
}
