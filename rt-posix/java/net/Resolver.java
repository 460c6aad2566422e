package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.util.ArrayList;
import java.util.List;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.platform.Platform;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.process.Environment;

/** The natives that turn names into addresses and back, over the system's {@link HostNames}. */
public final class Resolver {
    private Resolver() {}

    public static long randomBits() {
        long buffer = NativeMemory.buffer();
        if (Platform.random(buffer, Long.BYTES) < 0) {
            throw new InternalError("The system has no entropy");
        }
        return NativeMemory.UNSAFE.getLong(buffer);
    }

    /** {@code policy} holds the bits of a {@code LookupPolicy}. */
    static InetAddress[] addresses(String name, int policy) throws UnknownHostException {
        boolean wantsIPv4 = (policy & LookupPolicy.IPV4) != 0;
        boolean wantsIPv6 = (policy & LookupPolicy.IPV6) != 0;
        List<InetAddress> found = new ArrayList<>();
        for (Host host : PosixPlatform.current().hostNames.addresses(name, wantsIPv4, wantsIPv6)) {
            InetAddress address = SocketAddresses.host(name, host.address(), host.scope());
            if (!found.contains(address)) {
                found.add(address);
            }
        }
        return ordered(found, policy);
    }

    /** What follows the first dot of the machine's name, or null. */
    public static String ownDomain() {
        String name = Environment.hostName();
        return name.indexOf('.') < 0 ? null : name.substring(name.indexOf('.') + 1);
    }

    private static InetAddress[] ordered(List<InetAddress> found, int policy) {
        InetAddress[] ordered = new InetAddress[found.size()];
        int front = 0;
        int back = 0;
        for (InetAddress address : found) {
            int preference = address instanceof Inet4Address ? LookupPolicy.IPV4_FIRST : LookupPolicy.IPV6_FIRST;
            if ((policy & preference) != 0) {
                System.arraycopy(ordered, front, ordered, front + 1, back++ - front);
                ordered[front++] = address;
            } else {
                ordered[back++] = address;
            }
        }
        return ordered;
    }

    /** An IP address with its IPv6 scope, or scope 0. */
    public record Host(byte[] address, int scope) {
        /** Returns null unless the text is a literal address. An IPv6 one may end with {@code %} and an interface. */
        public static Host parse(String text) {
            int percent = text.indexOf('%');
            String literal = percent < 0 ? text : text.substring(0, percent);
            byte[] address = literal.indexOf(':') < 0
                    ? Target_IPAddressUtil.textToNumericFormatV4(literal)
                    : Target_IPAddressUtil.textToNumericFormatV6(literal);
            String zone = percent < 0 ? "0" : text.substring(percent + 1);
            int scope = (int) Words.number(zone);
            return address == null ? null
                    : new Host(address, scope < 0 ? NetworkInterfaces.table().indexOf(zone) : scope);
        }

        /** By RFC 6761, these names mean the loopback address even where no hosts file says so. */
        public static boolean isLocalhost(String name) {
            return name.equalsIgnoreCase("localhost") || name.equalsIgnoreCase("localhost.");
        }

        public static Host loopback(boolean isIPv4) {
            return parse(isIPv4 ? "127.0.0.1" : "::1");
        }

        public boolean isIPv4() {
            return address.length == Integer.BYTES;
        }
    }

    @TargetClass(className = "sun.net.util.IPAddressUtil")
    static final class Target_IPAddressUtil {
        @Alias
        static native byte[] textToNumericFormatV4(String text);

        @Alias
        static native byte[] textToNumericFormatV6(String text);
    }

    @TargetClass(className = "java.net.Inet4AddressImpl")
    static final class Target_Inet4AddressImpl {
        @Substitute
        String getLocalHostName() {
            return Environment.hostName();
        }

        @Substitute
        private InetAddress[] lookupAllHostAddr(String name) throws UnknownHostException {
            return addresses(name, LookupPolicy.IPV4);
        }

        @Substitute
        String getHostByAddr(byte[] address) throws UnknownHostException {
            return PosixPlatform.current().hostNames.name(address);
        }

        @Substitute
        private boolean isReachable0(byte[] host, int millis, byte[] local, int hops) throws IOException {
            return host.length == Integer.BYTES && Reachability.test(host, 0, millis, local, 0, hops);
        }
    }

    @TargetClass(className = "java.net.Inet6AddressImpl")
    static final class Target_Inet6AddressImpl {
        @Substitute
        String getLocalHostName() {
            return Environment.hostName();
        }

        @Substitute
        private InetAddress[] lookupAllHostAddr(String name, int policy) throws UnknownHostException {
            return addresses(name, policy);
        }

        @Substitute
        String getHostByAddr(byte[] address) throws UnknownHostException {
            return PosixPlatform.current().hostNames.name(address);
        }

        @Substitute
        private boolean isReachable0(byte[] host, int scope, int millis, byte[] local, int hops, int localScope)
                throws IOException {
            return Reachability.test(host, Math.max(scope, 0), millis, local, Math.max(localScope, 0), hops);
        }
    }

    @TargetClass(className = "sun.net.dns.ResolverConfigurationImpl")
    static final class Target_ResolverConfigurationImpl {
        @Substitute
        static String fallbackDomain0() {
            return ownDomain();
        }
    }
}
