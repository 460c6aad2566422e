package rimage.rt.posix;

/** Darwin's error numbers, and the texts that HotSpot gets for them there. */
class ErrorNumbers {
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EBADF = 9;
    static final int ECHILD = 10;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EEXIST = 17;
    static final int ENOTDIR = 20;
    static final int EISDIR = 21;
    static final int EINVAL = 22;
    static final int ERANGE = 34;
    static final int EAGAIN = 35;
    static final int EINPROGRESS = 36;
    static final int ENOTSOCK = 38;
    static final int ENOPROTOOPT = 42;
    static final int ENOTSUP = 45;
    static final int EADDRINUSE = 48;
    static final int EADDRNOTAVAIL = 49;
    static final int ECONNABORTED = 53;
    static final int ECONNRESET = 54;
    static final int ENOTCONN = 57;
    static final int ETIMEDOUT = 60;
    static final int ECONNREFUSED = 61;
    static final int ELOOP = 62;
    static final int EHOSTUNREACH = 65;
    static final int ECANCELED = 89;
    static final int EPROTO = 100;
    static final int EOPNOTSUPP = 102;
    /** What {@code unlink} says of a directory. */
    static final int NOT_UNLINKABLE = EPERM;

    /** By number from 1, each after its separator, if files, sockets or processes have it. */
    static final String TEXTS = ""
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
}
