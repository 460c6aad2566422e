package rimage.rt.abi;

/** Linux's error numbers, and the texts that HotSpot gets for them from glibc. */
public class ErrorNumbers {
    public static final int EAGAIN = 11;
    public static final int ENOSYS = 38;
    public static final int ELOOP = 40;
    public static final int EPROTO = 71;
    public static final int ENOPROTOOPT = 92;
    public static final int ENOTSUP = 95;
    public static final int EADDRINUSE = 98;
    public static final int EADDRNOTAVAIL = 99;
    public static final int ECONNABORTED = 103;
    public static final int ECONNRESET = 104;
    public static final int ENOTCONN = 107;
    public static final int ETIMEDOUT = 110;
    public static final int ECONNREFUSED = 111;
    public static final int EHOSTUNREACH = 113;
    public static final int EINPROGRESS = 115;
    public static final int ECANCELED = 125;
    /** The error of {@code unlink} for a directory, which is {@code EISDIR}. */
    public static final int NOT_UNLINKABLE = 21;

    /** The table for {@code Errno.textIn}, without messages that no call can give. One string is the smallest form. */
    public static final String TEXTS = ""
            + "|Operation not permitted|No such file or directory|No such process|Interrupted system call"
            + "|Input/output error|No such device or address|Argument list too long|Exec format error"
            + "|Bad file descriptor|No child processes|Resource temporarily unavailable|Cannot allocate memory"
            + "|Permission denied|Bad address|Block device required|Device or resource busy|File exists"
            + "|Invalid cross-device link|No such device|Not a directory|Is a directory|Invalid argument"
            + "|Too many open files in system|Too many open files|Inappropriate ioctl for device|Text file busy"
            + "|File too large|No space left on device|Illegal seek|Read-only file system|Too many links"
            + "|Broken pipe|Numerical argument out of domain|Numerical result out of range"
            + "|Resource deadlock avoided|File name too long|No locks available|Function not implemented"
            + "|Directory not empty|Too many levels of symbolic links|||||||||||||||||||||No data available"
            + "|Timer expired|||||||||Protocol error|||Bad message|Value too large for defined data type||||||||"
            + "|Invalid or incomplete multibyte or wide character|||Too many users|Socket operation on non-socket"
            + "|Destination address required|Message too long|Protocol wrong type for socket|Protocol not available"
            + "|Protocol not supported|Socket type not supported|Operation not supported"
            + "|Protocol family not supported|Address family not supported by protocol|Address already in use"
            + "|Cannot assign requested address|Network is down|Network is unreachable"
            + "|Network dropped connection on reset|Software caused connection abort|Connection reset by peer"
            + "|No buffer space available|Transport endpoint is already connected"
            + "|Transport endpoint is not connected|Cannot send after transport endpoint shutdown"
            + "|Too many references: cannot splice|Connection timed out|Connection refused|Host is down"
            + "|No route to host|Operation already in progress|Operation now in progress|Stale file handle"
            + "|Structure needs cleaning|||||Disk quota exceeded|No medium found||Operation canceled|";

    protected ErrorNumbers() {}
}
