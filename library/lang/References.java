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
 * <p>A program with several threads gets a reference handler thread, which starts when it first has work. A
 * single-threaded program needs none: only its one thread can cause a collection, so that thread handles the pending
 * references wherever it could otherwise notice a delay.
 */
public final class References {
    /** Guards {@link #pending}. The thread that holds it knows that every reference taken earlier has been handled. */
    private static final Object LOCK = new Object();

    /**
     * Whether a reference with a queue has been made. If no code can set it, the analysis leaves out reference
     * handling.
     */
    private static boolean areQueued;
    private static volatile boolean hasHandler;
    private static Target_Reference pending;
    /** The queue of the cleaner that the JDK's classes share. */
    private static Target_ReferenceQueue commonQueue;

    private References() {}

    @Leaf("rt_handles_references_automatically")
    private static native int isAutomatic();

    /** Returns non-zero if references are pending and their handling is automatic. */
    @Leaf("rt_references_are_due")
    private static native int areDue();

    /**
     * Sets the pending list aside for {@link #takeHeld}, since a {@code @Transition} function cannot return an object.
     */
    @Transition("rt_hold_pending_references")
    private static native void holdPending();

    @Leaf("rt_take_held")
    private static native Target_Reference takeHeld();

    /** Sets up the handler thread once the program has both several threads and a reference with a queue. */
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

    /** Handles all pending references on the calling thread. Returns false if there were none. */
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
                // A cleaner's own thread ignores exceptions too.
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

        /** The collector links the pending references through this field. */
        @Alias
        @RunDependent
        Target_Reference discovered;

        /** Tells the collector to add the reference to the pending list when it clears the referent. */
        @Inject
        boolean hasQueue;

        @Substitute
        Target_Reference(Object referent, Target_ReferenceQueue queue) {
            // Objects in the image heap never die, so a reference made at build time is never cleared. The JDK's other
            // reference classes serve caches, where that makes no difference.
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
            // Prevent scalar replacement of the reference, which would make its referent strongly reachable.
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

        /** Called by a thread that is short of memory for direct buffers. That thread handles the references itself. */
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

    /** Each method that reads a queue first handles the pending references, in case there is no handler thread. */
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

        /** Creates the common cleaner without a thread, which every program that opens a file would otherwise need. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            Builder.requireBoot("makes a cleaner, whose empty list would take 16 KB of the image");
            commonCleaner = new Target_Cleaner();
            commonQueue = commonCleaner.impl.queue;
        }
    }
}
