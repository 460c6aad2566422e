// stress: 5000
// run: -Xmx64m -Dmarker=set
import java.lang.management.*;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The platform's beans, directly and through the MBean server, by facts that hold on any virtual machine. */
public class ManagementBeans {
    static Object sink;

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        long uptime = runtime.getUptime();
        Thread.sleep(5);
        System.out.println("runtime " + (runtime.getUptime() > uptime) + " " + runtime.getManagementSpecVersion() + " "
                + (Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 5000) + " "
                + runtime.getInputArguments().contains("-Dmarker=set") + " "
                + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100));
        system();
        memory();
        threads();
        usage();
        server();
    }

    static void system() throws Exception {
        var system = (com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println("system " + system.getTotalMemorySize() + " " + (system.getSystemLoadAverage() >= 0) + " "
                + (system.getFreeMemorySize() < system.getTotalMemorySize()) + " " + (system.getProcessCpuTime() > 0) + " "
                + (system.getCpuLoad() <= 1) + " " + (system.getOpenFileDescriptorCount() >= 3));
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    static void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        sink = new byte[16 << 20];
        MemoryUsage full = memory.getHeapMemoryUsage();
        long before = collections();
        sink = null;
        memory.gc();
        long peak = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getPeakUsage().getUsed()).sum();
        System.out.println("heap " + (full.getUsed() >= 16 << 20) + " " + (full.getMax() <= 64 << 20) + " "
                + (memory.getHeapMemoryUsage().getUsed() < 16 << 20) + " " + (collections() > before) + " " + (peak >= 16 << 20));
    }

    /** What another thread has used, while it lives and after. */
    static void usage() throws InterruptedException {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long total = threads.getTotalThreadAllocatedBytes();
        var hasWorked = new java.util.concurrent.CountDownLatch(1);
        var mayEnd = new java.util.concurrent.Semaphore(0);
        Thread worker = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 200; i++) sink = new byte[i == 0 ? 4_000_000 : 30_000];
            while (threads.getCurrentThreadCpuTime() < 50_000_000) Thread.onSpinWait();
            hasWorked.countDown();
            mayEnd.acquireUninterruptibly();
        });
        hasWorked.await();
        long[] ids = {worker.threadId(), 1L << 40};
        long[] bytes = threads.getThreadAllocatedBytes(ids), nanos = threads.getThreadCpuTime(ids);
        System.out.println("usage " + (bytes[0] >= 9_970_000 && bytes[0] < 10_500_000) + " " + bytes[1] + " " + (nanos[0] >= 49_000_000)
                + " " + nanos[1] + " " + (threads.getThreadUserTime(ids[0]) >= 0));
        mayEnd.release();
        worker.join();
        System.out.println("ended " + threads.getThreadAllocatedBytes(ids[0]) + " " + threads.getThreadCpuTime(ids[0]) + " "
                + (threads.getTotalThreadAllocatedBytes() - total >= 9_970_000));
    }

    /** One thread holds a monitor and wants a lock, and the other the reverse. */
    static void threads() throws InterruptedException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long started = threads.getTotalStartedThreadCount();
        System.out.println("no deadlock " + threads.findDeadlockedThreads());
        Object monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        Runnable meet = () -> {
            for (both.countDown(); both.getCount() > 0; ) Thread.yield();
        };
        Thread first = Thread.ofPlatform().daemon().name("first").start(() -> {
            synchronized (monitor) {
                meet.run();
                lock.lock();
            }
        });
        Thread second = Thread.ofPlatform().daemon().name("second").start(() -> {
            lock.lock();
            meet.run();
            synchronized (monitor) {
                sink = monitor;
            }
        });
        while (first.getState() != Thread.State.WAITING || second.getState() != Thread.State.BLOCKED
                || threads.findDeadlockedThreads() == null) {
            Thread.sleep(1);
        }
        for (ThreadInfo info : threads.getThreadInfo(Arrays.stream(threads.findDeadlockedThreads()).sorted().toArray(), 2)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + ", frames " + info.getStackTrace().length + ", counted "
                    + ((info.getThreadState() == Thread.State.BLOCKED ? info.getBlockedCount() : info.getWaitedCount()) > 0));
        }
        for (ThreadInfo info : threads.getThreadInfo(new long[] {first.threadId(), second.threadId()}, true, false)) {
            System.out.println("holds " + Arrays.stream(info.getLockedMonitors()).map(LockInfo::getClassName).toList());
        }
        System.out.println("threads " + threads.findMonitorDeadlockedThreads() + " " + threads.getThreadInfo(1L << 40) + " "
                + (threads.getTotalStartedThreadCount() >= started + 2) + " " + (threads.getPeakThreadCount() >= 3) + " "
                + (threads.getDaemonThreadCount() == threads.getThreadCount() - 1) + " "
                + (threads.getCurrentThreadCpuTime() > 0) + " " + (threads.getCurrentThreadUserTime() >= 0));
    }

    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Object usage = server.getAttribute(new ObjectName(ManagementFactory.MEMORY_MXBEAN_NAME), "HeapMemoryUsage");
        System.out.println("open data " + ((CompositeData) usage).getCompositeType().keySet());
        ThreadMXBean remote = ManagementFactory.getPlatformMXBean(server, ThreadMXBean.class);
        ThreadInfo own = remote.getThreadInfo(Thread.currentThread().threadId(), 1);
        System.out.println("proxy " + own.getThreadName() + " " + own.getThreadState() + " " + own.getStackTrace().length);
        System.out.println("logging " + ManagementFactory.getPlatformMXBean(server, PlatformLoggingMXBean.class).getLoggerLevel(""));
        System.out.println("buffers " + server.queryNames(new ObjectName("java.nio:*"), null).stream().sorted().toList());
    }
}
