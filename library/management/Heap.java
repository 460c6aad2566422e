package rimage.rt.management;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** The management beans for memory. The heap is one region, and so one pool, which has no thresholds. */
final class Heap {
    private static final String POOL = "Heap";

    /**
     * Indices of the figures of {@code rt_heap_statistics}. A usage is the bytes used, followed by the bytes committed.
     */
    private static final int INITIAL = 0;
    private static final int MAX = 1;
    private static final int USAGE = 2;
    private static final int PEAK_USAGE = 4;
    private static final int USAGE_AFTER_COLLECTION = 6;
    /** A collector's figures are the number of collections, followed by their nanoseconds. */
    private static final int YOUNG = 8;
    private static final int FULL = 10;
    private static final int PRINTS = 12;

    private Heap() {}

    @Transition("rt_heap_statistics")
    private static native void statistics(long out);

    @Transition("rt_reset_heap_peak")
    private static native void resetPeak();

    @Transition("rt_print_collections")
    private static native void printCollections(boolean prints);

    private static long figures() {
        long figures = NativeMemory.buffer();
        statistics(figures);
        return figures;
    }

    private static long figure(int index) {
        return NativeMemory.pointer(figures(), index);
    }

    private static MemoryUsage usage(int index) {
        long figures = figures();
        long size = NativeMemory.pointer(figures, index + 1);
        return new MemoryUsage(NativeMemory.pointer(figures, INITIAL), NativeMemory.pointer(figures, index), size,
                Math.max(size, NativeMemory.pointer(figures, MAX)));
    }

    /**
     * A collector's bean. Unlike the JDK's it is not a {@code NotificationEmitter}, which listeners test for before
     * they register.
     */
    private record Collector(String getName, int index) implements GarbageCollectorMXBean {
        @Override
        public long getCollectionCount() {
            return figure(index);
        }

        @Override
        public long getCollectionTime() {
            return figure(index + 1) / 1_000_000;
        }

        /** Returns null, which the interface allows when no information is available. */
        @Override
        public GcInfo getLastGcInfo() {
            return null;
        }

        @Override
        public boolean isValid() {
            return true;
        }

        @Override
        public String[] getMemoryPoolNames() {
            return new String[] {POOL};
        }

        @Override
        public ObjectName getObjectName() {
            try {
                return new ObjectName(ManagementFactory.GARBAGE_COLLECTOR_MXBEAN_DOMAIN_TYPE + ",name=" + getName);
            } catch (MalformedObjectNameException impossible) {
                throw new InternalError(impossible);
            }
        }
    }

    @TargetClass(className = "sun.management.VMManagementImpl")
    static final class Target_VerboseCollections {
        @Substitute
        boolean getVerboseGC() {
            return figure(PRINTS) != 0;
        }
    }

    @TargetClass(className = "sun.management.MemoryImpl")
    static final class Target_MemoryImpl {
        @Alias
        static native MemoryManagerMXBean[] getMemoryManagers();

        @Substitute
        private static MemoryPoolMXBean[] getMemoryPools0() {
            return new MemoryPoolMXBean[] {(MemoryPoolMXBean) (Object) new Target_MemoryPoolImpl(POOL, true, -1, -1)};
        }

        @Substitute
        private static MemoryManagerMXBean[] getMemoryManagers0() {
            return new MemoryManagerMXBean[] {new Collector("Young", YOUNG), new Collector("Full", FULL)};
        }

        /** Non-heap usage is zero, since there is no pool of classes or of compiled code. */
        @Substitute
        private MemoryUsage getMemoryUsage0(boolean isHeap) {
            return isHeap ? usage(USAGE) : new MemoryUsage(0, 0, 0, -1);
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

        @Substitute
        private MemoryUsage getUsage0() {
            return usage(USAGE);
        }

        @Substitute
        private MemoryUsage getPeakUsage0() {
            return usage(PEAK_USAGE);
        }

        @Substitute
        private MemoryUsage getCollectionUsage0() {
            return usage(USAGE_AFTER_COLLECTION);
        }

        @Substitute
        private void resetPeakUsage0() {
            resetPeak();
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
