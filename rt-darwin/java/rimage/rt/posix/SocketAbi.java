package rimage.rt.posix;

import rimage.rt.annotate.Transition;

/** The numbers of Darwin's socket options, and what it does in its own way. */
class SocketAbi {
    static final int SO_LINGER = 0x80;
    static final int SO_REUSEPORT = 0x200;
    static final int SO_SNDBUF = 0x1001;
    static final int SO_RCVBUF = 0x1002;

    static final int IP_TOS = 3;
    static final int IP_MULTICAST_IF = 9;
    static final int IP_ADD_MEMBERSHIP = 12;
    static final int IP_DROP_MEMBERSHIP = 13;
    static final int IP_ADD_SOURCE_MEMBERSHIP = 70;
    static final int IP_DROP_SOURCE_MEMBERSHIP = 71;
    static final int IP_BLOCK_SOURCE = 72;
    static final int IP_UNBLOCK_SOURCE = 73;

    static final int IPV6_MULTICAST_IF = 9;
    static final int IPV6_JOIN_GROUP = 12;
    static final int IPV6_LEAVE_GROUP = 13;
    static final int IPV6_ADD_MEMBERSHIP = IPV6_JOIN_GROUP;
    static final int IPV6_DROP_MEMBERSHIP = IPV6_LEAVE_GROUP;
    static final int IPV6_V6ONLY = 27;
    static final int MCAST_JOIN_SOURCE_GROUP = 82;
    static final int MCAST_LEAVE_SOURCE_GROUP = 83;
    static final int MCAST_BLOCK_SOURCE = 84;
    static final int MCAST_UNBLOCK_SOURCE = 85;

    /** The offsets in an {@code ip_mreq_source}. */
    static final int REQUEST_SOURCE = 4;
    static final int REQUEST_INTERFACE = 8;

    static final int BUFFER_FACTOR = 1;
    static final boolean IPV6_OPTIONS_COVER_IPV4 = true;
    /** HotSpot there only joins the sources of IPv4. */
    static final boolean FILTERS_SOURCES = false;

    private static final int LARGEST_IPV4_DATAGRAM = 65507;
    private static final int LARGEST_IPV6_DATAGRAM = 65527;

    /** No datagram can be larger than the buffer, which starts small. */
    static int prepareDatagrams(int socket, boolean isIPv6) {
        int largest = isIPv6 ? LARGEST_IPV6_DATAGRAM : LARGEST_IPV4_DATAGRAM;
        if (Sockets.get(socket, Abi.SOL_SOCKET, SO_SNDBUF) < largest) {
            Sockets.set(socket, Abi.SOL_SOCKET, SO_SNDBUF, largest);
        }
        return 0;
    }

    /** Sets an option to what a program has asked for. */
    static int set(int socket, int level, int name, int value) {
        if (level == Abi.SOL_SOCKET && (name == SO_SNDBUF || name == SO_RCVBUF)) {
            // Java takes the size as a hint, but the kernel refuses one beyond its limit, less its own records.
            long limit = Kernel.figure("kern.ipc.maxsockbuf");
            value = limit <= 0 ? value : (int) Math.min(value, limit / 5 * 4);
        } else if (level == Abi.SOL_SOCKET && name == Abi.SO_REUSEADDR
                && Sockets.get(socket, level, Abi.SO_TYPE) == Abi.SOCK_DGRAM) {
            // Only this lets two sockets for datagrams share an address.
            Sockets.set(socket, level, SO_REUSEPORT, value);
        }
        return Sockets.set(socket, level, name, value);
    }

    @Transition("rt_disconnect")
    private static native int endAssociation(int socket);

    /** The kernel may report an error although it has done it. */
    static int disconnect(int socket) {
        int result = endAssociation(socket);
        return result == -Errno.EADDRNOTAVAIL ? 0 : result;
    }

    /** The first of the range for 0, and the last for 1; or -1. */
    static int ephemeralPort(int end) {
        return (int) Kernel.figure(end == 0 ? "net.inet.ip.portrange.first" : "net.inet.ip.portrange.last");
    }
}
