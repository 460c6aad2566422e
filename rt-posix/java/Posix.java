package rimage.rt.posix;

import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.io.FileStatus;

/**
 * The system calls, as imports from the Rust runtime. A path is the address of a C string, and a negative result is an
 * error number. {@link Abi} has the constants that differ between systems.
 */
public final class Posix {
    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int SEEK_SET = 0;
    public static final int SEEK_CUR = 1;
    public static final int SEEK_END = 2;

    /** The kinds for {@link #lockRange}. */
    public static final int UNLOCK = 0;
    public static final int SHARED_LOCK = 1;
    public static final int EXCLUSIVE_LOCK = 2;

    public static final int POLLIN = 1;
    public static final int POLLOUT = 4;
    public static final int POLLERR = 8;
    public static final int POLLHUP = 16;
    public static final int POLLNVAL = 32;

    private Posix() {}

    public static int open(long path, int flags, int mode) {
        return open(Abi.AT_FDCWD, path, flags, mode);
    }

    public static int open(String name, int flags, int mode) {
        try (CString path = new CString(name)) {
            return open(path.address, flags, mode);
        }
    }

    @Transition("rt_open")
    public static native int open(int directory, long path, int flags, int mode);

    @Transition("rt_close")
    public static native int close(int descriptor);

    @Transition("rt_duplicate")
    public static native int duplicate(int from, int to);

    @Leaf("rt_copy_descriptor")
    public static native int duplicate(int descriptor);

    /** Stores the descriptor to read from, and then the one to write to. */
    @Leaf("rt_pipe")
    public static native int pipe(long ends);

    @Leaf("rt_set_blocking")
    public static native int setBlocking(int descriptor, boolean isBlocking);

    /** Makes reads and writes bypass the kernel's cache. */
    @Transition("rt_set_direct")
    public static native int setDirect(int descriptor);

    @Transition("rt_read")
    public static native long read(int descriptor, long buffer, long bytes);

    @Transition("rt_write")
    public static native long write(int descriptor, long buffer, long bytes);

    /** This and the five calls that follow give {@code EINTR} when {@link #wakeThread} ends their wait. */
    @Transition("rt_read_once")
    public static native long readOnce(int descriptor, long buffer, long bytes);

    @Transition("rt_write_once")
    public static native long writeOnce(int descriptor, long buffer, long bytes);

    @Transition("rt_read_at")
    public static native long readAt(int descriptor, long buffer, long bytes, long position);

    @Transition("rt_write_at")
    public static native long writeAt(int descriptor, long buffer, long bytes, long position);

    @Transition("rt_read_vectors")
    public static native long readVectors(int descriptor, long vectors, int count);

    @Transition("rt_write_vectors")
    public static native long writeVectors(int descriptor, long vectors, int count);

    @Transition("rt_seek")
    public static native long seek(int descriptor, long offset, int whence);

    /** How many bytes a pipe, socket or terminal has ready. */
    @Transition("rt_available")
    public static native int available(int descriptor);

    @Transition("rt_is_terminal")
    public static native boolean isTerminal(int descriptor);

    @Transition("rt_truncate")
    public static native int truncate(int descriptor, long length);

    @Transition("rt_sync")
    public static native int sync(int descriptor);

    @Transition("rt_sync_data")
    public static native int syncData(int descriptor);

    @Transition("rt_block_device_size")
    public static native long blockDeviceSize(int descriptor);

    /** A length of 0 means the rest of the file. */
    @Transition("rt_lock_range")
    public static native int lockRange(int descriptor, int kind, long start, long length, boolean waits);

    /**
     * Stores the {@code long}s that {@link FileStatus} reads. If the path is 0, they describe the descriptor's own
     * file.
     */
    @Transition("rt_status")
    public static native int status(int directory, long path, int flags, long out);

    /**
     * Describes the file system of a path, or of the descriptor if the path is 0. It stores the block size, the numbers
     * of all, free and usable blocks, and the length of the longest name.
     */
    @Transition("rt_space")
    public static native int space(int descriptor, long path, long out);

    @Transition("rt_access")
    public static native int access(long path, int mode);

    /** If the path is 0, this and the next two calls change the descriptor's own file. */
    @Transition("rt_set_mode")
    public static native int setMode(int directory, long path, int mode);

    /** {@code times} holds seconds and nanoseconds of the last access, then of the last change. */
    @Transition("rt_set_times")
    public static native int setTimes(int directory, long path, long times, int flags);

    @Transition("rt_set_owner")
    public static native int setOwner(int directory, long path, int user, int group, int flags);

    @Transition("rt_make_directory")
    public static native int makeDirectory(long path, int mode);

    @Transition("rt_make_node")
    public static native int makeNode(long path, int mode, long device);

    /** Stores entries as {@link Abi} describes them, and returns their size in bytes. */
    @Transition("rt_read_directory")
    public static native long readDirectory(int descriptor, long buffer, long bytes);

    @Transition("rt_unlink")
    public static native int unlink(int directory, long path, int flags);

    @Transition("rt_rename")
    public static native int rename(int fromDirectory, long from, int toDirectory, long to);

    @Transition("rt_link")
    public static native int link(long existing, long path);

    @Transition("rt_symlink")
    public static native int symlink(long target, long path);

    /** Stores the link's target without a terminating zero, and returns its length. */
    @Transition("rt_read_link")
    public static native long readLink(long path, long buffer, long bytes);

    @Transition("rt_working_directory")
    public static native long workingDirectory(long buffer, long bytes);

    /** If {@code bytes} is 0, this and {@link #listAttributes} only return the size that they would need. */
    @Transition("rt_get_attribute")
    public static native long getAttribute(int descriptor, long name, long value, long bytes);

    @Transition("rt_set_attribute")
    public static native int setAttribute(int descriptor, long name, long value, long bytes);

    @Transition("rt_remove_attribute")
    public static native int removeAttribute(int descriptor, long name);

    @Transition("rt_list_attributes")
    public static native long listAttributes(int descriptor, long names, long bytes);

    /** Takes {@code pollfd} records. A negative timeout means no limit. */
    @Transition("rt_poll")
    public static native int poll(long descriptors, int count, long millis);

    /** Returns the events that one descriptor has, or 0 at the timeout. */
    public static int pollOne(int descriptor, int events, long millis) {
        long record = NativeMemory.buffer();
        NativeMemory.UNSAFE.putInt(record, descriptor);
        NativeMemory.UNSAFE.putInt(record + Integer.BYTES, events);
        int ready = poll(record, 1, millis);
        return ready <= 0 ? ready : NativeMemory.UNSAFE.getChar(record + Integer.BYTES + Short.BYTES);
    }

    @Leaf("rt_wake_thread")
    public static native int wakeThread(int kernelId);

    @Leaf("rt_descriptor_limit")
    public static native int descriptorLimit();

    @Leaf("rt_user_id")
    public static native int userId();

    @Leaf("rt_effective_user_id")
    public static native int effectiveUserId();

    @Leaf("rt_group_id")
    public static native int groupId();

    @Leaf("rt_effective_group_id")
    public static native int effectiveGroupId();

    /** Stores the supplementary groups and returns their number. */
    @Leaf("rt_groups")
    public static native int groups(int capacity, long ids);

    /** Stores a C string of at most 65 bytes, as does {@link #hostName}. */
    @Leaf("rt_kernel_release")
    public static native void kernelRelease(long buffer);

    @Leaf("rt_host_name")
    public static native void hostName(long buffer);
}
