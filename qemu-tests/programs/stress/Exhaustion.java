// Checks that threads survive a full heap together, and that an overflow of any stack leaves no monitor locked.
// run: -Xmx24m -Xss256k
// stress: 10000
import java.util.concurrent.atomic.AtomicInteger;

public class Exhaustion {
    record Link(Link next, long[] load) {}

    static final Object LOCK = new Object();
    static final AtomicInteger recovered = new AtomicInteger();
    static int entries;

    static void fill() {
        Link chain = null;
        while (true) {
            chain = new Link(chain, new long[40]);
            synchronized (LOCK) { entries++; }
        }
    }

    static int descend(int depth) {
        synchronized (LOCK) { entries++; }
        synchronized (recovered) { return descend(depth + 1) + 1; }
    }

    static int contend(int depth) {
        synchronized (LOCK) { LOCK.notify(); }
        return contend(depth + 1) + 1;
    }

    static void together(String what, Thread.Builder builder, Runnable task) throws InterruptedException {
        recovered.set(0);
        Thread[] threads = new Thread[4];
        synchronized (LOCK) {
            for (int i = 0; i < threads.length; i++) threads[i] = builder.start(task);
        }
        for (Thread thread : threads) thread.join();
        synchronized (LOCK) { System.out.println(what + ": " + recovered); }
    }

    public static void main(String[] args) throws InterruptedException {
        together("out of memory", Thread.ofPlatform(), () -> {
            try { fill(); } catch (OutOfMemoryError e) { recovered.incrementAndGet(); }
        });
        for (Thread.Builder builder : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            together("overflows", builder, () -> {
                for (int i = 0; i < 10; i++) {
                    try {
                        if (i % 2 == 0) descend(0); else contend(0);
                    } catch (StackOverflowError e) {
                        if (!Thread.holdsLock(LOCK) && !Thread.holdsLock(recovered)) recovered.incrementAndGet();
                    }
                    Thread.yield();
                }
            });
        }
    }
}
