package rimage.rt;

import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;

/** The Rust runtime's functions that need no operating system. With a null base, an offset is a native address. */
public final class Imports {
    private Imports() {}

    /** The ranges may overlap. */
    @Kernel("rt_copy")
    public static native void copy(Object from, long fromOffset, Object to, long toOffset, long bytes);

    @Kernel("rt_copy_references")
    static native void copyReferences(Object from, long fromOffset, Object to, long toOffset, long bytes);

    @Kernel("rt_fill")
    public static native void fill(Object base, long offset, long bytes, int value);

    /** Returns the index of the first byte that differs, or -1. */
    @Kernel("rt_mismatch")
    public static native long mismatch(Object a, long aOffset, Object b, long bOffset, long bytes);

    @Kernel("rt_identity_hash")
    public static native int identityHash(Object object);

    /** Allocates native memory. Like {@link #reallocate}, it returns 0 if there is none. */
    public static long allocate(long bytes) {
        long block;
        do {
            block = allocateOnce(bytes);
        } while (block == 0 && Platform.current().makeRoom(bytes));
        return block;
    }

    public static long reallocate(long address, long bytes) {
        long block;
        do {
            block = reallocateOnce(address, bytes);
        } while (block == 0 && Platform.current().makeRoom(bytes));
        return block;
    }

    @Leaf("rt_allocate")
    private static native long allocateOnce(long bytes);

    @Leaf("rt_reallocate")
    private static native long reallocateOnce(long address, long bytes);

    @Leaf("rt_free")
    public static native void free(long address);

    @Transition("rt_max_memory")
    public static native long maxMemory();

    @Transition("rt_total_memory")
    public static native long totalMemory();

    @Transition("rt_free_memory")
    public static native long freeMemory();

    /** The index in {@code argv} of the first argument that is not an option of the runtime. */
    @Leaf("rt_first_argument")
    static native int firstArgument();

    /** Returns the value of {@code -XX:ActiveProcessorCount}, or 0. */
    @Leaf("rt_given_processor_count")
    public static native int givenProcessorCount();

    /** Returns the value of {@code -XX:MaxDirectMemorySize}, or -1. */
    @Leaf("rt_given_direct_memory")
    public static native long givenDirectMemory();

    /** Ends the process, if {@code -XX:+ExitOnOutOfMemoryError} or {@code -XX:+CrashOnOutOfMemoryError} says so. */
    @Leaf("rt_on_full_heap")
    static native void onFullHeap(boolean isTooLong);

    /** Whether the thread's last allocation failed because no array can have that length. */
    @Leaf("rt_wanted_too_long")
    static native boolean wantedTooLong();

    @Leaf("rt_open_stack_reserve")
    @NoStackCheck
    public static native void openStackReserve();

    @Leaf("rt_close_stack_reserve")
    @NoStackCheck
    public static native void closeStackReserve();

    /** Stores the code offsets of the Java frames, innermost first, and returns their number. */
    @Leaf("rt_backtrace")
    public static native int backtrace(int[] out, int capacity);

    /** Returns the innermost source position at a code offset, or -1. */
    @Leaf("rt_position_at")
    public static native int positionAt(int codeOffset);

    /** Returns the position of the call into which this position was inlined, or -1. */
    @Leaf("rt_position_caller")
    public static native int positionCaller(int position);

    /** Returns a position's line number, or 0 if it is unknown. */
    @Leaf("rt_position_line")
    public static native int positionLine(int position);

    /**
     * Stores one of a position's strings as UTF-8. Returns the string's full length, or -1 if there is no such string.
     */
    @Leaf("rt_position_text")
    public static native int positionText(int position, int which, byte[] out, int capacity);

    /** Like {@link #positionText}, for the descriptor of the position's method. */
    @Leaf("rt_position_descriptor")
    public static native int positionDescriptor(int position, byte[] out, int capacity);

    /** Like {@link #positionText}, for the message of the null check at a code offset. */
    @Leaf("rt_null_message")
    public static native int nullMessage(int codeOffset, byte[] out, int capacity);

    @Transition("rt_collect")
    public static native void collect();

    @Transition("rt_exit")
    public static native void exit(int status);
}
