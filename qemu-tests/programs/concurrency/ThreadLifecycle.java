// Checks the states of platform and virtual threads, interrupts, timeouts, groups, handlers and others' stack traces.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class ThreadLifecycle {
    interface Body { void run() throws Exception; }

    static final Object LOCK = new Object();
    static Thread.Builder builder;
    static volatile boolean flag;

    static Thread start(Body body) {
        return builder.start(() -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println("  " + e + ", interrupted " + Thread.currentThread().isInterrupted()
                        + ", holds " + Thread.holdsLock(LOCK));
            }
        });
    }

    static Thread reach(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static List<String> ownFrames(StackTraceElement[] frames) {
        List<String> names = new ArrayList<>();
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().equals("ThreadLifecycle") && !frame.getMethodName().startsWith("lambda")) {
                names.add(frame.getMethodName() + ":" + frame.getLineNumber());
            }
        }
        return names;
    }

    static void waitTwiceEntered(long millis) throws InterruptedException {
        synchronized (LOCK) {
            synchronized (LOCK) {
                LOCK.wait(millis);
            }
            System.out.println("  woke, holds " + Thread.holdsLock(LOCK) + ", interrupted " + Thread.interrupted());
        }
    }

    static void spin() {
        while (!flag) Thread.onSpinWait();
    }

    static void interrupts() throws InterruptedException {
        Body[] bodies = {() -> waitTwiceEntered(0), () -> waitTwiceEntered(Long.MAX_VALUE), () -> Thread.sleep(100_000),
            () -> new Semaphore(0).acquire(), () -> Thread.currentThread().join()};
        for (int i = 0; i < bodies.length; i++) {
            Thread thread = reach(start(bodies[i]), i == 1 || i == 2 ? Thread.State.TIMED_WAITING : Thread.State.WAITING);
            System.out.println(ownFrames(thread.getStackTrace()));
            thread.interrupt();
            thread.join();
        }
        start(() -> {
            Thread.currentThread().interrupt();
            LockSupport.park();
            LockSupport.parkUntil(Long.MAX_VALUE);
            waitTwiceEntered(0);
        }).join();
    }

    static void monitors() throws InterruptedException {
        Thread thread;
        synchronized (LOCK) {
            thread = reach(start(() -> waitTwiceEntered(0)), Thread.State.BLOCKED);
            thread.interrupt();
            Thread.sleep(10);
            System.out.println("an interrupt leaves it " + thread.getState());
        }
        thread.join();

        thread = reach(start(() -> waitTwiceEntered(0)), Thread.State.WAITING);
        synchronized (LOCK) {
            LOCK.notify();
            reach(thread, Thread.State.BLOCKED).interrupt();
        }
        thread.join();

        start(() -> {
            long before = System.nanoTime();
            waitTwiceEntered(30);
            System.out.println("  the time was up " + (System.nanoTime() - before >= 30_000_000));
            LockSupport.unpark(Thread.currentThread());
            waitTwiceEntered(1);
            LockSupport.park();
            LOCK.notify();
        }).join();

        List<Thread> waiters = new ArrayList<>();
        for (int i = 0; i < 3; i++) waiters.add(reach(start(() -> waitTwiceEntered(0)), Thread.State.WAITING));
        synchronized (LOCK) { LOCK.notify(); }
        waiters.getFirst().join();
        System.out.println(waiters.stream().map(Thread::getState).toList());
        synchronized (LOCK) { LOCK.notifyAll(); }
        for (Thread waiter : waiters) waiter.join();
    }

    static void lives() throws InterruptedException {
        flag = false;
        Thread spinner = start(ThreadLifecycle::spin);
        while (ownFrames(spinner.getStackTrace()).isEmpty()) Thread.sleep(1);
        System.out.println(spinner.getState() + " " + ownFrames(spinner.getStackTrace()) + " "
                + spinner.join(java.time.Duration.ofMillis(5)));
        flag = true;
        spinner.join();
        System.out.println(spinner.getState() + " " + spinner.getStackTrace().length + " " + spinner.getThreadGroup());
        try {
            spinner.start();
        } catch (IllegalThreadStateException e) {
            System.out.println(e);
        }
        Thread failing = builder.unstarted(() -> { throw new IllegalStateException("failed"); });
        failing.setUncaughtExceptionHandler((thread, e) -> {
            System.out.println(e.getMessage() + " while " + thread.getState() + " " + thread.isAlive());
            throw new AssertionError();
        });
        System.out.println(failing.getState() + " " + failing.isAlive());
        failing.start();
        failing.join();
    }

    static void groups() throws InterruptedException {
        ThreadGroup group = new ThreadGroup("workers") {
            @Override
            public void uncaughtException(Thread thread, Throwable e) {
                System.out.println(getName() + " heard from " + thread.getName() + ": " + e);
            }
        };
        Thread sleeper = new Thread(new ThreadGroup(group, "inner"), () -> {
            while (!Thread.interrupted()) LockSupport.park();
            throw new ArithmeticException();
        }, "sleeper");
        sleeper.start();
        Thread[] found = new Thread[4];
        System.out.println(group.activeCount() + " " + group.enumerate(found) + " " + found[0].getName());
        reach(sleeper, Thread.State.WAITING);
        Map<Thread, StackTraceElement[]> all = Thread.getAllStackTraces();
        System.out.println(all.get(sleeper)[0].getMethodName() + " " + all.get(sleeper)[1].getMethodName() + " "
                + ownFrames(all.get(Thread.currentThread())));
        group.interrupt();
        sleeper.join();
        System.out.println(group.activeCount() + " " + Thread.getAllStackTraces().containsKey(sleeper));
    }

    public static void main(String[] args) throws InterruptedException {
        // The first thread starts while this one holds a monitor twice.
        builder = Thread.ofPlatform();
        Thread first;
        synchronized (LOCK) {
            synchronized (LOCK) {
                first = start(() -> waitTwiceEntered(1));
            }
            reach(first, Thread.State.BLOCKED);
        }
        first.join();
        for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            builder = kind;
            interrupts();
            monitors();
            lives();
        }
        groups();
    }
}
