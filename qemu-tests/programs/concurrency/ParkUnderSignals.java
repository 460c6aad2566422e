// needs: system
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Signal;

/** A signal that arrives at a parked thread does not end its pause. */
public class ParkUnderSignals {
    public static void main(String[] args) throws InterruptedException {
        Signal signal = new Signal("WINCH");
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(signal, _ -> handled.countDown());
        Thread main = Thread.currentThread();
        Thread sender = new Thread(() -> {
            while (main.getState() == Thread.State.RUNNABLE) Thread.yield();
            for (int i = 0; i < 5; i++) {
                LockSupport.parkNanos(10_000_000);
                Signal.raise(signal);
            }
        });
        sender.start();
        long start = System.nanoTime();
        LockSupport.parkNanos(300_000_000);
        System.out.println(System.nanoTime() - start >= 300_000_000);
        handled.await();
        sender.join();
    }
}
