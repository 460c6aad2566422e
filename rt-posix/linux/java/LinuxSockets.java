package rimage.rt.linux;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.SocketException;
import java.util.List;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.net.SocketAddresses;
import rimage.rt.posix.net.SocketBehavior;
import rimage.rt.posix.net.SocketOptions;
import rimage.rt.posix.net.Sockets;

/** Where the sockets of Linux depart from POSIX. */
final class LinuxSockets extends SocketBehavior {
    private static final int SO_PEERCRED = 17;
    private static final int SO_INCOMING_NAPI_ID = 56;
    private static final int TCP_QUICKACK = 12;
    /** A {@code ucred} holds a process, a user and a group. */
    private static final int CREDENTIALS_SIZE = 12;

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
        return range.size() == 2 ? (int) Words.number(range.get(end)) : -1;
    }

    @Override
    public int peerCredentials(int socket, long out) {
        long size = SocketAddresses.room(CREDENTIALS_SIZE);
        int result = Sockets.getOption(socket, Abi.SOL_SOCKET, SO_PEERCRED, out, size);
        Imports.copy(null, out + Integer.BYTES, null, out, Long.BYTES);
        return result == 0 && NativeMemory.UNSAFE.getInt(out) == -1 ? -Errno.ENOTCONN : result;
    }

    /** The extended options that only Linux has. */
    @TargetClass(className = "jdk.net.ExtendedSocketOptions$PlatformSocketOptions")
    static final class Target_ExtendedOptions {
        @Substitute
        boolean quickAckSupported() {
            return true;
        }

        @Substitute
        boolean incomingNapiIdSupported() {
            return true;
        }

        @Substitute
        void setQuickAck(int socket, boolean isOn) throws SocketException {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, TCP_QUICKACK, isOn ? 1 : 0));
        }

        @Substitute
        boolean getQuickAck(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, TCP_QUICKACK)) != 0;
        }

        @Substitute
        int getIncomingNapiId(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Abi.SOL_SOCKET, SO_INCOMING_NAPI_ID));
        }
    }
}
