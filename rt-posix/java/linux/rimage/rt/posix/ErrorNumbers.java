package rimage.rt.posix;

/** Linux's error numbers, and the texts that HotSpot gets for them from glibc. */
class ErrorNumbers {
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EBADF = 9;
    static final int ECHILD = 10;
    static final int EAGAIN = 11;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EEXIST = 17;
    static final int EXDEV = 18;
    static final int ENOTDIR = 20;
    static final int EISDIR = 21;
    static final int EINVAL = 22;
    static final int ENOSYS = 38;
    static final int ELOOP = 40;
    static final int EPROTO = 71;
    static final int ENOPROTOOPT = 92;
    static final int ENOTSUP = 95;
    static final int EADDRINUSE = 98;
    static final int EADDRNOTAVAIL = 99;
    static final int ENETUNREACH = 101;
    static final int ECONNABORTED = 103;
    static final int ECONNRESET = 104;
    static final int ENOTCONN = 107;
    static final int ETIMEDOUT = 110;
    static final int ECONNREFUSED = 111;
    static final int EHOSTUNREACH = 113;
    static final int EINPROGRESS = 115;
    static final int ECANCELED = 125;
    /** What {@code unlink} says of a directory. */
    static final int NOT_UNLINKABLE = EISDIR;

    /** By number from 1, each after its separator, if files or sockets have it. One string is the smallest form. */
    static final String TEXTS = ""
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
}
