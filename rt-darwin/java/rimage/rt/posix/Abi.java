package rimage.rt.posix;

import rimage.rt.NativeMemory;

/** The numbers and layouts that POSIX leaves to each system. These are Darwin's. */
final class Abi {
    /** As a directory descriptor: the working directory. */
    static final int AT_FDCWD = -2;
    static final int AT_SYMLINK_NOFOLLOW = 0x20;
    static final int AT_REMOVEDIR = 0x80;

    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    static final int O_RDWR = 2;
    static final int O_CREAT = 0x200;
    static final int O_EXCL = 0x800;
    static final int O_TRUNC = 0x400;
    static final int O_APPEND = 0x8;
    static final int O_DSYNC = 0x400000;
    static final int O_DIRECTORY = 0x100000;
    static final int O_SYNC = 0x80;

    /** As a time's nanoseconds: leave that time as it is. */
    static final long UTIME_OMIT = -2;

    /** The offsets in a directory's entry, as {@code rt_read_directory} lays it out. */
    static final int ENTRY_LENGTH = 0;
    static final int ENTRY_NAME = 2;

    static final int AF_UNIX = 1;
    static final int AF_INET = 2;
    static final int AF_INET6 = 30;

    static final int SOCK_STREAM = 1;
    static final int SOCK_DGRAM = 2;
    static final int SOCK_RAW = 3;

    static final int MSG_OOB = 1;

    static final int SOL_SOCKET = 0xffff;
    static final int SO_REUSEADDR = 0x4;
    static final int SO_TYPE = 0x1008;
    static final int SO_ERROR = 0x1007;

    static final int IPPROTO_IP = 0;
    static final int IPPROTO_TCP = 6;
    static final int IPPROTO_IPV6 = 41;

    static final int IP_TTL = 4;
    static final int IPV6_UNICAST_HOPS = 4;

    /** In a {@code sockaddr}. */
    static final int FAMILY_OFFSET = 1;
    static final int FAMILY_SIZE = 1;
    /** The longest path that HotSpot gives a Unix domain socket. */
    static final int MAX_SOCKET_PATH = 102;

    /** In the order of their numbers, from 1. A slash parts the names of one signal. */
    static final String SIGNALS = "HUP INT QUIT ILL TRAP ABRT/IOT EMT FPE KILL BUS SEGV SYS PIPE ALRM TERM URG "
            + "STOP TSTP CONT CHLD TTIN TTOU IO XCPU XFSZ VTALRM PROF WINCH INFO USR1 USR2";

    private Abi() {}

    static int family(long address) {
        return NativeMemory.UNSAFE.getByte(address + FAMILY_OFFSET);
    }

    static void setFamily(long address, int family) {
        NativeMemory.UNSAFE.putByte(address + FAMILY_OFFSET, (byte) family);
    }
}
