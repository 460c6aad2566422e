package rimage.rt.posix;

import java.io.IOException;

/** The system's errors as Java reports them. */
final class Errno extends ErrorNumbers {
    private Errno() {}

    static String text(int errno) {
        int start = 0;
        for (int number = 1; start + 1 < TEXTS.length(); number++) {
            int end = TEXTS.indexOf('|', start + 1);
            if (number == errno && end > start + 1) {
                return TEXTS.substring(start + 1, end);
            }
            start = end;
        }
        return "Unknown error " + errno;
    }

    /** Gives a system call's result unless it is an error. */
    static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(text((int) -result));
        }
        return result;
    }
}
