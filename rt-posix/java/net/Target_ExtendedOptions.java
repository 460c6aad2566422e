package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.SocketException;
import jdk.net.UnixDomainPrincipal;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import sun.nio.fs.UnixUserPrincipals;

/** The options of {@code jdk.net.ExtendedSocketOptions} that every system has. */
@TargetClass(className = "jdk.net.ExtendedSocketOptions$PlatformSocketOptions")
final class Target_ExtendedOptions {
    @Alias
    Target_ExtendedOptions() {}

    /** The JDK would create the system's subclass through reflection, and that would load a library. */
    @Substitute
    private static Target_ExtendedOptions create() {
        return new Target_ExtendedOptions();
    }

    @Substitute
    boolean keepAliveOptionsSupported() {
        return true;
    }

    @Substitute
    boolean ipDontFragmentSupported() {
        return true;
    }

    @Substitute
    boolean peerCredentialsSupported() {
        return true;
    }

    @Substitute
    void setTcpKeepAliveProbes(int socket, int value) throws SocketException {
        SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, Abi.TCP_KEEPCNT, value));
    }

    @Substitute
    int getTcpKeepAliveProbes(int socket) throws SocketException {
        return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, Abi.TCP_KEEPCNT));
    }

    @Substitute
    void setTcpKeepAliveTime(int socket, int value) throws SocketException {
        SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, Abi.TCP_KEEPIDLE, value));
    }

    @Substitute
    int getTcpKeepAliveTime(int socket) throws SocketException {
        return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, Abi.TCP_KEEPIDLE));
    }

    @Substitute
    void setTcpKeepAliveIntvl(int socket, int value) throws SocketException {
        SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_TCP, Abi.TCP_KEEPINTVL, value));
    }

    @Substitute
    int getTcpKeepAliveIntvl(int socket) throws SocketException {
        return SocketOptions.check(Sockets.get(socket, Sockets.IPPROTO_TCP, Abi.TCP_KEEPINTVL));
    }

    @Substitute
    void setIpDontFragment(int socket, boolean isOn, boolean isIPv6) throws SocketException {
        int value = isOn ? Abi.DONTFRAG_ON : 0;
        if (isIPv6) {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_IPV6, Abi.IPV6_DONTFRAG, value));
        }
        if (!isIPv6 || !Abi.IPV6_OPTIONS_COVER_IPV4) {
            SocketOptions.check(Sockets.set(socket, Sockets.IPPROTO_IP, Abi.IP_DONTFRAG, value));
        }
    }

    @Substitute
    boolean getIpDontFragment(int socket, boolean isIPv6) throws SocketException {
        int level = isIPv6 ? Sockets.IPPROTO_IPV6 : Sockets.IPPROTO_IP;
        int name = isIPv6 ? Abi.IPV6_DONTFRAG : Abi.IP_DONTFRAG;
        return SocketOptions.check(Sockets.get(socket, level, name)) == Abi.DONTFRAG_ON;
    }

    @Substitute
    UnixDomainPrincipal getSoPeerCred(int socket) throws SocketException {
        long ids = NativeMemory.buffer();
        SocketOptions.check(SocketOptions.behavior().peerCredentials(socket, ids));
        int user = NativeMemory.UNSAFE.getInt(ids);
        int group = NativeMemory.UNSAFE.getInt(ids + Integer.BYTES);
        return new UnixDomainPrincipal(UnixUserPrincipals.fromUid(user), UnixUserPrincipals.fromGid(group));
    }
}
