package rimage.rt.linux;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.net.SocketException;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.net.SocketAddresses;
import rimage.rt.posix.net.SocketOptions;
import rimage.rt.posix.net.Sockets;

/** The natives of {@code jdk.net.ExtendedSocketOptions}. */
final class LinuxSocketOptions {
    private static final int SO_PEERCRED = 17;
    private static final int SO_INCOMING_NAPI_ID = 56;
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_QUICKACK = 12;
    private static final int IP_MTU_DISCOVER = 10;
    private static final int IPV6_MTU_DISCOVER = 23;
    /** The value of either that forbids fragments. */
    private static final int PMTUDISC_DO = 2;
    /** That of a {@code ucred}: a process, a user and a group. */
    private static final int CREDENTIALS_SIZE = 12;

    private LinuxSocketOptions() {}

    @TargetClass(className = "jdk.net.ExtendedSocketOptions$PlatformSocketOptions")
    static final class Target_PlatformSocketOptions {
        /** The JDK makes it through reflection. */
        @Substitute
        private static Target_PlatformSocketOptions create() {
            return (Target_PlatformSocketOptions) (Object) new Target_LinuxSocketOptions();
        }
    }

    @TargetClass(className = "jdk.net.LinuxSocketOptions")
    static final class Target_LinuxSocketOptions {
        @Alias
        Target_LinuxSocketOptions() {}

        /** There is no library to load. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        private static boolean keepAliveOptionsSupported0() {
            return true;
        }

        @Substitute
        private static boolean quickAckSupported0() {
            return true;
        }

        @Substitute
        private static boolean incomingNapiIdSupported0() {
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
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, TCP_KEEPIDLE, value));
        }

        @Substitute
        private static int getTcpKeepAliveTime0(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, TCP_KEEPIDLE));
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
        private static void setQuickAck0(int socket, boolean isOn) throws SocketException {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, TCP_QUICKACK, isOn ? 1 : 0));
        }

        @Substitute
        private static boolean getQuickAck0(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, TCP_QUICKACK)) != 0;
        }

        @Substitute
        private static void setIpDontFragment0(int socket, boolean isOn, boolean isIPv6) throws SocketException {
            if (isIPv6) {
                SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_IPV6, IPV6_MTU_DISCOVER, isOn ? PMTUDISC_DO : 0));
            }
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_IP, IP_MTU_DISCOVER, isOn ? PMTUDISC_DO : 0));
        }

        @Substitute
        private static boolean getIpDontFragment0(int socket, boolean isIPv6) throws SocketException {
            int level = isIPv6 ? Sockets.IPPROTO_IPV6 : Sockets.IPPROTO_IP;
            return SocketOptions.check(Sockets.get(socket, level, isIPv6 ? IPV6_MTU_DISCOVER : IP_MTU_DISCOVER)) == PMTUDISC_DO;
        }

        @Substitute
        private static int getIncomingNapiId0(int socket) throws SocketException {
            return SocketOptions.check(Sockets.get(socket, Abi.SOL_SOCKET, SO_INCOMING_NAPI_ID));
        }

        /** The user is the upper half, and the group the lower. */
        @Substitute
        private static long getSoPeerCred0(int socket) throws SocketException {
            long buffer = NativeMemory.buffer();
            long size = SocketAddresses.room(CREDENTIALS_SIZE);
            SocketOptions.check(Sockets.getOption(socket, Abi.SOL_SOCKET, SO_PEERCRED, buffer, size));
            int user = NativeMemory.UNSAFE.getInt(buffer + 4);
            SocketOptions.check(user == -1 ? -Errno.ENOTCONN : 0);
            return (long) user << Integer.SIZE | Integer.toUnsignedLong(NativeMemory.UNSAFE.getInt(buffer + 8));
        }
    }
}
