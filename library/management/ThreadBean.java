package rimage.rt.management;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import rimage.rt.threads.ThreadFacts;

/**
 * The management bean for threads. Of the optional features it supports CPU time, allocated bytes and lists of
 * monitors.
 */
final class ThreadBean {
    /** Reported as a thread's blocked and waited times, which are not measured. */
    private static final long UNKNOWN = -1;

    private ThreadBean() {}

    /** The lock that a thread waits for, and the lock's owner. Either may be null. */
    private record Wait(Object lock, Thread owner) {
        static Wait of(Thread thread) {
            Object monitor = ThreadFacts.awaitedMonitor(thread);
            if (monitor != null) {
                return new Wait(monitor, ThreadFacts.ownerOf(monitor));
            }
            Object blocker = thread.getState() == Thread.State.RUNNABLE ? null : LockSupport.getBlocker(thread);
            return new Wait(blocker, blocker instanceof Target_Ownable lock ? lock.exclusiveOwnerThread : null);
        }
    }

    /** Returns the live platform thread with this identifier, or null. The identifier 0 means the calling thread. */
    static Thread find(long id) {
        if (id == 0) {
            return Thread.currentThread().isVirtual() ? null : Thread.currentThread();
        }
        for (Thread thread : ThreadFacts.all()) {
            if (thread.threadId() == id) {
                return thread;
            }
        }
        return null;
    }

    /** Describes a thread, or returns null if there is no such thread. A negative depth means no limit. */
    static ThreadInfo describe(long id, int depth, boolean withMonitors) {
        Thread thread = find(id);
        if (thread == null) {
            return null;
        }
        int status = ThreadFacts.status(thread);
        Wait wait = Wait.of(thread);
        StackTraceElement[] frames = depth == 0 ? new StackTraceElement[0] : thread.getStackTrace();
        frames = Arrays.copyOf(frames, depth < 0 ? frames.length : Math.min(depth, frames.length));
        Object[] monitors = withMonitors ? ThreadFacts.heldMonitors(thread) : new Object[0];
        // The runtime does not know which frame entered a monitor.
        int[] depths = new int[monitors.length];
        Arrays.fill(depths, -1);
        return (ThreadInfo) (Object) new Target_ThreadInfo(thread, status, wait.lock, wait.owner,
                ThreadFacts.blockedCount(thread), UNKNOWN, ThreadFacts.waitedCount(thread), UNKNOWN, frames,
                monitors, depths, null);
    }

    /**
     * Finds the threads on a cycle of waits. Threads keep running meanwhile, so only a wait that is seen twice counts.
     */
    static Thread[] deadlocked(boolean onlyMonitors) {
        Map<Thread, Wait> earlier = waits(onlyMonitors);
        Map<Thread, Thread> owners = new LinkedHashMap<>();
        waits(onlyMonitors).forEach((thread, wait) -> {
            Wait before = earlier.get(thread);
            if (before != null && before.lock == wait.lock && before.owner == wait.owner) {
                owners.put(thread, wait.owner);
            }
        });
        return owners.keySet().stream().filter(thread -> isOnCycle(thread, owners)).toArray(Thread[]::new);
    }

    private static Map<Thread, Wait> waits(boolean onlyMonitors) {
        Map<Thread, Wait> waits = new LinkedHashMap<>();
        for (Thread thread : ThreadFacts.all()) {
            Wait wait = Wait.of(thread);
            boolean isParked = !onlyMonitors && wait.lock == LockSupport.getBlocker(thread);
            if (wait.owner != null && (isParked || thread.getState() == Thread.State.BLOCKED)) {
                waits.put(thread, wait);
            }
        }
        return waits;
    }

    private static boolean isOnCycle(Thread start, Map<Thread, Thread> owners) {
        Thread next = owners.get(start);
        for (int steps = 0; next != null && next != start && steps < owners.size(); steps++) {
            next = owners.get(next);
        }
        return next == start;
    }

    @TargetClass(AbstractOwnableSynchronizer.class)
    static final class Target_Ownable {
        @Alias
        Thread exclusiveOwnerThread;
    }

