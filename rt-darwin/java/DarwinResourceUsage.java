package rimage.rt.darwin;

import rimage.rt.NativeMemory;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.posix.monitoring.ResourceUsage;

/** The machine's memory and processors, as Mach and {@code sysctl} report them. */
final class DarwinResourceUsage extends ResourceUsage {
    private static final long NANOS_PER_TICK = 10_000_000;

    @Transition("rt_virtual_size")
    static native long virtualSize();

    @Transition("rt_processor_ticks")
    private static native int ticks(long out);

    @Override
    public long[] processorTimes() {
        long buffer = NativeMemory.buffer();
        return ticks(buffer) < 0 ? null : new long[] {
            NativeMemory.pointer(buffer, 0) * NANOS_PER_TICK, NativeMemory.pointer(buffer, 1) * NANOS_PER_TICK,
        };
    }

    @Override
    protected long size(Size which) {
        return switch (which) {
            case VIRTUAL_MEMORY -> virtualSize();
            case TOTAL_MEMORY -> Kernel.figure("hw.memsize");
            case FREE_MEMORY -> Math.max(Kernel.figure("vm.page_free_count") * Platform.pageSize(), -1);
            case TOTAL_SWAP -> Kernel.figure("vm.swapusage", 0);
            case FREE_SWAP -> Kernel.figure("vm.swapusage", 1);
        };
    }

    @Leaf("rt_load_averages")
    static native int loadAverages(long out, int count);

    @Override
    public int loadAverages(double[] averages, int count) {
        long buffer = NativeMemory.buffer();
        int found = loadAverages(buffer, count);
        for (int i = 0; i < found; i++) {
            averages[i] = Double.longBitsToDouble(NativeMemory.pointer(buffer, i));
        }
        return Math.max(found, -1);
    }
}
