package rimage.rt.posix;

import rimage.rt.NativeMemory;

/**
 * The numbers and layouts that POSIX leaves to each system. These are Linux's on x86-64, as the JDK's own are, and
 * the Rust runtime translates those that differ on another ISA.
 */
final class Abi {
    /** As a directory descriptor: the working directory. */
    static final int AT_FDCWD = -100;
    static final int AT_SYMLINK_NOFOLLOW = 0x100;
    static final int AT_REMOVEDIR = 0x200;

    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    static final int O_RDWR = 2;
    static final int O_CREAT = 0100;
    static final int O_EXCL = 0200;
    static final int O_TRUNC = 01000;
    static final int O_APPEND = 02000;
    static final int O_DSYNC = 010000;
    static final int O_DIRECTORY = 0200000;
    static final int O_SYNC = 04010000;

    /** As a time's nanoseconds: leave that time as it is. */
    static final long UTIME_OMIT = (1L << 30) - 2;

    /** The offsets in a directory's entry. */
    static final int ENTRY_LENGTH = 16;
    static final int ENTRY_NAME = 19;

    static final int AF_UNIX = 1;
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;

    static final int SOCK_STREAM = 1;
    static final int SOCK_DGRAM = 2;
    static final int SOCK_RAW = 3;

    static final int MSG_OOB = 1;

    static final int SOL_SOCKET = 1;
    static final int SO_REUSEADDR = 2;
    static final int SO_TYPE = 3;
    static final int SO_ERROR = 4;

    static final int IPPROTO_IP = 0;
    static final int IPPROTO_TCP = 6;
    static final int IPPROTO_IPV6 = 41;

    static final int IP_TTL = 2;
    static final int IPV6_UNICAST_HOPS = 16;

    /** In a {@code sockaddr}. */
    static final int FAMILY_OFFSET = 0;
    static final int FAMILY_SIZE = 2;
    /** The longest path that HotSpot gives a Unix domain socket. */
    static final int MAX_SOCKET_PATH = 106;

    /** In the order of their numbers, from 1. A slash parts the names of one signal. */
    static final String SIGNALS = "HUP INT QUIT ILL TRAP ABRT/IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT "
            + "CHLD/CLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO/POLL PWR SYS";

    private Abi() {}

    static int family(long address) {
        return NativeMemory.UNSAFE.getChar(address);
    }

    static void setFamily(long address, int family) {
        NativeMemory.UNSAFE.putChar(address, (char) family);
    }
}
