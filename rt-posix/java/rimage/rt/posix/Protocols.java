package rimage.rt.posix;

import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Properties;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;

/** Which versions of IP this run has, and the JDK's other questions about the network's set-up. */
final class Protocols {
    private static final boolean HAS_IPV4 = canOpen(Abi.AF_INET);
    private static final boolean HAS_IPV6 = !Boolean.getBoolean("java.net.preferIPv4Stack")
            && canOpen(Abi.AF_INET6)
            && !inheritsIPv4Socket()
            && InterfaceTable.hasIPv6Address();

    private Protocols() {}

    static boolean hasIPv6() {
        return HAS_IPV6;
    }

    private static boolean canOpen(int family) {
        int socket = Sockets.open(family, Abi.SOCK_STREAM, 0);
        return socket >= 0 && Posix.close(socket) == 0;
    }

    /** The JDK could not use it as a socket of IPv6. */
    private static boolean inheritsIPv4Socket() {
        return SocketAddresses.loadLocal(0) == 0 && Abi.family(NativeMemory.buffer()) == Abi.AF_INET;
    }

    @TargetClass(InetAddress.class)
    static final class Target_InetAddress {
        @Substitute
        private static void init() {}

        @Substitute
        private static boolean isIPv4Available() {
            return HAS_IPV4;
        }

        @Substitute
        private static boolean isIPv6Supported() {
            return HAS_IPV6;
        }
    }

    @TargetClass(Inet4Address.class)
    static final class Target_Inet4Address {
        @Substitute
        private static void init() {}
    }

    @TargetClass(className = "sun.net.NetProperties")
    static final class Target_NetProperties {
        /** An image has no JDK beside it, so the build reads the file. */
        @Substitute
        private static Properties loadDefaultProperties(Properties properties) throws IOException {
            properties.load(new ByteArrayInputStream(Builder.jdkFile("conf/net.properties")));
            return properties;
        }
    }

    /** Its one provider is for the Sockets Direct Protocol, which Linux no longer has. */
    @TargetClass(className = "sun.net.NetHooks")
    static final class Target_NetHooks {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static void beforeTcpBind(FileDescriptor socket, InetAddress host, int port) {}

        @Substitute
        static void beforeTcpConnect(FileDescriptor socket, InetAddress host, int port) {}
    }

    @TargetClass(className = "sun.net.sdp.SdpSupport")
    static final class Target_SdpSupport {
        @Delete
        private static native int create0();

        @Delete
        private static native void convert0(int socket);
    }
}
