package rimage.rt.posix;

import java.io.IOException;

/** Linux's error numbers, and the texts that HotSpot gets for them from glibc. */
final class Errno {
    static final int ENOENT = 2;
    static final int EAGAIN = 11;
    static final int EACCES = 13;
    static final int EEXIST = 17;
    static final int ENOTDIR = 20;
    static final int EISDIR = 21;
    static final int EINVAL = 22;
    static final int ELOOP = 40;
    static final int ENOTSUP = 95;

    /** By number from 1, each after its separator. One string is much smaller in an image than many. */
    private static final String TEXTS = "|Operation not permitted|No such file or directory|No such process"
            + "|Interrupted system call|Input/output error|No such device or address|Argument list too long"
            + "|Exec format error|Bad file descriptor|No child processes|Resource temporarily unavailable"
            + "|Cannot allocate memory|Permission denied|Bad address|Block device required|Device or resource busy"
            + "|File exists|Invalid cross-device link|No such device|Not a directory|Is a directory|Invalid argument"
            + "|Too many open files in system|Too many open files|Inappropriate ioctl for device|Text file busy"
            + "|File too large|No space left on device|Illegal seek|Read-only file system|Too many links|Broken pipe"
            + "|Numerical argument out of domain|Numerical result out of range|Resource deadlock avoided"
            + "|File name too long|No locks available|Function not implemented|Directory not empty"
            + "|Too many levels of symbolic links|";

    private Errno() {}

    static String text(int errno) {
        int start = 0;
        for (int number = 1; start + 1 < TEXTS.length(); number++) {
            int end = TEXTS.indexOf('|', start + 1);
            if (number == errno) {
                return TEXTS.substring(start + 1, end);
            }
            start = end;
        }
        return switch (errno) {
            case 75 -> "Value too large for defined data type";
            case ENOTSUP -> "Operation not supported";
            case 104 -> "Connection reset by peer";
            case 116 -> "Stale file handle";
            case 122 -> "Disk quota exceeded";
            default -> "Unknown error " + errno;
        };
    }

    /** Gives a system call's result unless it is an error. */
    static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(text((int) -result));
        }
        return result;
    }
}
