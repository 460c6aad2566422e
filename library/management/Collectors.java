package rimage.rt.management;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import jdk.internal.misc.InnocuousThread;
import rimage.rt.Launcher;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** The beans for young and for full collections, and the thread that tells their listeners of each pause. */
public final class Collectors {
    private static final String FULL = "Full";

    /** Indices of the words of {@code rt_heap_pause}. */
    private static final int START = 0;
    private static final int END = 1;
    private static final int IS_REQUESTED = 2;
    private static final int BEFORE = 3;
    private static final int AFTER = 7;

    private static boolean isNotifying;

    private Collectors() {}

    @Transition("rt_heap_pause")
    private static native int copyPause(boolean isFull, long number, long out);

    static MemoryManagerMXBean[] create() {
        return new MemoryManagerMXBean[] {
            (MemoryManagerMXBean) (Object) new Target_Collector("Young"),
            (MemoryManagerMXBean) (Object) new Target_Collector(FULL),
        };
    }

    private static boolean isFull(Object collector) {
        return ((MemoryManagerMXBean) collector).getName().equals(FULL);
    }

    /** Returns null if the runtime no longer remembers the pause, or if there has been none. */
    private static long[] pause(Object collector, long number) {
        long buffer = NativeMemory.buffer();
        return copyPause(isFull(collector), number, buffer) == 0 ? null : Heap.words(buffer, AFTER + 4);
    }

    /** Before the first full collection, it counts from the start of the run. */
    public static long millisSinceFullCollection() {
        long count = Heap.figures()[Heap.COLLECTIONS + 2];
        long buffer = NativeMemory.buffer();
        boolean isKnown = copyPause(true, count, buffer) != 0;
        return (isKnown ? System.nanoTime() - NativeMemory.pointer(buffer, END) : Launcher.uptimeNanos()) / 1_000_000;
    }

    private static synchronized void startNotifying() {
        if (!isNotifying) {
            isNotifying = true;
            Thread thread = InnocuousThread.newSystemThread("Notification Thread", Collectors::notifyForever);
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Every collection clears a weak reference to a new object, which wakes this thread. */
    private static void notifyForever() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        while (true) {
            try {
                Reference<Object> alarm = new WeakReference<>(new Object(), queue);
                for (MemoryManagerMXBean collector : Heap.Target_MemoryImpl.getMemoryManagers()) {
                    ((Target_Collector) (Object) collector).announcePauses();
                }
                queue.remove();
                Reference.reachabilityFence(alarm);
            } catch (Throwable ignored) {
                // Neither a full heap nor a listener's exception may end the notifications.
            }
        }
    }

    @TargetClass(className = "sun.management.MemoryManagerImpl")
    static final class Target_MemoryManagerImpl {
        @Substitute
        private MemoryPoolMXBean[] getMemoryPools0() {
            return Heap.Target_MemoryImpl.getMemoryPools();
        }
    }

    @TargetClass(className = "sun.management.GarbageCollectorImpl")
    static final class Target_GarbageCollectorImpl {
        @Substitute
        long getCollectionCount() {
            return Heap.figures()[Heap.COLLECTIONS + (isFull(this) ? 2 : 0)];
        }

        @Substitute
        long getCollectionTime() {
            return Heap.figures()[Heap.COLLECTIONS + (isFull(this) ? 3 : 1)] / 1_000_000;
        }
    }

    @TargetClass(className = "com.sun.management.internal.GarbageCollectorExtImpl")
    static final class Target_Collector {
        @Inject
        private volatile boolean hasListener;
        /** The number of the last pause that the listeners need not hear of. */
        @Inject
        private volatile long announced;

        @Alias
        Target_Collector(String name) {}

        @Alias
        private native Target_GcInfoBuilder getGcInfoBuilder();

        @Alias
        private native void createGCNotification(long time, String name, String action, String cause, GcInfo info);

        @Substitute
        private void setNotificationEnabled(com.sun.management.GarbageCollectorMXBean self, boolean isEnabled) {
            announced = self.getCollectionCount();
            hasListener = isEnabled;
            startNotifying();
        }

        void announcePauses() {
            GarbageCollectorMXBean self = (GarbageCollectorMXBean) (Object) this;
            // A listener may cause further pauses. They are left for the next call, so that both beans get a turn.
            for (long count = self.getCollectionCount(); hasListener && announced < count; ) {
                long number = ++announced;
                long[] pause = pause(this, number);
                if (pause != null) {
                    createGCNotification(System.currentTimeMillis(), self.getName(),
                            isFull(this) ? "end of major GC" : "end of minor GC",
                            pause[IS_REQUESTED] != 0 ? "System.gc()" : "Allocation Failure",
                            getGcInfoBuilder().describe(number, pause));
                }
            }
        }
    }

    @TargetClass(className = "com.sun.management.internal.GcInfoBuilder")
    static final class Target_GcInfoBuilder {
        @Alias
        private GarbageCollectorMXBean gc;

        @Substitute
        private int getNumGcExtAttributes(GarbageCollectorMXBean collector) {
            return 0;
        }

        /** There are no further attributes to describe. */
        @Substitute
        private void fillGcAttributeInfo(GarbageCollectorMXBean collector, int count, String[] names, char[] types,
                String[] descriptions) {}

        @Substitute
        GcInfo getLastGcInfo() {
            long number = gc.getCollectionCount();
            long[] pause = pause(gc, number);
            return pause == null ? null : describe(number, pause);
        }

        GcInfo describe(long number, long[] pause) {
            long launch = System.nanoTime() - Launcher.uptimeNanos();
            MemoryUsage[] before = {Heap.usage(pause, BEFORE, false), Heap.usage(pause, BEFORE, true)};
            MemoryUsage[] after = {Heap.usage(pause, AFTER, false), Heap.usage(pause, AFTER, true)};
            return (GcInfo) (Object) new Target_GcInfo(this, number, (pause[START] - launch) / 1_000_000,
                    (pause[END] - launch) / 1_000_000, before, after, new Object[0]);
        }
    }

    @TargetClass(GcInfo.class)
    static final class Target_GcInfo {
        @Alias
        Target_GcInfo(Target_GcInfoBuilder builder, long number, long start, long end, MemoryUsage[] before,
                MemoryUsage[] after, Object[] attributes) {}
    }
}
