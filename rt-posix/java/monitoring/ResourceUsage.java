package rimage.rt.posix.monitoring;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.misc.Unsafe;
import rimage.rt.annotate.Leaf;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.io.Directory;

/** What the management beans report of the machine's memory and processors. A figure that is not known is -1. */
public class ResourceUsage {
    /** The sizes in bytes that a system reports. */
    public enum Size { VIRTUAL_MEMORY, TOTAL_MEMORY, FREE_MEMORY, TOTAL_SWAP, FREE_SWAP }

    /** For each subject of {@link #load}, its busy and total times at the last query. */
    private static final Map<String, long[]> LAST_TIMES = new HashMap<>();

    public ResourceUsage() {}

    @Leaf("rt_process_cpu_time")
    public static native long processNanos();

    protected long size(Size which) {
        return -1;
    }

    /** Returns the busy and the total nanoseconds of all processors, or null. */
    protected long[] processorTimes() {
        return null;
    }

    /** Stores up to three load averages, and returns how many it has stored. */
    protected int loadAverages(double[] averages, int count) {
        return -1;
    }

    /** The folder that lists this process's open descriptors. */
    protected String descriptorFolder() {
        return "/dev/fd";
    }

    /** Returns the share of the time since the last query for which the subject was busy. */
    public static synchronized double load(String subject, long[] times) {
        if (times == null) {
            return -1;
        }
        long[] last = LAST_TIMES.getOrDefault(subject, new long[2]);
        LAST_TIMES.put(subject, times);
        return times[1] == last[1] ? 0 : Math.clamp((double) (times[0] - last[0]) / (times[1] - last[1]), 0, 1);
    }

    static ResourceUsage current() {
        return PosixPlatform.current().resourceUsage;
    }

    @TargetClass(className = "com.sun.management.internal.OperatingSystemImpl")
    static final class Target_OperatingSystemImpl {
        @Substitute
        private static void initialize0() {}

        @Substitute
        private long getCommittedVirtualMemorySize0() {
            return current().size(Size.VIRTUAL_MEMORY);
        }

        @Substitute
        private long getTotalMemorySize0() {
            return current().size(Size.TOTAL_MEMORY);
        }

        @Substitute
        private long getFreeMemorySize0() {
            return current().size(Size.FREE_MEMORY);
        }

        @Substitute
        private long getTotalSwapSpaceSize0() {
            return current().size(Size.TOTAL_SWAP);
        }

        @Substitute
        private long getFreeSwapSpaceSize0() {
            return current().size(Size.FREE_SWAP);
        }

        @Substitute
        private long getMaxFileDescriptorCount0() {
            return Posix.descriptorLimit();
        }

        @Substitute
        private long getOpenFileDescriptorCount0() {
            // Listing the folder takes one descriptor itself.
            String[] open = Directory.list(current().descriptorFolder());
            return open == null ? -1 : open.length - 1;
        }

        @Substitute
        private long getProcessCpuTime0() {
            return processNanos();
        }

        @Substitute
        private double getProcessCpuLoad0() {
            long[] times = current().processorTimes();
            return load("process", times == null ? null : new long[] {processNanos(), times[1]});
        }

        @Substitute
        private double getCpuLoad0() {
            return load("cpu", current().processorTimes());
        }
    }

    @TargetClass(Unsafe.class)
    static final class Target_Unsafe {
        @Substitute
        private int getLoadAverage0(double[] averages, int count) {
            return current().loadAverages(averages, count);
        }
    }
}
