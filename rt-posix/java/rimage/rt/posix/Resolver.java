package rimage.rt.posix;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;

/** Names and addresses without libc: the hosts file first, then DNS. The messages of its errors are glibc's. */
final class Resolver {
    private static final String UNKNOWN = "Name or service not known";
    private static final String NO_ADDRESS = "No address associated with hostname";
    private static final String TEMPORARY = "Temporary failure in name resolution";

    private Resolver() {}

    static long randomBits() {
        long buffer = NativeMemory.buffer();
        if (Imports.random(buffer, Long.BYTES) < 0) {
            throw new InternalError("The system has no entropy");
        }
        return NativeMemory.UNSAFE.getLong(buffer);
    }

    /** {@code policy} holds the bits of a {@code LookupPolicy}. */
    static InetAddress[] addresses(String name, int policy) throws UnknownHostException {
        boolean wantsIPv4 = (policy & LookupPolicy.IPV4) != 0;
        boolean wantsIPv6 = (policy & LookupPolicy.IPV6) != 0;
        List<InetAddress> found = new ArrayList<>();
        for (List<String> row : hosts()) {
            Host host = row.size() > 1 && hasName(row, name) ? Host.parse(row.getFirst()) : null;
            if (host != null && (host.isIPv4() ? wantsIPv4 : wantsIPv6)) {
                add(found, name, host);
            }
        }
        if (found.isEmpty() && isLocalhost(name)) {
            // RFC 6761. A container may have no hosts file.
            add(found, name, Host.parse(wantsIPv4 ? "127.0.0.1" : "::1"));
        }
        if (found.isEmpty()) {
            for (byte[] address : search(name, wantsIPv4, wantsIPv6)) {
                add(found, name, new Host(address, 0));
            }
        }
        return ordered(found, policy);
    }

    static String name(byte[] address) throws UnknownHostException {
        for (List<String> row : hosts()) {
            Host host = row.size() > 1 ? Host.parse(row.getFirst()) : null;
            if (host != null && Arrays.equals(host.address(), address)) {
                return row.get(1);
            }
        }
        if (Arrays.equals(address, Host.parse(address.length == Integer.BYTES ? "127.0.0.1" : "::1").address())) {
            return "localhost";
        }
        DnsQuery query = DnsQuery.ofAddress(address);
        new DnsClient().ask(query);
        if (query.names.isEmpty()) {
            throw new UnknownHostException();
        }
        return query.names.getFirst();
    }

    private static List<List<String>> hosts() {
        return SystemFile.table(System.getProperty("rimage.net.hosts", "/etc/hosts"));
    }

    private static boolean hasName(List<String> row, String name) {
        for (int i = 1; i < row.size(); i++) {
            if (row.get(i).equalsIgnoreCase(name)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLocalhost(String name) {
        return name.equalsIgnoreCase("localhost") || name.equalsIgnoreCase("localhost.");
    }

    private static void add(List<InetAddress> found, String name, Host host) throws UnknownHostException {
        InetAddress address = SocketAddresses.host(name, host.address(), host.scope());
        if (!found.contains(address)) {
            found.add(address);
        }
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

    /** Tries the name in each domain of the search list, until one has addresses. */
    private static List<byte[]> search(String name, boolean wantsIPv4, boolean wantsIPv6) throws UnknownHostException {
        DnsClient client = new DnsClient();
        String failure = UNKNOWN;
        for (String candidate : client.configuration.candidates(name)) {
            DnsQuery[] queries = DnsQuery.ofName(candidate, wantsIPv4, wantsIPv6);
            boolean wasHeard = client.ask(queries);
            List<byte[]> addresses = new ArrayList<>();
            for (DnsQuery query : queries) {
                addresses.addAll(query.addresses);
                if (query.state == DnsQuery.OPEN) {
                    failure = TEMPORARY;
                } else if (query.state == DnsQuery.ANSWERED && failure == UNKNOWN) {
                    failure = NO_ADDRESS;
                }
            }
            if (!addresses.isEmpty()) {
                return addresses;
            } else if (!wasHeard) {
                break;
            }
        }
        throw new UnknownHostException(name + ": " + failure);
    }

    /** An address as a file of the system gives it. */
    record Host(byte[] address, int scope) {
        /** Null unless it is a literal. That of IPv6 may end with {@code %} and an interface. */
        static Host parse(String text) {
            int percent = text.indexOf('%');
            String literal = percent < 0 ? text : text.substring(0, percent);
            byte[] address = literal.indexOf(':') < 0
                    ? Target_IPAddressUtil.textToNumericFormatV4(literal)
                    : Target_IPAddressUtil.textToNumericFormatV6(literal);
            String zone = percent < 0 ? "0" : text.substring(percent + 1);
            int scope = (int) SystemFile.number(zone);
            return address == null ? null : new Host(address, scope < 0 ? NetworkInterfaces.indexOf(zone) : scope);
        }

        boolean isIPv4() {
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
            return name(address);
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
            return name(address);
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
            return DnsConfiguration.ownDomain();
        }
    }
}
