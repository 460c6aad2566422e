package rimage.rt.threads;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.jfr.ThreadEvents;
import rimage.rt.lang.References;
import rimage.rt.lang.Target_System;
import rimage.rt.management.Monitoring;
import rimage.rt.platform.Platform;

/** Starts, lists and ends platform threads. */
public final class Threads {
    private static final Target_Thread MAIN = (Target_Thread) Builder.allocate(Thread.class);
    /**
     * The thread that the main thread becomes after {@code main} has returned, like HotSpot's {@code DestroyJavaVM}.
     */
    private static final Target_Thread SHUTDOWN = (Target_Thread) Builder.allocate(Thread.class);
    private static final Target_Thread REFERENCE_HANDLER = (Target_Thread) Builder.allocate(Thread.class);
    /** Guards the list of live threads, which is in the order of their start, and {@link #userThreads}. */
    public static final Object LOCK = new Object();

    /**
     * Set before the second thread is made. If no reachable code sets this flag, the analysis treats it as a constant,
     * and all the code that it guards stays out of the image.
     */
    private static boolean areMany;

    private static Target_Thread first = MAIN;
    private static Target_Thread last = MAIN;
    private static int userThreads = 1;

    private Threads() {}

    @ForceInline
    @NoStackCheck
    public static boolean areMany() {
        return areMany;
    }

    /** Returns the thread that the program sees, which may be virtual. */
    @ForceInline
    @NoStackCheck
    public static Target_Thread current() {
        Builder.requireBoot("asks for the current thread");
        // A load on every path can leave a loop.
        Target_Thread bound = Builder.isBuilding() ? null : ThreadImports.current();
        return areMany ? bound : MAIN;
    }

    /** Whether this is a thread, and not the current one. It does not branch, so that it can leave a loop. */
    @ForceInline
    public static boolean isOther(Thread thread) {
        return areMany & thread != null & thread != (Object) ThreadImports.current();
    }

    /** Returns the current platform thread. For a virtual thread it can change at any call that blocks. */
    @ForceInline
    @NoStackCheck
    public static Target_Thread carrier() {
        Builder.requireBoot("asks for the current thread");
        return areMany ? ThreadImports.carrier() : MAIN;
    }

    public static void boot(ClassLoader contextLoader) {
        ThreadGroup system = (ThreadGroup) (Object) new Target_ThreadGroup();
        ThreadGroup main = (ThreadGroup) (Object) new Target_ThreadGroup(system, "main", Thread.MAX_PRIORITY, false);
        MAIN.construct(Target_ThreadIdentifiers.next(), main, "main", Thread.NORM_PRIORITY, false);
        MAIN.contextClassLoader = contextLoader;
        MAIN.eetop = 1;
        MAIN.holder.threadStatus = Parking.RUNNABLE;
        SHUTDOWN.construct(Target_ThreadIdentifiers.next(), main, "DestroyJavaVM", Thread.NORM_PRIORITY, false);
        REFERENCE_HANDLER.construct(Target_ThreadIdentifiers.next(), system, "Reference Handler", Thread.MAX_PRIORITY,
                true);
    }

    public static void startMain() {
        MAIN.handle = ThreadImports.self();
    }

    /** Ends the main thread, and returns once every non-daemon thread has ended. */
    public static void endMain() {
        if (!areMany) {
            MAIN.eetop = 0;
            MAIN.holder.threadStatus = Parking.TERMINATED;
            return;
        }
        SHUTDOWN.handle = MAIN.handle;
        SHUTDOWN.kernelId = MAIN.kernelId;
        end(MAIN);
        ThreadImports.bind(SHUTDOWN.handle, SHUTDOWN);
        synchronized (LOCK) {
            enlist(SHUTDOWN);
            while (userThreads > 1) {
                try {
                    LOCK.wait();
                } catch (InterruptedException ignored) {
                    // An interrupt does not cancel this wait.
                }
            }
        }
    }

