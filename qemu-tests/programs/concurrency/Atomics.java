// Checks atomic classes, field updaters and VarHandles under contention, including neighbouring sub-word elements.
// stress: 100
import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.*;

public class Atomics {
    record Link(int value, Link next) {}

    static final VarHandle TOTAL, REAL, FLAGS;
    static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final AtomicIntegerFieldUpdater<Atomics> HITS = AtomicIntegerFieldUpdater.newUpdater(Atomics.class, "hits");
    static {
        try {
            TOTAL = MethodHandles.lookup().findVarHandle(Atomics.class, "total", long.class);
            REAL = MethodHandles.lookup().findVarHandle(Atomics.class, "real", double.class);
            FLAGS = MethodHandles.lookup().findStaticVarHandle(Atomics.class, "flags", short.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static short flags;
    volatile int hits;
    long total;
    double real;

    public static void main(String[] args) throws InterruptedException {
        Atomics shared = new Atomics();
        AtomicLong maximum = new AtomicLong();
        AtomicReference<Link> stack = new AtomicReference<>();
        LongAdder adder = new LongAdder();
        byte[] bytes = new byte[9];
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            int me = t;
            threads[t] = Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 20_001; i++) {
                    int value = i;
                    HITS.incrementAndGet(shared);
                    TOTAL.getAndAdd(shared, 1L << 31);
                    REAL.getAndAdd(shared, 0.25);
                    BYTES.getAndAdd(bytes, me + 1, (byte) (me - 2));
                    FLAGS.getAndBitwiseXor((short) (0x1000 << me));
                    maximum.accumulateAndGet((long) i * me, Math::max);
                    stack.updateAndGet(top -> new Link(value, top));
                    adder.add(i);
                }
            });
        }
        for (Thread t : threads) t.join();
        long stacked = 0;
        for (Link l = stack.get(); l != null; l = l.next()) stacked += l.value();
        System.out.println(shared.hits + " " + shared.total + " " + shared.real + " " + flags + " " + maximum + " " + adder
                + " " + stacked);
        System.out.println(Arrays.toString(bytes) + " " + Long.toHexString((long) LONGS.get(bytes, 1)));

        REAL.setRelease(shared, -0.0);
        System.out.println(REAL.compareAndSet(shared, 0.0, 1.0) + " " + (double) REAL.compareAndExchange(shared, -0.0, 2.0)
                + " " + (Object) REAL.getAcquire(shared));
        try { BYTES.getVolatile(bytes, 9); } catch (IndexOutOfBoundsException e) { System.out.println("out of bounds"); }
        try { TOTAL.set((Object) "wrong", 1L); } catch (ClassCastException e) { System.out.println("wrong receiver"); }
        try { TOTAL.set(shared, 1.5); } catch (WrongMethodTypeException e) { System.out.println("wrong type"); }
    }
}
