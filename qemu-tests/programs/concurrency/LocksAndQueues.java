// Checks explicit locks, conditions, barriers, semaphores, parking, blocking queues and concurrent maps.
// stress: 10
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class LocksAndQueues {
    interface Worker { void run(int id) throws Exception; }

    static void together(int count, Worker worker) throws Exception {
        List<FutureTask<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) { int id = i; tasks.add(new FutureTask<>(() -> { worker.run(id); return null; })); }
        for (FutureTask<Void> task : tasks) new Thread(task).start();
        for (FutureTask<Void> task : tasks) task.get();
    }

    public static void main(String[] args) throws Exception {
        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(new ArrayBlockingQueue<>(4, true),
                new LinkedBlockingQueue<>(16), new LinkedTransferQueue<>())) {
            AtomicLong sum = new AtomicLong();
            together(4, id -> { for (int i = 0; i < 1000; i++) { if (id < 2) queue.put(i + id); else sum.addAndGet(queue.take()); } });
            System.out.println(sum + " " + queue.poll(2, TimeUnit.MILLISECONDS));
        }

        ReentrantLock lock = new ReentrantLock();
        Condition changed = lock.newCondition();
        StringBuilder word = new StringBuilder();
        together(3, id -> {
            for (int i = 0; i < 4; i++) {
                lock.lock();
                try {
                    while (word.length() % 3 != id) changed.await();
                    word.append((char) ('a' + id));
                    changed.signalAll();
                } finally { lock.unlock(); }
            }
        });
        lock.lock();
        together(1, id -> System.out.println(word + " " + lock.tryLock(5, TimeUnit.MILLISECONDS)));

        ReadWriteLock guard = new ReentrantReadWriteLock();
        Semaphore permits = new Semaphore(3);
        ConcurrentMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        int[] pair = new int[2];
        AtomicInteger faults = new AtomicInteger(), inside = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(4, () -> System.out.println("phase " + pair[0] + " " + counts.size()
                + " " + counts.get(0)));
        together(4, id -> {
            for (int i = 1; i <= 6000; i++) {
                permits.acquire();
                if (inside.incrementAndGet() > 3) faults.incrementAndGet();
                Lock held = id % 2 == 0 ? guard.writeLock() : guard.readLock();
                held.lock();
                if (id % 2 == 0) { pair[0]++; pair[1]--; } else if (pair[0] + pair[1] != 0) faults.incrementAndGet();
                held.unlock();
                inside.decrementAndGet();
                permits.release();
                counts.merge(i / 2, 1, Integer::sum);
                if (i % 2000 == 0) barrier.await();
            }
        });
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        System.out.println("faults " + faults);
    }
}
