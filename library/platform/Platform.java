package rimage.rt.platform;

import java.io.IOException;
import java.util.Map;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/**
 * The services that the library needs of the system beneath it. No other class of the library depends on the system.
 *
 * <p>Each platform has a subclass, and substitutes {@link #create} to instantiate it. That happens once, at build time,
 * so the compiler turns every call of {@code current().method()} into a direct one. The static native methods are
 * functions that every platform's Rust crate defines.
 */
public abstract class Platform {
    /** The keys for which {@link #property} can have a value. */
    public static final String[] PROPERTIES_OF_THE_RUN = {
        "user.dir", "user.name", "user.home", "os.version", "java.io.tmpdir", "java.home", "java.library.path",
        "user.language", "user.script", "user.country", "user.variant",
        "user.language.format", "user.script.format", "user.country.format", "user.variant.format",
    };

    private static final Platform CURRENT = create();

    /** The name of the system that the target's JDK was built for. */
    public final String osName;

    /** The ending of a shared library's file name. */
    public final String librarySuffix;

    protected Platform(String osName, String librarySuffix) {
        this.osName = osName;
        this.librarySuffix = librarySuffix;
    }

    private static native Platform create();

    public static Platform current() {
        return CURRENT;
    }

    public static boolean isPropertyOfTheRun(String key) {
        return key.startsWith("user.") || key.equals("os.version") || key.equals("java.io.tmpdir")
                || key.equals("java.home") || key.equals("java.library.path");
    }

    @Leaf("rt_nano_time")
    public static native long nanoTime();

    @Leaf("rt_wall_clock_nanos")
    public static native long wallClockNanos();

    /** Fills native memory with entropy. The result is negative on failure. */
    @Leaf("rt_random")
    public static native int random(long address, long bytes);

    @Leaf("rt_processor_count")
    public static native int processorCount();

    @Leaf("rt_page_size")
    public static native int pageSize();

    @Leaf("rt_process_id")
    public static native int processId();

    /** Returns the number by which the system knows the calling thread. */
    @Leaf("rt_kernel_thread_id")
    public static native int kernelThreadId();

    /** Returns a thread's CPU time in nanoseconds, or only its time outside the kernel. Id 0 means the caller. */
    @Leaf("rt_thread_cpu_time")
    public static native long threadTime(int kernelId, boolean onlyUser);

    /** Interrupts a thread to fill in the flight recorder's sample at that address. */
    @Transition("rt_sample_thread")
    public static native void sample(long sample, int kernelId);

    /** Runs on the main thread before the program, with the address of C's array of environment variables. */
    public abstract void start(long environment);

    /** Adds the system properties that are the same in every run. */
    public abstract void addConstantProperties(Map<String, String> properties);

    /** Returns this run's default for one of the {@link #PROPERTIES_OF_THE_RUN}, or null. */
    public abstract String property(String key);

    /** As {@link #property}, but only for the keys of the default locale, so that an image needs no code for others. */
    public abstract String localeProperty(String key);

    /** Returns the path of the running image, or null if the system does not tell. */
    public abstract String executable();

    /** Returns the root folder if the system does not tell where the executable is. */
    public final String executableFolder() {
        String executable = executable();
        int end = executable == null ? 0 : executable.lastIndexOf('/');
        return end <= 0 ? "/" : executable.substring(0, end);
    }

    public abstract String hostName();

    /** Returns the ID of the machine's time zone. */
    public abstract String timeZone();

    /** Returns the machine's present offset from GMT, in seconds. */
    public abstract int timeZoneOffset();

    /** Replaces a file atomically. A failure is reported on standard error. */
    public abstract void replaceFile(String path, byte[] bytes);

    /** Writes a heap dump to a file that must not exist yet, and returns its size. */
    public abstract long dumpHeap(String path) throws IOException;

    /** From this call on, a signal that ends the process runs the shutdown hooks first. */
    public abstract void handleSignals();

    /** Whether {@link #threadTime} accepts any thread but the caller. */
    public boolean timesOtherThreads() {
        return true;
    }

    /** Whether the heap has taken all free memory, so that native memory can grow only at its expense. */
    public boolean heapHoldsFreeMemory() {
        return false;
    }

    /** Shrinks the heap after a native allocation of this size has failed. Returns whether a retry may succeed. */
    public boolean makeRoom(long bytes) {
        return false;
    }

    /** Whether a range of physical addresses overlaps the memory that the runtime manages. */
    public boolean isManagedMemory(long address, long bytes) {
        throw new UnsupportedOperationException("registers need a bare-metal target, such as aarch64-unknown-none");
    }
}
