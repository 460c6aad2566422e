package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import rimage.rt.Builder;
import rimage.rt.Stack;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.RunDependent;
import rimage.rt.annotate.Transition;
import rimage.rt.loaders.Modules;
import rimage.rt.threads.Parking;
import rimage.rt.threads.Threads;

/**
 * Enqueues the references that the collector has cleared, and runs the JDK's own cleanup actions for them.
 *
 * <p>Among many threads one does nothing else, and starts when it first has work. A lone thread needs no helper: only
 * it can cause a collection, and it catches up wherever it could notice the difference.
 */
public final class References {
    /** Guards {@link #pending}. Whoever has it knows that all that was taken before has been handled. */
    private static final Object LOCK = new Object();

    /** Whether a reference with a queue has been made. Until one can be, the analysis leaves out the handling. */
    private static boolean areQueued;
    private static volatile boolean hasHandler;
    private static Target_Reference pending;
    /** That of the cleaner which the JDK's classes share. */
    private static Target_ReferenceQueue commonQueue;

    private References() {}

    @Leaf("rt_handles_references_automatically")
    private static native int isAutomatic();

    /** Not 0 if references are pending, and handling them is not left to the program. */
    @Leaf("rt_references_are_due")
    private static native int areDue();

    /** A transition cannot give an object, so {@link #takeHeld} does. */
    @Transition("rt_hold_pending_references")
    private static native void holdPending();

    @Leaf("rt_take_held")
    private static native Target_Reference takeHeld();

    /** For when there come to be both many threads and references with queues, in either order. */
    public static void prepareHandler() {
        if (areQueued && Threads.areMany() && !hasHandler) {
            createHandler();
        }
    }

    @DontInline
    private static synchronized void createHandler() {
        if (!hasHandler && isAutomatic() != 0) {
            Threads.startReferenceHandlerOnDemand();
        }
        hasHandler = true;
    }

    public static void handleForever() {
        while (true) {
            try {
                handle();
                Thread.interrupted();
                Parking.park(false, 0);
            } catch (Throwable ignored) {
                // A full heap must not end the handling.
            }
        }
    }

    public static void catchUp() {
        if (!Builder.isBuilding() && areQueued && !Threads.areMany() && areDue() != 0) {
            handle();
        }
    }

    /** Handles all that is pending on the calling thread. False if there was nothing. */
    @DontInline
    public static boolean handle() {
        if (!areQueued) {
            return false;
        }
        synchronized (LOCK) {
            for (boolean hasHandled = false; ; hasHandled = true) {
                if (pending == null) {
                    holdPending();
                    pending = takeHeld();
                }
                Target_Reference reference = pending;
                if (reference == null) {
                    return hasHandled;
                }
                pending = reference.discovered;
                reference.discovered = null;
                dispatch(reference);
            }
        }
    }

    private static void dispatch(Target_Reference reference) {
        if ((Object) reference instanceof Target_BufferCleaner cleaner) {
            cleaner.clean();
        } else if (reference.queue == commonQueue && (Object) reference instanceof Cleaner.Cleanable cleanable) {
            try {
                cleanable.clean();
            } catch (Throwable ignored) {
                // As on a cleaner's own thread.
            }
        } else if (reference.hasQueue) {
            reference.queue.enqueue(reference);
        }
    }

    @TargetClass(Reference.class)
    static final class Target_Reference {
        /** Volatile, so that the optimizer reuses no load of it across a collection. */
        @Alias
        volatile Object referent;

        @Alias
        Target_ReferenceQueue queue;

        /** The collector links the pending references through it. */
        @Alias
        @RunDependent
        Target_Reference discovered;

        /** Tells the collector to make it pending when it clears it. */
        @Inject
        boolean hasQueue;

