package rimage.rt.abi;

/** The numbers and layouts that POSIX leaves to each system. These are Darwin's. */
public final class Abi {
    /** As a directory's descriptor, this means the working directory. */
    public static final int AT_FDCWD = -2;
    public static final int AT_SYMLINK_NOFOLLOW = 0x20;
    public static final int AT_REMOVEDIR = 0x80;

    public static final int O_CREAT = 0x200;
    public static final int O_EXCL = 0x800;
    public static final int O_TRUNC = 0x400;
    public static final int O_APPEND = 0x8;
    public static final int O_DSYNC = 0x400000;
    public static final int O_DIRECTORY = 0x100000;
    public static final int O_SYNC = 0x80;

    /** As a time's nanoseconds, this leaves the time unchanged. */
    public static final long UTIME_OMIT = -2;

    /** The offsets in a directory's entry, as {@code rt_read_directory} lays it out. */
    public static final int ENTRY_LENGTH = 0;
    public static final int ENTRY_NAME = 2;

    public static final int AF_INET6 = 30;

    public static final int SOL_SOCKET = 0xffff;
    public static final int SO_REUSEADDR = 0x4;
    public static final int SO_TYPE = 0x1008;
    public static final int SO_ERROR = 0x1007;

    public static final int IP_TTL = 4;
    public static final int IPV6_UNICAST_HOPS = 4;

    /** The position of the family in a {@code sockaddr}. */
    public static final int FAMILY_OFFSET = 1;
    public static final int FAMILY_SIZE = 1;
    /** The longest path that HotSpot gives a Unix domain socket. */
    public static final int MAX_SOCKET_PATH = 102;

    /** The signals in the order of their numbers, from 1. A slash separates two names of one signal. */
    public static final String SIGNALS = "HUP INT QUIT ILL TRAP ABRT/IOT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM URG "
            + "STOP TSTP CONT CHLD TTIN TTOU IO XCPU XFSZ VTALRM PROF WINCH INFO USR1 USR2";

    public static final int SO_LINGER = 0x80;
    public static final int SO_REUSEPORT = 0x200;
    public static final int SO_SNDBUF = 0x1001;
    public static final int SO_RCVBUF = 0x1002;

    public static final int TCP_KEEPALIVE = 0x10;
    public static final int TCP_KEEPIDLE = TCP_KEEPALIVE;
    public static final int TCP_KEEPINTVL = 0x101;
    public static final int TCP_KEEPCNT = 0x102;
    public static final int IP_DONTFRAG = 28;
    public static final int IPV6_DONTFRAG = 62;
    public static final int DONTFRAG_ON = 1;
    public static final int IP_TOS = 3;
    public static final int IP_MULTICAST_IF = 9;
    public static final int IP_ADD_MEMBERSHIP = 12;
    public static final int IP_DROP_MEMBERSHIP = 13;
    public static final int IP_ADD_SOURCE_MEMBERSHIP = 70;
    public static final int IP_DROP_SOURCE_MEMBERSHIP = 71;
    public static final int IP_BLOCK_SOURCE = 72;
    public static final int IP_UNBLOCK_SOURCE = 73;

    public static final int IPV6_MULTICAST_IF = 9;
    public static final int IPV6_JOIN_GROUP = 12;
    public static final int IPV6_LEAVE_GROUP = 13;
    public static final int IPV6_ADD_MEMBERSHIP = IPV6_JOIN_GROUP;
    public static final int IPV6_DROP_MEMBERSHIP = IPV6_LEAVE_GROUP;
    public static final int IPV6_V6ONLY = 27;
    public static final int MCAST_JOIN_SOURCE_GROUP = 82;
    public static final int MCAST_LEAVE_SOURCE_GROUP = 83;
    public static final int MCAST_BLOCK_SOURCE = 84;
    public static final int MCAST_UNBLOCK_SOURCE = 85;

    /** The offsets in an {@code ip_mreq_source}. */
    public static final int REQUEST_SOURCE = 4;
    public static final int REQUEST_INTERFACE = 8;

    public static final int BUFFER_FACTOR = 1;
    public static final boolean IPV6_OPTIONS_COVER_IPV4 = true;
    /** On macOS, HotSpot can join single sources only for IPv4, and cannot block any. */
    public static final boolean FILTERS_SOURCES = false;

    public static final int IFF_MULTICAST = 0x8000;
    public static final boolean LINKS_HAVE_MODES = true;

    private Abi() {}
}
