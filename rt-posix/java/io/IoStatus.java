package rimage.rt.posix.io;

import java.io.IOException;
import rimage.rt.posix.Errno;

/** Converts the results of system calls to those of {@code sun.nio.ch.IOStatus}. */
public final class IoStatus {
    static final int EOF = -1;
    public static final int UNAVAILABLE = -2;
    public static final int INTERRUPTED = -3;
    public static final int UNSUPPORTED_CASE = -6;

    private IoStatus() {}

    public static long of(long result) throws IOException {
        return result == -Errno.EAGAIN ? UNAVAILABLE : result == -Errno.EINTR ? INTERRUPTED : Errno.check(result);
    }

    public static long ofRead(long result) throws IOException {
        return result == 0 ? EOF : of(result);
    }
}
