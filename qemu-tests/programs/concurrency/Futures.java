// Checks CompletableFuture: composition across threads, failure wrapping, timeouts, cancellation and long chains.
// stress: 100
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Futures {
    static String outcome(CompletableFuture<?> f) {
        return f.handle((value, failure) -> failure == null ? "value " + value
                : failure.getClass().getSimpleName() + (failure.getCause() == null ? "" : " of " + failure.getCause())).join();
    }

    public static void main(String[] args) throws Exception {
        CompletableFuture<Integer> six = CompletableFuture.supplyAsync(() -> 6), seven = CompletableFuture.supplyAsync(() -> 7);
        System.out.println(outcome(six.thenCombineAsync(seven, (a, b) -> a * b)
                .thenCompose(n -> CompletableFuture.supplyAsync(() -> "n=" + n))));

        CompletableFuture<Integer> failed = CompletableFuture.failedFuture(new IllegalStateException("early"));
        System.out.println(outcome(failed));
        System.out.println(outcome(failed.thenApplyAsync(n -> n + 1)));
        System.out.println(outcome(failed.exceptionallyAsync(t -> -1)));
        System.out.println(outcome(CompletableFuture.allOf(six, failed, seven)));
        System.out.println(outcome(CompletableFuture.anyOf(new CompletableFuture<>(), seven)));
        System.out.println(outcome(new CompletableFuture<>().orTimeout(10, TimeUnit.MILLISECONDS)));
        System.out.println(outcome(new CompletableFuture<>().completeOnTimeout("fallback", 10, TimeUnit.MILLISECONDS)));
        System.out.println(outcome(CompletableFuture.supplyAsync(() -> "late",
                CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS))));

        CompletableFuture<String> cancelled = new CompletableFuture<>(), dependent = cancelled.thenApply(String::trim);
        System.out.println(cancelled.cancel(false) + " " + cancelled.complete("no") + " " + dependent.isCancelled()
                + " " + dependent.isCompletedExceptionally());

        try (ExecutorService named = Executors.newFixedThreadPool(3, r -> new Thread(r, "named"))) {
            System.out.println(six.thenApplyAsync(n -> Thread.currentThread().getName(), named).get());
            CompletableFuture<Long> head = new CompletableFuture<>(), tail = head;
            for (int i = 0; i < 20_000; i++) {
                long step = i;
                tail = i % 100 == 0 ? tail.thenApplyAsync(n -> n * 31 + step, named) : tail.thenApply(n -> n ^ step);
            }
            head.complete(1L);
            System.out.println(tail.get());
            List<CompletableFuture<Integer>> many = IntStream.range(0, 300)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> i * i, named)).toList();
            System.out.println(many.stream().mapToInt(CompletableFuture::join).sum());
        }
    }
}
