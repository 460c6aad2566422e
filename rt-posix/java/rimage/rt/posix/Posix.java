package rimage.rt.posix;

import rimage.rt.NativeMemory;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/**
 * System calls, through the Rust runtime. A path is the address of a C string, and a negative result is an error
 * number. {@link Abi} has the constants that differ between systems.
 */
final class Posix {
    static final int SEEK_SET = 0;
    static final int SEEK_CUR = 1;
    static final int SEEK_END = 2;

    /** The kinds for {@link #lockRange}. */
    static final int UNLOCK = 0;
    static final int SHARED_LOCK = 1;
    static final int EXCLUSIVE_LOCK = 2;

    static final int POLLIN = 1;
    static final int POLLOUT = 4;
    static final int POLLERR = 8;
    static final int POLLHUP = 16;
    static final int POLLNVAL = 32;

    private Posix() {}

    static int open(long path, int flags, int mode) {
        return open(Abi.AT_FDCWD, path, flags, mode);
    }

    @Transition("rt_open")
    static native int open(int directory, long path, int flags, int mode);

    @Transition("rt_close")
    static native int close(int descriptor);

    @Transition("rt_duplicate")
    static native int duplicate(int from, int to);

    @Leaf("rt_copy_descriptor")
    static native int duplicate(int descriptor);

    /** Stores the end to read, then the end to write. */
    @Leaf("rt_pipe")
    static native int pipe(long ends);

    @Leaf("rt_set_blocking")
    static native int setBlocking(int descriptor, boolean isBlocking);

    /** Makes reads and writes bypass the kernel's cache. */
    @Transition("rt_set_direct")
    static native int setDirect(int descriptor);

    @Transition("rt_read")
    static native long read(int descriptor, long buffer, long bytes);

    @Transition("rt_write")
    static native long write(int descriptor, long buffer, long bytes);

    /** This and the five calls that follow give {@code EINTR} when {@link #wakeThread} ends their wait. */
    @Transition("rt_read_once")
    static native long readOnce(int descriptor, long buffer, long bytes);

    @Transition("rt_write_once")
    static native long writeOnce(int descriptor, long buffer, long bytes);

    @Transition("rt_read_at")
    static native long readAt(int descriptor, long buffer, long bytes, long position);

    @Transition("rt_write_at")
    static native long writeAt(int descriptor, long buffer, long bytes, long position);

    @Transition("rt_read_vectors")
    static native long readVectors(int descriptor, long vectors, int count);

    @Transition("rt_write_vectors")
    static native long writeVectors(int descriptor, long vectors, int count);

    @Transition("rt_seek")
    static native long seek(int descriptor, long offset, int whence);

    /** How many bytes a pipe, socket or terminal has ready. */
    @Transition("rt_available")
    static native int available(int descriptor);

    @Transition("rt_is_terminal")
    static native boolean isTerminal(int descriptor);

    @Transition("rt_truncate")
    static native int truncate(int descriptor, long length);

    @Transition("rt_sync")
    static native int sync(int descriptor);

    @Transition("rt_sync_data")
    static native int syncData(int descriptor);

    @Transition("rt_block_device_size")
    static native long blockDeviceSize(int descriptor);

    /** Length 0 has no end. */
    @Transition("rt_lock_range")
    static native int lockRange(int descriptor, int kind, long start, long length, boolean waits);

    /** With path 0, of the descriptor itself. Stores the {@code long}s that {@link FileStatus} reads. */
    @Transition("rt_status")
    static native int status(int directory, long path, int flags, long out);

    /** Stores the block size, the numbers of all, free and usable blocks, and the length of the longest name. */
    @Transition("rt_space")
    static native int space(long path, long out);

    /** As {@link #space}, for the file system that a descriptor is on. */
    @Transition("rt_space_of")
    static native int spaceOf(int descriptor, long out);

    @Transition("rt_access")
    static native int access(long path, int mode);

    /** With path 0, of the descriptor itself, as for {@link #setTimes}. */
    @Transition("rt_set_mode")
    static native int setMode(int directory, long path, int mode);

    /** {@code times} holds seconds and nanoseconds of the last access, then of the last change. */
    @Transition("rt_set_times")
    static native int setTimes(int directory, long path, long times, int flags);

    @Transition("rt_set_owner")
    static native int setOwner(int directory, long path, int user, int group, int flags);

    @Transition("rt_make_directory")
    static native int makeDirectory(long path, int mode);

    @Transition("rt_make_node")
    static native int makeNode(long path, int mode, long device);

    /** Stores entries as {@link Abi} describes them, and gives their size in bytes. */
    @Transition("rt_read_directory")
    static native long readDirectory(int descriptor, long buffer, long bytes);

    @Transition("rt_unlink")
    static native int unlink(int directory, long path, int flags);

    @Transition("rt_rename")
    static native int rename(int fromDirectory, long from, int toDirectory, long to);

    @Transition("rt_link")
    static native int link(long existing, long path);

    @Transition("rt_symlink")
    static native int symlink(long target, long path);

    /** Gives the target's length; it is not terminated. */
    @Transition("rt_read_link")
    static native long readLink(long path, long buffer, long bytes);

    @Transition("rt_working_directory")
    static native long workingDirectory(long buffer, long bytes);

    /** With 0 bytes it gives the value's size, as does {@link #listAttributes}. */
    @Transition("rt_get_attribute")
    static native long getAttribute(int descriptor, long name, long value, long bytes);

    @Transition("rt_set_attribute")
    static native int setAttribute(int descriptor, long name, long value, long bytes);

    @Transition("rt_remove_attribute")
    static native int removeAttribute(int descriptor, long name);

    @Transition("rt_list_attributes")
    static native long listAttributes(int descriptor, long names, long bytes);

    /** Takes {@code pollfd} records. A negative timeout has no end. */
    @Transition("rt_poll")
    static native int poll(long descriptors, int count, long millis);

    /** Gives the events that one descriptor has, or 0 at the timeout. */
    static int pollOne(int descriptor, int events, long millis) {
        long record = NativeMemory.buffer();
        NativeMemory.UNSAFE.putInt(record, descriptor);
        NativeMemory.UNSAFE.putInt(record + Integer.BYTES, events);
        int ready = poll(record, 1, millis);
        return ready <= 0 ? ready : NativeMemory.UNSAFE.getChar(record + Integer.BYTES + Short.BYTES);
    }

    @Leaf("rt_kernel_thread_id")
    static native int kernelThreadId();

    @Leaf("rt_wake_thread")
    static native int wakeThread(int kernelId);

    @Leaf("rt_descriptor_limit")
    static native int descriptorLimit();

    @Leaf("rt_user_id")
    static native int userId();

    @Leaf("rt_effective_user_id")
    static native int effectiveUserId();

    @Leaf("rt_group_id")
    static native int groupId();

    @Leaf("rt_effective_group_id")
    static native int effectiveGroupId();

    /** Stores a C string of at most 65 bytes, as does {@link #hostName}. */
    @Leaf("rt_kernel_release")
    static native void kernelRelease(long buffer);

    @Leaf("rt_host_name")
    static native void hostName(long buffer);
}
