package rimage.rt.abi;

/** Darwin's error numbers, and the texts that HotSpot gets for them there. */
public class ErrorNumbers {
    public static final int EAGAIN = 35;
    public static final int EINPROGRESS = 36;
    public static final int ENOTSOCK = 38;
    public static final int ENOPROTOOPT = 42;
    public static final int ENOTSUP = 45;
    public static final int EADDRINUSE = 48;
    public static final int EADDRNOTAVAIL = 49;
    public static final int ECONNABORTED = 53;
    public static final int ECONNRESET = 54;
    public static final int ENOTCONN = 57;
    public static final int ETIMEDOUT = 60;
    public static final int ECONNREFUSED = 61;
    public static final int ELOOP = 62;
    public static final int EHOSTUNREACH = 65;
    public static final int ECANCELED = 89;
    public static final int EPROTO = 100;
    public static final int EOPNOTSUPP = 102;
    /** The error of {@code unlink} for a directory, which is {@code EPERM}. */
    public static final int NOT_UNLINKABLE = 1;

    /** The table for {@code Errno.textIn}, without messages that no call can give. One string is the smallest form. */
    public static final String TEXTS = ""
            + "|Operation not permitted|No such file or directory|No such process|Interrupted system call"
            + "|Input/output error|Device not configured|Argument list too long|Exec format error"
            + "|Bad file descriptor|No child processes|Resource deadlock avoided|Cannot allocate memory"
            + "|Permission denied|Bad address|Block device required|Resource busy|File exists|Cross-device link"
            + "|Operation not supported by device|Not a directory|Is a directory|Invalid argument"
            + "|Too many open files in system|Too many open files|Inappropriate ioctl for device|Text file busy"
            + "|File too large|No space left on device|Illegal seek|Read-only file system|Too many links|Broken pipe"
            + "|Numerical argument out of domain|Result too large|Resource temporarily unavailable"
            + "|Operation now in progress|Operation already in progress|Socket operation on non-socket"
            + "|Destination address required|Message too long|Protocol wrong type for socket|Protocol not available"
            + "|Protocol not supported|Socket type not supported|Operation not supported"
            + "|Protocol family not supported|Address family not supported by protocol family|Address already in use"
            + "|Can't assign requested address|Network is down|Network is unreachable"
            + "|Network dropped connection on reset|Software caused connection abort|Connection reset by peer"
            + "|No buffer space available|Socket is already connected|Socket is not connected"
            + "|Can't send after socket shutdown|Too many references: can't splice|Operation timed out"
            + "|Connection refused|Too many levels of symbolic links|File name too long|Host is down"
            + "|No route to host|Directory not empty|Too many processes|Too many users|Disc quota exceeded"
            + "|Stale NFS file handle|||||||No locks available|Function not implemented"
            + "|Inappropriate file type or format|Authentication error|||Device error"
            + "|Value too large to be stored in data type|Bad executable (or shared library)"
            + "|Bad CPU type in executable|Shared library version mismatch|Malformed Mach-o file|Operation canceled|"
            + "||Illegal byte sequence|Attribute not found|Bad message||||||Protocol error|"
            + "|Operation not supported on socket|";

    protected ErrorNumbers() {}
}
