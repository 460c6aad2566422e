package rimage.rt.management;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** The management beans for memory. The young and the old space are a pool each, without thresholds. */
final class Heap {
    /** Libraries of metrics tell a pool's role by these names, which are those of HotSpot's serial collector. */
    private static final String YOUNG_POOL = "Eden Space";
    private static final String OLD_POOL = "Tenured Gen";

    /**
     * Indices of the figures of {@code rt_heap_statistics}. A usage is the bytes used and the bytes committed, of the
     * young pool and then of the old one.
     */
    static final int INITIAL = 0;
    static final int MAX = 1;
    static final int PRINTS = 2;
    private static final int USAGE = 3;
    private static final int PEAK_USAGE = 7;
    private static final int USAGE_AFTER_COLLECTION = 11;
    /** The number of young collections and their nanoseconds, and then the same for full ones. */
    static final int COLLECTIONS = 15;

    private Heap() {}

    @Transition("rt_heap_statistics")
    private static native void statistics(long out);

    @Transition("rt_reset_heap_peak")
    private static native void resetPeak(boolean isOld);

    @Transition("rt_print_collections")
    static native void printCollections(boolean prints);

    /** Copies words out of the thread's buffer, which the next native call may overwrite. */
    static long[] words(long buffer, int count) {
        long[] words = new long[count];
        for (int i = 0; i < count; i++) {
            words[i] = NativeMemory.pointer(buffer, i);
        }
        return words;
    }

    static long[] figures() {
        long buffer = NativeMemory.buffer();
        statistics(buffer);
        return words(buffer, COLLECTIONS + 4);
    }

    /** Returns a pool's part of the usage at an index. The young pool has no limit of its own. */
    static MemoryUsage usage(long[] words, int index, boolean isOld) {
        int first = isOld ? index + 2 : index;
        long size = words[first + 1];
        return new MemoryUsage(-1, words[first], size, isOld ? Math.max(size, figures()[MAX]) : -1);
    }

    @TargetClass(className = "sun.management.VMManagementImpl")
    static final class Target_VerboseCollections {
        @Substitute
        boolean getVerboseGC() {
            return figures()[PRINTS] != 0;
        }
    }

    @TargetClass(className = "sun.management.MemoryImpl")
    static final class Target_MemoryImpl {
        @Alias
        static native MemoryManagerMXBean[] getMemoryManagers();

        @Alias
        static native MemoryPoolMXBean[] getMemoryPools();

        @Substitute
        private static MemoryPoolMXBean[] getMemoryPools0() {
            return new MemoryPoolMXBean[] {
                (MemoryPoolMXBean) (Object) new Target_MemoryPoolImpl(YOUNG_POOL, true, -1, -1),
                (MemoryPoolMXBean) (Object) new Target_MemoryPoolImpl(OLD_POOL, true, -1, -1),
            };
        }

        @Substitute
        private static MemoryManagerMXBean[] getMemoryManagers0() {
            return Collectors.create();
        }

        /** Non-heap usage is zero, since there is no pool of classes or of compiled code. */
        @Substitute
        private MemoryUsage getMemoryUsage0(boolean isHeap) {
            long[] all = figures();
            long size = all[USAGE + 1] + all[USAGE + 3];
            return isHeap ? new MemoryUsage(all[INITIAL], all[USAGE] + all[USAGE + 2], size, Math.max(size, all[MAX]))
                    : new MemoryUsage(0, 0, 0, -1);
        }

        @Substitute
        private void setVerboseGC(boolean prints) {
            printCollections(prints);
        }
    }

    @TargetClass(className = "sun.management.Sensor")
    static final class Target_Sensor {}

    @TargetClass(className = "sun.management.MemoryPoolImpl")
    static final class Target_MemoryPoolImpl {
        /** A negative threshold means that thresholds are not supported. */
        @Alias
        Target_MemoryPoolImpl(String name, boolean isHeap, long usageThreshold, long collectionThreshold) {}

        private boolean isOld() {
            return ((MemoryPoolMXBean) (Object) this).getName().equals(OLD_POOL);
        }

        @Substitute
        private MemoryUsage getUsage0() {
            return usage(figures(), USAGE, isOld());
        }

        @Substitute
        private MemoryUsage getPeakUsage0() {
            return usage(figures(), PEAK_USAGE, isOld());
        }

        @Substitute
        private MemoryUsage getCollectionUsage0() {
            return usage(figures(), USAGE_AFTER_COLLECTION, isOld());
        }

        @Substitute
        private void resetPeakUsage0() {
            resetPeak(isOld());
        }

        @Substitute
        private MemoryManagerMXBean[] getMemoryManagers0() {
            return Target_MemoryImpl.getMemoryManagers();
        }

        /** These methods are never reached, since the bean refuses to set a threshold. */
        @Delete
        private native void setUsageThreshold0(long old, long threshold);

        @Delete
        private native void setCollectionThreshold0(long old, long threshold);

        @Delete
        private native void setPoolUsageSensor(Target_Sensor sensor);

        @Delete
        private native void setPoolCollectionSensor(Target_Sensor sensor);
    }
}
