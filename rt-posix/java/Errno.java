package rimage.rt.posix;

import java.io.IOException;
import rimage.rt.abi.ErrorNumbers;

/** The system's errors as Java reports them. */
public final class Errno extends ErrorNumbers {
    /** These numbers are the same on every system. */
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int EBADF = 9;
    public static final int ECHILD = 10;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EEXIST = 17;
    public static final int EXDEV = 18;
    public static final int ENOTDIR = 20;
    public static final int EISDIR = 21;
    public static final int EINVAL = 22;
    public static final int ERANGE = 34;

    private Errno() {}

    public static String text(int errno) {
        return PosixPlatform.current().errorText(errno);
    }

    /** Looks a message up in a table that has one entry for each number from 1, each after a {@code |}. */
    public static String textIn(String table, int errno) {
        int start = 0;
        for (int number = 1; start + 1 < table.length(); number++) {
            int end = table.indexOf('|', start + 1);
            if (number == errno && end > start + 1) {
                return table.substring(start + 1, end);
            }
            start = end;
        }
        return "Unknown error " + errno;
    }

    /** Returns a system call's result unless it is an error. */
    public static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(text((int) -result));
        }
        return result;
    }
}
