package rimage.rt.abi;

/**
 * The numbers and layouts that POSIX leaves to each system. These are Linux's on x86-64, as the JDK's own are, and
 * the Rust runtime translates those that differ on another ISA.
 */
public final class Abi {
    /** As a directory's descriptor, this means the working directory. */
    public static final int AT_FDCWD = -100;
    public static final int AT_SYMLINK_NOFOLLOW = 0x100;
    public static final int AT_REMOVEDIR = 0x200;

    public static final int O_CREAT = 0100;
    public static final int O_EXCL = 0200;
    public static final int O_TRUNC = 01000;
    public static final int O_APPEND = 02000;
    public static final int O_DSYNC = 010000;
    public static final int O_DIRECTORY = 0200000;
    public static final int O_SYNC = 04010000;

    /** As a time's nanoseconds, this leaves the time unchanged. */
    public static final long UTIME_OMIT = (1L << 30) - 2;

    /** The offsets in a directory's entry. */
    public static final int ENTRY_LENGTH = 16;
    public static final int ENTRY_NAME = 19;

    public static final int AF_INET6 = 10;

    public static final int SOL_SOCKET = 1;
    public static final int SO_REUSEADDR = 2;
    public static final int SO_TYPE = 3;
    public static final int SO_ERROR = 4;

    public static final int IP_TTL = 2;
    public static final int IPV6_UNICAST_HOPS = 16;

    /** The position of the family in a {@code sockaddr}. */
    public static final int FAMILY_OFFSET = 0;
    public static final int FAMILY_SIZE = 2;
    /** The longest path that HotSpot gives a Unix domain socket. */
    public static final int MAX_SOCKET_PATH = 106;

    /** The signals in the order of their numbers, from 1. A slash separates two names of one signal. */
    public static final String SIGNALS = "HUP INT QUIT ILL TRAP ABRT/IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM "
            + "STKFLT CHLD/CLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO/POLL PWR SYS";

    public static final int SO_SNDBUF = 7;
    public static final int SO_RCVBUF = 8;
    public static final int SO_LINGER = 13;

    public static final int TCP_KEEPIDLE = 4;
    public static final int TCP_KEEPINTVL = 5;
    public static final int TCP_KEEPCNT = 6;
    /** Linux calls these {@code IP_MTU_DISCOVER}, {@code IPV6_MTU_DISCOVER} and {@code IP_PMTUDISC_DO}. */
    public static final int IP_DONTFRAG = 10;
    public static final int IPV6_DONTFRAG = 23;
    public static final int DONTFRAG_ON = 2;

    public static final int IP_TOS = 1;
    public static final int IP_MULTICAST_IF = 32;
    public static final int IP_ADD_MEMBERSHIP = 35;
    public static final int IP_DROP_MEMBERSHIP = 36;
    public static final int IP_UNBLOCK_SOURCE = 37;
    public static final int IP_BLOCK_SOURCE = 38;
    public static final int IP_ADD_SOURCE_MEMBERSHIP = 39;
    public static final int IP_DROP_SOURCE_MEMBERSHIP = 40;
    public static final int IP_MULTICAST_ALL = 49;

    public static final int IPV6_MULTICAST_IF = 17;
    public static final int IPV6_MULTICAST_HOPS = 18;
    public static final int IPV6_ADD_MEMBERSHIP = 20;
    public static final int IPV6_DROP_MEMBERSHIP = 21;
    public static final int IPV6_V6ONLY = 26;
    public static final int IPV6_MULTICAST_ALL = 29;
    public static final int MCAST_BLOCK_SOURCE = 43;
    public static final int MCAST_UNBLOCK_SOURCE = 44;
    public static final int MCAST_JOIN_SOURCE_GROUP = 46;
    public static final int MCAST_LEAVE_SOURCE_GROUP = 47;

    /** The offsets in an {@code ip_mreq_source}. */
    public static final int REQUEST_INTERFACE = 4;
    public static final int REQUEST_SOURCE = 8;

    /** Linux doubles the size of a buffer, for its own records. */
    public static final int BUFFER_FACTOR = 2;
    public static final boolean IPV6_OPTIONS_COVER_IPV4 = false;
    public static final boolean FILTERS_SOURCES = true;

    public static final int IFF_MULTICAST = 0x1000;
    public static final boolean LINKS_HAVE_MODES = false;

    private Abi() {}
}
