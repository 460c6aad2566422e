package rimage.rt.darwin;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.net.SocketException;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.net.SocketOptions;
import rimage.rt.posix.net.Sockets;

/** The natives of {@code jdk.net.ExtendedSocketOptions}. */
final class DarwinSocketOptions {
    private static final int TCP_KEEPALIVE = 0x10;
    private static final int TCP_KEEPINTVL = 0x101;
    private static final int TCP_KEEPCNT = 0x102;
    private static final int IP_DONTFRAG = 28;
    private static final int IPV6_DONTFRAG = 62;

    private DarwinSocketOptions() {}

    @Transition("rt_peer_account")
    static native int peerAccount(int socket, long user, long group);

    @TargetClass(className = "jdk.net.ExtendedSocketOptions$PlatformSocketOptions")
    static final class Target_PlatformSocketOptions {
        /** The JDK makes it through reflection. */
        @Substitute
        private static Target_PlatformSocketOptions create() {
            return (Target_PlatformSocketOptions) (Object) new Target_MacOSXSocketOptions();
        }
    }

    @TargetClass(className = "jdk.net.MacOSXSocketOptions")
    static final class Target_MacOSXSocketOptions {
        @Alias
        Target_MacOSXSocketOptions() {}

        /** There is no library to load. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        private static boolean keepAliveOptionsSupported0() {
            return true;
        }

        @Substitute
        private static boolean ipDontFragmentSupported0() {
            return true;
        }

        @Substitute
        private static void setTcpKeepAliveProbes0(int socket, int value) throws SocketException {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, TCP_KEEPCNT, value));
        }

        @Substitute
        private static int getTcpKeepAliveProbes0(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, TCP_KEEPCNT));
        }

        @Substitute
        private static void setTcpKeepAliveTime0(int socket, int value) throws SocketException {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, TCP_KEEPALIVE, value));
        }

        @Substitute
        private static int getTcpKeepAliveTime0(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, TCP_KEEPALIVE));
        }

        @Substitute
        private static void setTcpKeepAliveIntvl0(int socket, int value) throws SocketException {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, TCP_KEEPINTVL, value));
        }

        @Substitute
        private static int getTcpKeepAliveIntvl0(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, TCP_KEEPINTVL));
        }

        @Substitute
        private static void setIpDontFragment0(int socket, boolean isOn, boolean isIPv6) throws SocketException {
            int level = isIPv6 ? Sockets.IPPROTO_IPV6 : Sockets.IPPROTO_IP;
            SocketOptions.check(Sockets.set(socket, level, isIPv6 ? IPV6_DONTFRAG : IP_DONTFRAG, isOn ? 1 : 0));
        }

        @Substitute
        private static boolean getIpDontFragment0(int socket, boolean isIPv6) throws SocketException {
            int level = isIPv6 ? Sockets.IPPROTO_IPV6 : Sockets.IPPROTO_IP;
            return SocketOptions.check(Sockets.get(socket, level, isIPv6 ? IPV6_DONTFRAG : IP_DONTFRAG)) != 0;
        }

        /** The user is the upper half, and the group the lower. */
        @Substitute
        private static long getSoPeerCred0(int socket) throws SocketException {
            long buffer = NativeMemory.buffer();
            SocketOptions.check(peerAccount(socket, buffer + Integer.BYTES, buffer));
            return NativeMemory.UNSAFE.getLong(buffer);
        }
    }
}
