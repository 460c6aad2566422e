package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.InetAddress;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Posix;

/** Finds out which versions of IP this run can use. */
final class Protocols {
    private static final boolean HAS_IPV4 = canOpen(Sockets.AF_INET);
    private static final boolean HAS_IPV6 = !Boolean.getBoolean("java.net.preferIPv4Stack")
            && canOpen(Abi.AF_INET6)
            && !inheritsIPv4Socket()
            && NetworkInterfaces.table().hasIPv6Address();

    private Protocols() {}

    static boolean hasIPv6() {
        return HAS_IPV6;
    }

    private static boolean canOpen(int family) {
        int socket = Sockets.open(family, Sockets.SOCK_STREAM, 0);
        return socket >= 0 && Posix.close(socket) == 0;
    }

    /** Whether standard input is an IPv4 socket, which the JDK could not use if it chose IPv6. */
    private static boolean inheritsIPv4Socket() {
        return SocketAddresses.loadLocal(0) == 0 && SocketAddresses.family(NativeMemory.buffer()) == Sockets.AF_INET;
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
}
