package rimage.rt.posix.io;

import java.io.IOException;
import jdk.internal.misc.Unsafe;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** What {@code stat} says of a file. */
public final class FileStatus {
    /** The fields, in the order of {@code rt_status}. Each time is seconds, followed by nanoseconds. */
    static final int MODE = 0;
    static final int INODE = 1;
    static final int DEVICE = 2;
    static final int SPECIAL_DEVICE = 3;
    static final int LINKS = 4;
    public static final int USER = 5;
    static final int GROUP = 6;
    static final int SIZE = 7;
    static final int ACCESSED = 8;
    static final int MODIFIED = 10;
    static final int CHANGED = 12;
    static final int CREATED = 14;
    /** Zero if the file system keeps no time of creation. */
    static final int HAS_CREATED = 16;
    private static final int FIELDS = 17;

    private static final int TYPE_BITS = 0170000;
    private static final int DIRECTORY = 0040000;
    private static final int BLOCK_DEVICE = 0060000;
    private static final int REGULAR = 0100000;
    private static final int LINK = 0120000;

    /** It is 0 on success. Otherwise it is the error number, and every field is 0. */
    public final int errno;

    private final long[] fields = new long[FIELDS];

    FileStatus(int directory, long path, int flags) {
        long buffer = NativeMemory.buffer();
        errno = -Posix.status(directory, path, flags, buffer);
        if (errno == 0) {
            Imports.copy(null, buffer, fields, Unsafe.ARRAY_LONG_BASE_OFFSET, FIELDS * Long.BYTES);
        }
    }

    public static FileStatus of(int descriptor) throws IOException {
        FileStatus status = new FileStatus(descriptor, 0, 0);
        Errno.check(-status.errno);
        return status;
    }

    public static FileStatus of(String path) {
        try (CString name = new CString(path)) {
            return new FileStatus(Abi.AT_FDCWD, name.address, 0);
        }
    }

    public long get(int field) {
        return fields[field];
    }

    boolean isDirectory() {
        return (fields[MODE] & TYPE_BITS) == DIRECTORY;
    }

    boolean isRegular() {
        return (fields[MODE] & TYPE_BITS) == REGULAR;
    }

    boolean isBlockDevice() {
        return (fields[MODE] & TYPE_BITS) == BLOCK_DEVICE;
    }

    boolean isLink() {
        return (fields[MODE] & TYPE_BITS) == LINK;
    }

    /** Lays out two times for {@link Posix#setTimes}, and returns their address. */
    static long times(long accessSeconds, long accessNanos, long modifySeconds, long modifyNanos) {
        long[] times = {accessSeconds, accessNanos, modifySeconds, modifyNanos};
        long buffer = NativeMemory.buffer();
        Imports.copy(times, Unsafe.ARRAY_LONG_BASE_OFFSET, null, buffer, times.length * (long) Long.BYTES);
        return buffer;
    }
}
