package rimage.rt.darwin;

import rimage.rt.abi.Abi;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.net.SocketBehavior;
import rimage.rt.posix.net.Sockets;

/** Where the sockets of Darwin depart from POSIX. */
final class DarwinSockets extends SocketBehavior {
    private static final int LARGEST_IPV4_DATAGRAM = 65507;
    private static final int LARGEST_IPV6_DATAGRAM = 65527;

    /** No datagram can be larger than the send buffer, which starts small. */
    @Override
    public int prepareDatagrams(int socket, boolean isIPv6) {
        int largest = isIPv6 ? LARGEST_IPV6_DATAGRAM : LARGEST_IPV4_DATAGRAM;
        if (Sockets.get(socket, Abi.SOL_SOCKET, Abi.SO_SNDBUF) < largest) {
            Sockets.set(socket, Abi.SOL_SOCKET, Abi.SO_SNDBUF, largest);
        }
        return 0;
    }

    @Override
    public int set(int socket, int level, int name, int value) {
        if (level == Abi.SOL_SOCKET && (name == Abi.SO_SNDBUF || name == Abi.SO_RCVBUF)) {
            // Java takes the size as a hint, but the kernel refuses one beyond its limit, less its own records.
            long limit = Kernel.figure("kern.ipc.maxsockbuf");
            value = limit <= 0 ? value : (int) Math.min(value, limit / 5 * 4);
        } else if (level == Abi.SOL_SOCKET && name == Abi.SO_REUSEADDR
                && Sockets.get(socket, level, Abi.SO_TYPE) == Sockets.SOCK_DGRAM) {
            // Only this lets two sockets for datagrams share an address.
            Sockets.set(socket, level, Abi.SO_REUSEPORT, value);
        }
        return Sockets.set(socket, level, name, value);
    }

    @Transition("rt_disconnect")
    private static native int endAssociation(int socket);

    /** The kernel may report an error although it has succeeded. */
    @Override
    public int disconnect(int socket) {
        int result = endAssociation(socket);
        return result == -Errno.EADDRNOTAVAIL ? 0 : result;
    }

    @Override
    public int ephemeralPort(int end) {
        return (int) Kernel.figure(end == 0 ? "net.inet.ip.portrange.first" : "net.inet.ip.portrange.last");
    }

    @Transition("rt_peer_account")
    private static native int peerAccount(int socket, long user, long group);

    @Override
    public int peerCredentials(int socket, long out) {
        return peerAccount(socket, out, out + Integer.BYTES);
    }
}
