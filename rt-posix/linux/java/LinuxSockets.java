package rimage.rt.linux;

import java.util.List;
import rimage.rt.abi.Abi;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.net.SocketBehavior;
import rimage.rt.posix.net.Sockets;

/** Where the sockets of Linux depart from POSIX. */
final class LinuxSockets extends SocketBehavior {
    /** A socket is to receive only the groups that it has joined. Some kernels and emulators lack those options. */
    @Override
    public int prepareDatagrams(int socket, boolean isIPv6) {
        Sockets.set(socket, Sockets.IPPROTO_IP, Abi.IP_MULTICAST_ALL, 0);
        if (!isIPv6) {
            return 0;
        }
        Sockets.set(socket, Sockets.IPPROTO_IPV6, Abi.IPV6_MULTICAST_ALL, 0);
        return Sockets.set(socket, Sockets.IPPROTO_IPV6, Abi.IPV6_MULTICAST_HOPS, 1);
    }

    @Override
    public int ephemeralPort(int end) {
        List<String> range = SystemFile.words(SystemFile.text("/proc/sys/net/ipv4/ip_local_port_range"));
        return range.size() == 2 ? (int) SystemFile.number(range.get(end)) : -1;
    }
}
