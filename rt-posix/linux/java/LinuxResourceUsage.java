package rimage.rt.linux;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.List;
import rimage.rt.Words;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.monitoring.ResourceUsage;

/** The machine's memory and processors, as {@code /proc} reports them. */
final class LinuxResourceUsage extends ResourceUsage {
    /** The columns of a processor's line in {@code /proc/stat}. Later ones are counted twice. */
    private static final int IDLE = 4;
    private static final int WAITING = 5;
    private static final int LAST_COLUMN = 8;

    static long memory(String file, String key) {
        long kilobytes = LinuxProcesses.figure(file, key);
        return kilobytes < 0 ? -1 : kilobytes << 10;
    }

    /** The busy and total nanoseconds of one line of {@code /proc/stat}, or null. */
    static long[] times(String processor) {
        for (List<String> row : SystemFile.table("/proc/stat")) {
            if (row.getFirst().equals(processor)) {
                long[] times = new long[2];
                for (int column = 1; column <= LAST_COLUMN && column < row.size(); column++) {
                    long nanos = Words.number(row.get(column)) * LinuxProcesses.MILLIS_PER_TICK * 1_000_000;
                    times[0] += column == IDLE || column == WAITING ? 0 : nanos;
                    times[1] += nanos;
                }
                return times;
            }
        }
        return null;
    }

    @Override
    protected long size(Size which) {
        return switch (which) {
            case VIRTUAL_MEMORY -> memory("/proc/self/status", "VmSize:");
            case TOTAL_MEMORY -> memory("/proc/meminfo", "MemTotal:");
            case FREE_MEMORY -> memory("/proc/meminfo", "MemFree:");
            case TOTAL_SWAP -> memory("/proc/meminfo", "SwapTotal:");
            case FREE_SWAP -> memory("/proc/meminfo", "SwapFree:");
        };
    }

    @Override
    public long[] processorTimes() {
        return times("cpu");
    }

    @Override
    public String descriptorFolder() {
        return "/proc/self/fd";
    }

    /** The file has two decimals for each average. */
    @Override
    public int loadAverages(double[] averages, int count) {
        List<String> words = SystemFile.words(SystemFile.text("/proc/loadavg").replace(".", ""));
        if (words.size() < count) {
            return -1;
        }
        for (int i = 0; i < count; i++) {
            averages[i] = Words.number(words.get(i)) / 100.0;
        }
        return count;
    }

    /** The JDK calls these only for a process in a container. */
    @TargetClass(className = "com.sun.management.internal.OperatingSystemImpl")
    static final class Target_OperatingSystemImpl {
        @Substitute
        private double getSingleCpuLoad0(int processor) {
            return load("cpu" + processor, times("cpu" + processor));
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
