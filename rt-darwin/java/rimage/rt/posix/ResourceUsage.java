package rimage.rt.posix;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/** What the management beans say of the machine's memory and processors. A figure that is not known is -1. */
public final class ResourceUsage {
    private static final long NANOS_PER_TICK = 10_000_000;

    private ResourceUsage() {}

    @Leaf("rt_process_cpu_time")
    static native long processNanos();

    @Leaf("rt_thread_cpu_time")
    public static native long ofThread(int kernelId, boolean onlyUser);

    @Transition("rt_virtual_size")
    static native long virtualSize();

    @Transition("rt_processor_ticks")
    private static native int ticks(long out);

    /** The busy and total nanoseconds of all processors, or null. */
    static long[] times() {
        long buffer = NativeMemory.buffer();
        return ticks(buffer) < 0 ? null : new long[] {
            NativeMemory.pointer(buffer, 0) * NANOS_PER_TICK, NativeMemory.pointer(buffer, 1) * NANOS_PER_TICK,
        };
    }

    @TargetClass(className = "com.sun.management.internal.OperatingSystemImpl")
    static final class Target_OperatingSystemImpl {
        @Substitute
        private static void initialize0() {}

        @Substitute
        private long getCommittedVirtualMemorySize0() {
            return virtualSize();
        }

        @Substitute
        private long getTotalMemorySize0() {
            return Kernel.figure("hw.memsize");
        }

        @Substitute
        private long getFreeMemorySize0() {
            return Math.max(Kernel.figure("vm.page_free_count") * Imports.pageSize(), -1);
        }

        @Substitute
        private long getTotalSwapSpaceSize0() {
            return Kernel.figure("vm.swapusage", 0);
        }

        @Substitute
        private long getFreeSwapSpaceSize0() {
            return Kernel.figure("vm.swapusage", 1);
        }

        @Substitute
        private long getMaxFileDescriptorCount0() {
            return Posix.descriptorLimit();
        }

        @Substitute
        private long getOpenFileDescriptorCount0() {
            // The listing itself takes one.
            String[] open = Directory.list("/dev/fd");
            return open == null ? -1 : open.length - 1;
        }

        @Substitute
        private long getProcessCpuTime0() {
            return processNanos();
        }

        @Substitute
        private double getProcessCpuLoad0() {
            long[] times = times();
            return Loads.since("process", times == null ? null : new long[] {processNanos(), times[1]});
        }

        @Substitute
        private double getCpuLoad0() {
            return Loads.since("cpu", times());
        }
    }
}