        @Substitute
        Target_Reference(Object referent, Target_ReferenceQueue queue) {
            // No object of the image ever dies. Other classes of reference serve the JDK's caches, which cannot tell.
            if (Builder.isBuilding() && ((Object) getClass() == WeakReference.class
                    || (Object) getClass() == PhantomReference.class || !Modules.isOfJdk(getClass().getModule()))) {
                Builder.requireLibrary("makes a reference");
            }
            if (queue != null && !Builder.isBuilding()) {
                if (!areQueued) {
                    areQueued = true;
                }
                prepareHandler();
                catchUp();
            }
            this.hasQueue = queue != null;
            this.queue = queue == null ? Target_ReferenceQueue.NULL_QUEUE : queue;
            this.referent = referent;
            // If escape analysis dissolved the reference, its referent would be strong.
            Reference.reachabilityFence(this);
        }

        /** Later updates of JDK 25 do this in a native method. */
        @Substitute
        Object get() {
            return referent;
        }

        @Substitute
        private boolean refersTo0(Object object) {
            return referent == object;
        }

        @Substitute
        private void clear0() {
            referent = null;
        }

        @Substitute
        boolean isEnqueued() {
            catchUp();
            return queue == Target_ReferenceQueue.ENQUEUED;
        }

        /** For a thread that is short of memory for direct buffers. It does the work itself. */
        @Substitute
        private static boolean waitForReferenceProcessing() {
            return handle();
        }
    }

    @TargetClass(PhantomReference.class)
    static final class Target_PhantomReference {
        @Substitute
        private boolean refersTo0(Object object) {
            return ((Target_Reference) (Object) this).referent == object;
        }

        @Substitute
        private void clear0() {
            ((Target_Reference) (Object) this).referent = null;
        }
    }

    /** Each way to look into a queue catches up first. */
    @TargetClass(ReferenceQueue.class)
    static final class Target_ReferenceQueue {
        @Alias
        static Target_ReferenceQueue NULL_QUEUE, ENQUEUED;

        @Alias
        private Target_Reference head;

        @Alias
        private Target_QueueLock lock;

        @Alias
        native boolean enqueue(Target_Reference reference);

        @Alias
        private native Target_Reference poll0();

        @Alias
        private native Target_Reference remove0() throws InterruptedException;

        @Alias
        private native Target_Reference remove0(long millis) throws InterruptedException;

        /** The scheduler of virtual threads polls queues, so one that blocks here stays on its carrier. */
        @Substitute
        Target_Reference poll() {
            catchUp();
            if (head == null) {
                return null;
            }
            Stack.pin();
            try {
                synchronized (lock) {
                    return poll0();
                }
            } finally {
                Stack.unpin();
            }
        }

        @Substitute
        Target_Reference remove() throws InterruptedException {
            return remove(0);
        }

        @Substitute
        Target_Reference remove(long millis) throws InterruptedException {
            if (millis < 0) {
                throw new IllegalArgumentException("Negative timeout value");
            }
            synchronized (lock) {
                catchUp();
                return millis == 0 ? remove0() : remove0(millis);
            }
        }
    }

    @TargetClass(value = ReferenceQueue.class, innerClass = "Lock")
    static final class Target_QueueLock {}

    @TargetClass(className = "jdk.internal.ref.Cleaner")
    static final class Target_BufferCleaner {
        @Alias
        native void clean();
    }

    @TargetClass(Cleaner.class)
    static final class Target_Cleaner {
        @Alias
        Target_CleanerImpl impl;

        @Alias
        Target_Cleaner() {}
    }

    @TargetClass(className = "jdk.internal.ref.CleanerImpl")
    static final class Target_CleanerImpl {
        @Alias
        Target_ReferenceQueue queue;
    }

    @TargetClass(className = "jdk.internal.ref.CleanerFactory")
    static final class Target_CleanerFactory {
        @Alias
        private static Target_Cleaner commonCleaner;

        /** Without a thread, which every program that opens a file would have to carry. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            Builder.requireBoot("makes a cleaner, whose empty list would take 16 KB of the image");
            commonCleaner = new Target_Cleaner();
            commonQueue = commonCleaner.impl.queue;
        }
    }
}