    @TargetClass(ThreadInfo.class)
    static final class Target_ThreadInfo {
        @Alias
        Target_ThreadInfo(Thread thread, int status, Object lock, Thread owner, long blockedCount, long blockedTime,
                long waitedCount, long waitedTime, StackTraceElement[] frames, Object[] monitors, int[] depths,
                Object[] synchronizers) {}
    }

    @TargetClass(className = "sun.management.VMManagementImpl")
    static final class Target_ThreadCounts {
        @Substitute
        long getTotalThreadCount() {
            return ThreadFacts.startedCount();
        }

        @Substitute
        int getLiveThreadCount() {
            return ThreadFacts.all().length;
        }

        @Substitute
        int getPeakThreadCount() {
            return ThreadFacts.peakCount();
        }

        @Substitute
        int getDaemonThreadCount() {
            return (int) Arrays.stream(ThreadFacts.all()).filter(Thread::isDaemon).count();
        }
    }

    @TargetClass(className = "sun.management.ThreadImpl")
    static final class Target_ThreadImpl {
        @Substitute
        private static Thread[] getThreads() {
            return ThreadFacts.all();
        }

        @Substitute
        private static void getThreadInfo1(long[] ids, int depth, ThreadInfo[] result) {
            Arrays.setAll(result, index -> describe(ids[index], depth, false));
        }

        /**
         * Null {@code ids} means all threads. The check is needed because one of the JDK's callers does not check what
         * is supported.
         */
        @Substitute
        private static ThreadInfo[] dumpThreads0(long[] ids, boolean monitors, boolean synchronizers, int depth) {
            if (synchronizers) {
                throw new UnsupportedOperationException("Listing a thread's synchronizers is not supported by rimage");
            }
            long[] chosen = ids != null ? ids : Arrays.stream(getThreads()).mapToLong(Thread::threadId).toArray();
            return Arrays.stream(chosen).mapToObj(id -> describe(id, depth, monitors)).toArray(ThreadInfo[]::new);
        }

        @Substitute
        private static Thread[] findMonitorDeadlockedThreads0() {
            return deadlocked(true);
        }

        /** The original refuses unless a thread's synchronizers can be listed, which finding cycles does not need. */
        @Substitute
        long[] findDeadlockedThreads() {
            Thread[] threads = deadlocked(false);
            return threads.length == 0 ? null : Arrays.stream(threads).mapToLong(Thread::threadId).toArray();
        }

        @Substitute
        private static void resetPeakThreadCount0() {
            ThreadFacts.resetPeak();
        }

        @Substitute
        private static long getThreadTotalCpuTime0(long id) {
            Thread thread = find(id);
            return thread == null ? -1 : ThreadFacts.time(thread, false);
        }

        @Substitute
        private static long getThreadUserCpuTime0(long id) {
            Thread thread = find(id);
            return thread == null ? -1 : ThreadFacts.time(thread, true);
        }

        @Substitute
        private static long getThreadAllocatedMemory0(long id) {
            Thread thread = find(id);
            return thread == null ? -1 : ThreadFacts.allocatedBytes(thread);
        }

        @Substitute
        private static void getThreadTotalCpuTime1(long[] ids, long[] result) {
            Arrays.setAll(result, index -> getThreadTotalCpuTime0(ids[index]));
        }

        @Substitute
        private static void getThreadUserCpuTime1(long[] ids, long[] result) {
            Arrays.setAll(result, index -> getThreadUserCpuTime0(ids[index]));
        }

        @Substitute
        private static void getThreadAllocatedMemory1(long[] ids, long[] result) {
            Arrays.setAll(result, index -> getThreadAllocatedMemory0(ids[index]));
        }

        @Substitute
        private static long getTotalThreadAllocatedMemory() {
            return ThreadFacts.totalAllocatedBytes();
        }

        /** The heap always counts allocated bytes. */
        @Substitute
        private static void setThreadAllocatedMemoryEnabled0(boolean isEnabled) {}

        /** The kernel always measures CPU time. */
        @Substitute
        private static void setThreadCpuTimeEnabled0(boolean isEnabled) {}

        /** These methods are never reached, since the bean reports contention monitoring as unsupported. */
        @Delete
        private static native void setThreadContentionMonitoringEnabled0(boolean isEnabled);

        @Delete
        private static native void resetContentionTimes0(long id);
    }
}
