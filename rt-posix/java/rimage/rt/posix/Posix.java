package rimage.rt.posix;

import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/**
 * System calls, through the Rust runtime. A path is the address of a C string, and a negative result is an error
 * number. The constants are those of Linux on x86-64, as the JDK's own are; the runtime translates them.
 */
final class Posix {
    /** As a directory descriptor: the working directory. */
    static final int AT_FDCWD = -100;
    static final int AT_SYMLINK_NOFOLLOW = 0x100;
    static final int AT_REMOVEDIR = 0x200;

    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    static final int O_RDWR = 2;
    static final int O_CREAT = 0100;
    static final int O_EXCL = 0200;
    static final int O_TRUNC = 01000;
    static final int O_APPEND = 02000;
    static final int O_DSYNC = 010000;
    static final int O_DIRECTORY = 0200000;
    static final int O_SYNC = 04010000;

    static final int SEEK_SET = 0;
    static final int SEEK_CUR = 1;
    static final int SEEK_END = 2;

    /** As a time's nanoseconds: leave that time as it is. */
    static final long UTIME_OMIT = (1L << 30) - 2;

    private Posix() {}

    @Transition("rt_open")
    static native int open(long path, int flags, int mode);

    @Transition("rt_close")
    static native int close(int descriptor);

    @Transition("rt_duplicate")
    static native int duplicate(int from, int to);

    @Transition("rt_read")
    static native long read(int descriptor, long buffer, long bytes);

    @Transition("rt_write")
    static native long write(int descriptor, long buffer, long bytes);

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

    /** With path 0, of the descriptor itself. Stores the {@code long}s that {@link FileStatus} reads. */
    @Transition("rt_status")
    static native int status(int directory, long path, int flags, long out);

    /** Stores the block size, and the numbers of all, free and usable blocks. */
    @Transition("rt_space")
    static native int space(long path, long out);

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

    /** Stores {@code linux_dirent64} records, and gives their size in bytes. */
    @Transition("rt_read_directory")
    static native long readDirectory(int descriptor, long buffer, long bytes);

    @Transition("rt_unlink")
    static native int unlink(long path, int flags);

    @Transition("rt_rename")
    static native int rename(long from, long to);

    @Transition("rt_link")
    static native int link(long existing, long path);

    @Transition("rt_symlink")
    static native int symlink(long target, long path);

    /** Gives the target's length; it is not terminated. */
    @Transition("rt_read_link")
    static native long readLink(long path, long buffer, long bytes);

    @Transition("rt_working_directory")
    static native long workingDirectory(long buffer, long bytes);

    @Leaf("rt_user_id")
    static native int userId();

    /** Stores a C string of at most 65 bytes. */
    @Leaf("rt_kernel_release")
    static native void kernelRelease(long buffer);
}
