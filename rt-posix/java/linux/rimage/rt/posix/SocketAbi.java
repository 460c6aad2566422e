package rimage.rt.posix;

import java.util.List;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;

/** The numbers of Linux's socket options, and what it does in its own way. */
class SocketAbi {
    static final int SO_SNDBUF = 7;
    static final int SO_RCVBUF = 8;
    static final int SO_LINGER = 13;

    static final int IP_TOS = 1;
    static final int IP_MULTICAST_IF = 32;
    static final int IP_ADD_MEMBERSHIP = 35;
    static final int IP_DROP_MEMBERSHIP = 36;
    static final int IP_UNBLOCK_SOURCE = 37;
    static final int IP_BLOCK_SOURCE = 38;
    static final int IP_ADD_SOURCE_MEMBERSHIP = 39;
    static final int IP_DROP_SOURCE_MEMBERSHIP = 40;
    static final int IP_MULTICAST_ALL = 49;

    static final int IPV6_MULTICAST_IF = 17;
    static final int IPV6_MULTICAST_HOPS = 18;
    static final int IPV6_ADD_MEMBERSHIP = 20;
    static final int IPV6_DROP_MEMBERSHIP = 21;
    static final int IPV6_V6ONLY = 26;
    static final int IPV6_MULTICAST_ALL = 29;
    static final int MCAST_BLOCK_SOURCE = 43;
    static final int MCAST_UNBLOCK_SOURCE = 44;
    static final int MCAST_JOIN_SOURCE_GROUP = 46;
    static final int MCAST_LEAVE_SOURCE_GROUP = 47;

    /** The offsets in an {@code ip_mreq_source}. */
    static final int REQUEST_INTERFACE = 4;
    static final int REQUEST_SOURCE = 8;

    /** Linux doubles the size of a buffer, for its own records. */
    static final int BUFFER_FACTOR = 2;
    static final boolean IPV6_OPTIONS_COVER_IPV4 = false;
    static final boolean FILTERS_SOURCES = true;

    /** A socket gets only the groups that it has joined. Not every kernel or emulator has the options for that. */
    static int prepareDatagrams(int socket, boolean isIPv6) {
        Sockets.set(socket, Abi.IPPROTO_IP, IP_MULTICAST_ALL, 0);
        if (!isIPv6) {
            return 0;
        }
        Sockets.set(socket, Abi.IPPROTO_IPV6, IPV6_MULTICAST_ALL, 0);
        return Sockets.set(socket, Abi.IPPROTO_IPV6, IPV6_MULTICAST_HOPS, 1);
    }

    /** Sets an option to what a program has asked for. */
    static int set(int socket, int level, int name, int value) {
        return Sockets.set(socket, level, name, value);
    }

    /** Connecting to an address of no family ends the association. */
    static int disconnect(int socket) {
        long address = NativeMemory.buffer();
        Imports.fill(null, address, SocketAddresses.IPV6_SIZE, 0);
        return Sockets.connect(socket, address, SocketAddresses.IPV6_SIZE);
    }

    /** The first of the range for 0, and the last for 1; or -1. */
    static int ephemeralPort(int end) {
        List<String> range = SystemFile.words(SystemFile.text("/proc/sys/net/ipv4/ip_local_port_range"));
        return range.size() == 2 ? (int) SystemFile.number(range.get(end)) : -1;
    }
}