    /** Starts one of the runtime's own threads, in the system group as on HotSpot. */
    public static void startService(String name, Runnable task) {
        Thread thread = new Thread(REFERENCE_HANDLER.holder.group, task, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        thread.start();
    }

    static long nextId() {
        return Target_ThreadIdentifiers.next();
    }

    static ThreadGroup mainGroup() {
        return SHUTDOWN.holder.group;
    }

    static boolean isOwn(Target_Thread thread) {
        return thread == MAIN || thread == REFERENCE_HANDLER;
    }

    /** Switches the runtime to multithreaded mode. It must be called before any thread other than the main one runs. */
    static void becomeMany() {
        if (!areMany) {
            ThreadImports.bind(MAIN.handle, MAIN);
            MAIN.kernelId = Platform.kernelThreadId();
            Monitors.lockAllHeld();
            areMany = true;
        }
        References.prepareHandler();
    }

    /** Starts a thread. The caller holds the thread's monitor. */
    static void start(Target_Thread thread) {
        becomeMany();
        create(thread);
        Imports.openStackReserve();
        try {
            enlist(thread);
            long time = Monitoring.RECORDS ? ThreadEvents.now() : 0;
            if (ThreadImports.launch(thread.handle, Math.max(thread.holder.stackSize, 0)) != 0) {
                if (Monitoring.RECORDS) {
                    ThreadEvents.started(time, thread.self());
                }
                return;
            }
            delist(thread);
            thread.handle = 0;
            thread.eetop = 0;
            thread.holder.threadStatus = Parking.NEW;
        } finally {
            Imports.closeStackReserve();
        }
        throw cannotStart();
    }

    public static void startReferenceHandlerOnDemand() {
        create(REFERENCE_HANDLER);
        ThreadImports.launchForReferences(REFERENCE_HANDLER.handle);
    }

    /** Does all the allocation for a new thread, so that running out of heap fails in the thread that starts it. */
    private static void create(Target_Thread thread) {
        byte[] name = NativeMemory.encode(thread.name);
        Monitors.grow(thread);
        long handle = ThreadImports.create();
        if (handle == 0) {
            throw cannotStart();
        }
        thread.handle = handle;
        ThreadImports.bind(handle, thread);
        ThreadImports.name(handle, name, name.length);
    }

    private static OutOfMemoryError cannotStart() {
        return new OutOfMemoryError(
                "unable to create native thread: possibly out of memory or process/resource limits reached");
    }

    /** The entry point of a new thread. */
    public static void run() {
        Target_Thread thread = carrier();
        thread.kernelId = Platform.kernelThreadId();
        if (thread == REFERENCE_HANDLER) {
            enlist(thread);
            References.handleForever();
        }
        try {
            thread.self().run();
        } catch (Throwable uncaught) {
            reportUncaught(thread.self(), uncaught);
        }
        end(thread);
    }

    static void end(Target_Thread thread) {
        if (Monitoring.RECORDS) {
            ThreadEvents.ending(thread.self());
        }
        try {
            thread.exit();
        } catch (Throwable ignored) {
            // The thread ends all the same, as on HotSpot.
        }
        synchronized (thread) {
            thread.holder.threadStatus = Parking.TERMINATED;
            thread.eetop = 0;
            thread.notifyAll();
        }
        delist(thread);
        Imports.free(thread.nativeBuffer);
        thread.nativeBuffer = 0;
        thread.backtraceBuffer = null;
        thread.scopedValues = null;
        thread.handle = 0;
    }

    static void enlist(Target_Thread thread) {
        synchronized (LOCK) {
            thread.previousThread = last;
            if (last == null) {
                first = thread;
            } else {
                last.nextThread = thread;
            }
            last = thread;
            userThreads += thread.holder.daemon ? 0 : 1;
            ThreadFacts.started++;
            ThreadFacts.peak = Math.max(ThreadFacts.peak, ++ThreadFacts.live);
            thread.eetop = 1;
            thread.holder.threadStatus = Parking.RUNNABLE;
        }
    }

    private static void delist(Target_Thread thread) {
        synchronized (LOCK) {
            Target_Thread previous = thread.previousThread;
            Target_Thread next = thread.nextThread;
            if (previous == null) {
                first = next;
            } else {
                previous.nextThread = next;
            }
            if (next == null) {
                last = previous;
            } else {
                next.previousThread = previous;
            }
            thread.previousThread = null;
            thread.nextThread = null;
            ThreadFacts.live--;
            if (!thread.holder.daemon && --userThreads == 1) {
                LOCK.notifyAll();
            }
        }
    }

    public static Target_Thread[] all() {
        synchronized (LOCK) {
            int count = 0;
            for (Target_Thread thread = first; thread != null; thread = thread.nextThread) {
                count++;
            }
            Target_Thread[] alive = new Target_Thread[count];
            count = 0;
            for (Target_Thread thread = first; thread != null; thread = thread.nextThread) {
                if (thread.eetop != 0) {
                    alive[count++] = thread;
                }
            }
            Target_Thread[] exact = new Target_Thread[count];
            System.arraycopy(alive, 0, exact, 0, count);
            return exact;
        }
    }

    public static void reportUncaught(Thread thread, Throwable uncaught) {
        try {
            Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
            handler.uncaughtException(thread, uncaught);
        } catch (Throwable second) {
            try {
                Target_System.initialErr.println("\nException: " + second.getClass().getName()
                        + " thrown from the UncaughtExceptionHandler in thread \"" + thread.getName() + "\"");
            } catch (Throwable ignored) {
                // There is no way left to report it.
            }
        }
    }
}

@TargetClass(ThreadGroup.class)
final class Target_ThreadGroup {
    @Alias
    Target_ThreadGroup() {}

    @Alias
    Target_ThreadGroup(ThreadGroup parent, String name, int maxPriority, boolean daemon) {}
}

@TargetClass(value = Thread.class, innerClass = "ThreadIdentifiers")
final class Target_ThreadIdentifiers {
    private static final long MAIN_ID = 3;

    /** The only element is the next identifier. */
    @Inject
    private static long[] counter;

    /** The original keeps the counter at an address inside the JVM. */
    @Substitute
    @TargetElement(name = "<clinit>")
    private static void initialize() {
        counter = new long[] {MAIN_ID};
    }

    @Substitute
    static long next() {
        Builder.requireBoot("makes a thread");
        return NativeMemory.UNSAFE.getAndAddLong(counter, Unsafe.ARRAY_LONG_BASE_OFFSET, 1);
    }
}
