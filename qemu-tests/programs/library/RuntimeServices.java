// Checks what one thread needs of the VM: monitors, interrupts, identity, interning, references and the main thread.
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

public class RuntimeServices {
    interface Action { void run() throws Exception; }

    static final Object FROM_THE_BUILD = new Object();
    static final int HASH_FROM_THE_BUILD = FROM_THE_BUILD.hashCode();
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    static void attempt(String name, Action action) {
        try {
            action.run();
            System.out.println(name + ": ok");
        } catch (Exception e) {
            System.out.println(name + ": " + e);
        }
    }

    static int nest(Object[] locks, int depth) {
        if (depth == locks.length) return Thread.holdsLock(locks[0]) ? depth : -1;
        synchronized (locks[depth]) { return nest(locks, depth + 1); }
    }

    static void monitors() {
        Object lock = new Object();
        attempt("notify", lock::notify);
        attempt("wait", () -> lock.wait(1));
        attempt("timed wait", () -> { synchronized (lock) { synchronized (lock) { lock.notifyAll(); lock.wait(2); } } });
        attempt("negative wait", () -> lock.wait(-1));
        Thread.currentThread().interrupt();
        attempt("interrupted wait", () -> { synchronized (lock) { lock.wait(); } });
        Thread.currentThread().interrupt();
        attempt("interrupted sleep", () -> Thread.sleep(60_000));
        Object[] locks = new Object[100];
        java.util.Arrays.setAll(locks, i -> i % 3 == 0 ? lock : new Object());
        System.out.println(nest(locks, 0) + " " + Thread.holdsLock(lock) + " " + Thread.interrupted());

        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        ReentrantLock explicit = new ReentrantLock();
        explicit.lock();
        attempt("await", () -> System.out.println(explicit.newCondition().await(1, TimeUnit.MILLISECONDS)));
    }

    static void identity(String suffix) {
        IdentityHashMap<Object, Integer> map = new IdentityHashMap<>();
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            keys.add(new int[i % 5]);
            map.put(keys.get(i), i);
        }
        System.gc();
        System.out.println(keys.stream().mapToInt(map::get).sum() + " " + (FROM_THE_BUILD.hashCode() == HASH_FROM_THE_BUILD)
                + " " + System.identityHashCode(null));
        String fresh = "never a literal" + suffix.length();
        System.out.println((("lit" + suffix).intern() == "literal") + " " + (fresh.intern() == fresh)
                + " " + (new String(fresh).intern() == fresh) + " " + (("\u4e16" + suffix).intern() == "\u4e16eral"));
    }

    static void references() {
        Object held = new Object();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(held, queue);
        PhantomReference<Object> phantom = new PhantomReference<>(held, queue);
        WeakHashMap<Object, String> map = new WeakHashMap<>();
        map.put(held, "kept");
        System.gc();
        System.out.println((weak.get() == held) + " " + phantom.refersTo(held) + " " + weak.enqueue() + " " + (queue.poll() == weak)
                + " " + weak.get() + " " + map.get(held));
        Cleaner.Cleanable cleanable = Cleaner.create().register(held, () -> System.out.println("cleaned"));
        cleanable.clean();
        cleanable.clean();
    }

    public static void main(String[] args) {
        monitors();
        identity(args.length == 0 ? "eral" : "");
        references();
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getState() + " " + main.isAlive() + " " + main.isDaemon() + " "
                + main.getThreadGroup().getParent().getName() + " " + main.getContextClassLoader().getName());
        Thread other = new Thread(() -> System.out.println("run directly"));
        other.run();
        System.out.println(other.getName() + " " + other.getState());
        ThreadLocal<int[]> counter = ThreadLocal.withInitial(() -> new int[1]);
        counter.get()[0]++;
        ScopedValue.where(USER, "scoped").run(() -> System.out.println(counter.get()[0] + " " + USER.get()));

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        main.setUncaughtExceptionHandler((thread, e) -> {
            System.out.println("handled " + e + " on " + thread.getName());
            System.exit(7);
        });
        throw new IllegalStateException("last");
    }
}
