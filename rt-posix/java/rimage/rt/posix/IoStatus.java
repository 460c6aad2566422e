package rimage.rt.posix;

import java.io.IOException;

/** The results of {@code sun.nio.ch.IOStatus}, from those of system calls. */
final class IoStatus {
    static final int EOF = -1;
    static final int UNAVAILABLE = -2;
    static final int INTERRUPTED = -3;
    static final int UNSUPPORTED_CASE = -6;

    private IoStatus() {}

    static long of(long result) throws IOException {
        return result == -Errno.EAGAIN ? UNAVAILABLE : result == -Errno.EINTR ? INTERRUPTED : Errno.check(result);
    }

    static long ofRead(long result) throws IOException {
        return result == 0 ? EOF : of(result);
    }
}
