import com.sun.management.OperatingSystemMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/**
 * Times one kernel in steady state, and prints its checksum and the nanoseconds of one operation.
 *
 * <p>The arguments are the kernel's name, the least milliseconds of warm-up, and the least milliseconds of a sample.
 * Without arguments it lists the kernels.
 */
final class Harness {
    /** A fixed number of operations. It must give the same checksum every time. */
    interface Round {
        long run(int operations) throws Throwable;
    }

    interface Setup {
        Round make() throws Throwable;
    }

    private record Kernel(int operations, Setup setup) {}

    private static final int SAMPLES = 5;
    private static final long MILLISECOND = 1_000_000;
    private static final Map<String, Kernel> KERNELS = new LinkedHashMap<>();
    private static final Deque<AutoCloseable> RESOURCES = new ArrayDeque<>();

    /** A kernel that measures something other than the time of an operation, such as a pause, stores it here. */
    static long reported;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private final Round round;
    private final int operations;
    private final long checksum;
    private final long sampleTime;
    /** Whether all of the work is on this thread, whose processor time then counts. Otherwise elapsed time does. */
    private final boolean isAlone;

    private Harness(String name, long sampleTime) throws Throwable {
        this.sampleTime = sampleTime;
        isAlone = !name.startsWith("mt-") && !name.startsWith("gc-");
        round = KERNELS.get(name).setup().make();
        operations = KERNELS.get(name).operations();
        checksum = round.run(operations);
    }

    /** A name starts with {@code mt-} or {@code gc-} if other threads or the collector do much of the work. */
    static void add(String name, int operations, Setup setup) {
        KERNELS.put(name, new Kernel(operations, setup));
    }

    static <T extends AutoCloseable> T closing(T resource) {
        RESOURCES.push(resource);
        return resource;
    }

    static void run(String[] args) throws Throwable {
        if (args.length == 0) {
            KERNELS.keySet().forEach(System.out::println);
            return;
        }
        Harness harness = new Harness(args[0], Long.parseLong(args[2]) * MILLISECOND);
        harness.warmUp(Long.parseLong(args[1]) * MILLISECOND);
        double result = harness.sample();
        for (int i = 1; i < SAMPLES; i++) {
            double next = harness.sample();
            // The best sample of a pause would be one without a collection.
            result = reported != 0 ? Math.max(result, next) : Math.min(result, next);
        }
        System.out.println(harness.checksum + " " + result);
        while (!RESOURCES.isEmpty()) {
            RESOURCES.pop().close();
        }
    }

    /**
     * Runs for that much processor time, and then until a JIT compiler is idle, but at most 12 times as long. By
     * elapsed time, a busy machine would leave HotSpot in its first tier.
     */
    private void warmUp(long least) throws Throwable {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        long start = system.getProcessCpuTime();
        for (int calmSpells = 0; calmSpells < 2 && system.getProcessCpuTime() - start < 12 * least; ) {
            long before = system.getProcessCpuTime();
            long own = threads.getCurrentThreadUserTime();
            long compiling = jit == null ? 0 : jit.getTotalCompilationTime();
            long spent;
            do {
                sample();
                spent = system.getProcessCpuTime() - before;
            } while (spent < least / 2);
            // The first touch of a large eden shows as system time, and can slow a kernel twentyfold.
            boolean isHelped = isAlone && threads.getCurrentThreadUserTime() - own < spent * 0.8;
            boolean isBusy = jit != null && (isHelped || (jit.getTotalCompilationTime() - compiling) * MILLISECOND > spent / 15);
            calmSpells = isBusy ? 0 : calmSpells + 1;
        }
    }

    private long now() {
        return isAlone ? threads.getCurrentThreadCpuTime() : System.nanoTime();
    }

    /** Has as many rounds as fill its time, so that it holds its share of collections. */
    private double sample() throws Throwable {
        long start = now();
        long done = 0;
        reported = 0;
        // Reading a thread's processor time is a system call, which would show beside short rounds.
        for (long end = System.nanoTime() + sampleTime; System.nanoTime() < end; done += operations) {
            long sum = round.run(operations);
            if (sum != checksum) {
                throw new AssertionError("the checksum " + checksum + " became " + sum);
            }
        }
        return reported != 0 ? reported : (double) (now() - start) / done;
    }

    static byte[] bytes(int count, long seed) {
        byte[] bytes = new byte[count];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static int[] ints(int count, int bound, long seed) {
        Random random = new Random(seed);
        int[] ints = new int[count];
        for (int i = 0; i < count; i++) {
            ints[i] = random.nextInt(bound);
        }
        return ints;
    }

    static String[] words(int count, long seed) {
        Random random = new Random(seed);
        String[] words = new String[count];
        for (int i = 0; i < count; i++) {
            char[] letters = new char[3 + random.nextInt(8)];
            for (int j = 0; j < letters.length; j++) {
                letters[j] = (char) ('a' + random.nextInt(26));
            }
            words[i] = new String(letters);
        }
        return words;
    }
}
