package rimage.rt.abi;

/** The constants of bare metal. */
public final class Abi {
    /** The compiler opens files at build time. It looks only at the access mode, and at whether to follow links. */
    public static final int AT_FDCWD = -100;
    public static final int AT_SYMLINK_NOFOLLOW = 0x100;
    public static final int AT_REMOVEDIR = 0, O_CREAT = 0, O_EXCL = 0, O_TRUNC = 0, O_APPEND = 0;
    public static final int O_DSYNC = 0, O_SYNC = 0, O_DIRECTORY = 0, UTIME_OMIT = 0;
    public static final boolean LINKS_HAVE_MODES = false;

    /** The offsets in a directory entry. The compiler reads them from here. */
    public static final int ENTRY_LENGTH = 0;
    public static final int ENTRY_NAME = 2;

    /** The JDK lays out addresses before it opens a socket. */
    public static final int AF_INET6 = 10;
    public static final int FAMILY_OFFSET = 0;
    public static final int FAMILY_SIZE = 2;
    public static final int MAX_SOCKET_PATH = 106;

    /** No socket ever opens, so no call receives one of these. */
    public static final int SOL_SOCKET = 0, SO_REUSEADDR = 0, SO_TYPE = 0, SO_ERROR = 0, SO_LINGER = 0;
    public static final int SO_SNDBUF = 0, SO_RCVBUF = 0, BUFFER_FACTOR = 1, IFF_MULTICAST = 0;
    public static final int TCP_KEEPIDLE = 0, TCP_KEEPINTVL = 0, TCP_KEEPCNT = 0;
    public static final int IP_DONTFRAG = 0, IPV6_DONTFRAG = 0, DONTFRAG_ON = 0;
    public static final int IP_TTL = 0, IP_TOS = 0, IP_MULTICAST_IF = 0, IP_ADD_MEMBERSHIP = 0, IP_DROP_MEMBERSHIP = 0;
    public static final int IP_BLOCK_SOURCE = 0, IP_UNBLOCK_SOURCE = 0, REQUEST_INTERFACE = 0, REQUEST_SOURCE = 0;
    public static final int IP_ADD_SOURCE_MEMBERSHIP = 0, IP_DROP_SOURCE_MEMBERSHIP = 0;
    public static final int IPV6_UNICAST_HOPS = 0, IPV6_MULTICAST_IF = 0, IPV6_V6ONLY = 0;
    public static final int IPV6_ADD_MEMBERSHIP = 0, IPV6_DROP_MEMBERSHIP = 0, MCAST_BLOCK_SOURCE = 0;
    public static final int MCAST_UNBLOCK_SOURCE = 0, MCAST_JOIN_SOURCE_GROUP = 0, MCAST_LEAVE_SOURCE_GROUP = 0;
    public static final boolean IPV6_OPTIONS_COVER_IPV4 = false, FILTERS_SOURCES = false;

    /** A program can name these signals, in the order of their numbers from 1, though it can handle none. */
    public static final String SIGNALS = "HUP INT QUIT ILL TRAP ABRT/IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM "
            + "STKFLT CHLD/CLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO/POLL PWR SYS";

    private Abi() {}
}
