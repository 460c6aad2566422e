package rimage.rt.posix;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.List;
import rimage.rt.annotate.Leaf;

/** What the management beans say of the machine's memory and processors. A figure that is not known is -1. */
public final class ResourceUsage {
    /** The columns of a processor's line in {@code /proc/stat}. Later ones are counted twice. */
    private static final int IDLE = 4;
    private static final int WAITING = 5;
    private static final int LAST_COLUMN = 8;

    private ResourceUsage() {}

    @Leaf("rt_process_cpu_time")
    static native long processNanos();

    @Leaf("rt_thread_cpu_time")
    public static native long ofThread(int kernelId, boolean onlyUser);

    static long memory(String file, String key) {
        long kilobytes = ProcessTable.figure(file, key);
        return kilobytes < 0 ? -1 : kilobytes << 10;
    }

    /** The busy and total nanoseconds of one line of {@code /proc/stat}, or null. */
    static long[] times(String processor) {
        for (List<String> row : SystemFile.table("/proc/stat")) {
            if (row.getFirst().equals(processor)) {
                long[] times = new long[2];
                for (int column = 1; column <= LAST_COLUMN && column < row.size(); column++) {
                    long nanos = SystemFile.number(row.get(column)) * ProcessTable.MILLIS_PER_TICK * 1_000_000;
                    times[0] += column == IDLE || column == WAITING ? 0 : nanos;
                    times[1] += nanos;
                }
                return times;
            }
        }
        return null;
    }

    @TargetClass(className = "com.sun.management.internal.OperatingSystemImpl")
    static final class Target_OperatingSystemImpl {
        @Substitute
        private static void initialize0() {}

        @Substitute
        private long getCommittedVirtualMemorySize0() {
            return memory("/proc/self/status", "VmSize:");
        }

        @Substitute
        private long getTotalMemorySize0() {
            return memory("/proc/meminfo", "MemTotal:");
        }

        @Substitute
        private long getFreeMemorySize0() {
            return memory("/proc/meminfo", "MemFree:");
        }

        @Substitute
        private long getTotalSwapSpaceSize0() {
            return memory("/proc/meminfo", "SwapTotal:");
        }

        @Substitute
        private long getFreeSwapSpaceSize0() {
            return memory("/proc/meminfo", "SwapFree:");
        }

        @Substitute
        private long getMaxFileDescriptorCount0() {
            return Posix.descriptorLimit();
        }

        /** The listing itself takes one. */
        @Substitute
        private long getOpenFileDescriptorCount0() {
            String[] open = Directory.list("/proc/self/fd");
            return open == null ? -1 : open.length - 1;
        }

        @Substitute
        private long getProcessCpuTime0() {
            return processNanos();
        }

        @Substitute
        private double getProcessCpuLoad0() {
            long[] times = times("cpu");
            return Loads.since("process", times == null ? null : new long[] {processNanos(), times[1]});
        }

        @Substitute
        private double getCpuLoad0() {
            return Loads.since("cpu", times("cpu"));
        }

        @Substitute
        private double getSingleCpuLoad0(int processor) {
            return Loads.since("cpu" + processor, times("cpu" + processor));
        }

        @Substitute
        private int getHostOnlineCpuCount0() {
            int count = 0;
            for (List<String> row : SystemFile.table("/proc/stat")) {
                count += row.getFirst().startsWith("cpu") && !row.getFirst().equals("cpu") ? 1 : 0;
            }
            return count == 0 ? -1 : count;
        }
    }

    @TargetClass(className = "jdk.internal.platform.CgroupMetrics")
    static final class Target_CgroupMetrics {
        @Substitute
        private static boolean isUseContainerSupport() {
            return true;
        }

        @Substitute
        private static long getTotalMemorySize0() {
            return memory("/proc/meminfo", "MemTotal:");
        }

        @Substitute
        private static long getTotalSwapSize0() {
            return memory("/proc/meminfo", "SwapTotal:");
        }
    }
}
