package rimage.rt.abi;

/** The error numbers of bare metal. */
public class ErrorNumbers {
    /** The Rust half returns these. */
    public static final int ESPIPE = 29;
    public static final int NO_NETWORK = 1002;
    public static final int NO_PROCESSES = 1003;

    /** The JDK compares errors with this number, which can arise at build time. */
    public static final int ELOOP = 40;

    /** No call returns these, so they only have to differ from all other numbers. */
    public static final int EAGAIN = 101, EINPROGRESS = 102, ECANCELED = 103, ENOTSUP = 104, NOT_UNLINKABLE = 105;
    public static final int EPROTO = 106, ENOPROTOOPT = 107, EADDRINUSE = 108, EADDRNOTAVAIL = 109, ETIMEDOUT = 110;
    public static final int ECONNABORTED = 111, ECONNRESET = 112, ECONNREFUSED = 113, ENOTCONN = 114;
    public static final int EHOSTUNREACH = 115;

    /** The table for {@code Errno.textIn}, with the errors that reading the build machine's files can give. */
    public static final String BUILD_TIME_TEXTS = "||No such file or directory|||Input/output error"
            + "||||Bad file descriptor||||Permission denied|||||||Not a directory|Is a directory|Invalid argument"
            + "||||||||||||||||||Too many levels of symbolic links|";

    protected ErrorNumbers() {}
}
