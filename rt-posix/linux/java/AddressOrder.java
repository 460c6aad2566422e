package rimage.rt.linux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.NativeMemory;
import rimage.rt.posix.net.Resolver.Host;
import rimage.rt.posix.net.SocketAddresses;
import rimage.rt.posix.net.Sockets;
import rimage.rt.posix.net.TimedSocket;

/**
 * Sorts a name's addresses by RFC 3484, so that one which this machine can reach comes first. The tables are glibc's
 * defaults. Rules 3, 4 and 7, on deprecated addresses, home addresses and tunnels, are left out.
 */
final class AddressOrder {
    private static final int LINK_LOCAL = 2;
    private static final int SITE_LOCAL = 5;
    private static final int GLOBAL = 14;

    /** The rows of the policy table. Each has a label of its own. */
    private enum Kind {
        LOOPBACK(50), OTHER(40), SITE_LOCAL(40), UNIQUE_LOCAL(40), TEREDO(40),
        SIX_TO_FOUR(30), COMPATIBLE(20), IPV4(10);

        final int precedence;

        Kind(int precedence) {
            this.precedence = precedence;
        }
    }

    private AddressOrder() {}

    /** Addresses that no rule tells apart keep their order. */
    static List<Host> sorted(List<Host> hosts) {
        if (hosts.size() < 2) {
            return hosts;
        }
        // Only on a machine with IPv6 does glibc learn the subnets of IPv4.
        boolean knowsSubnets = LinuxInterfaces.hasOuterIPv6Address();
        List<Host> sorted = new ArrayList<>();
        int[][] merits = new int[hosts.size()][];
        for (Host host : hosts) {
            int[] own = merits(host.address(), source(host), knowsSubnets);
            int at = sorted.size();
            for (; at > 0 && Arrays.compare(merits[at - 1], own) < 0; at--) {
                merits[at] = merits[at - 1];
            }
            merits[at] = own;
            sorted.add(at, host);
        }
        return sorted;
    }

    /** Scores an address by rules 1, 2, 5, 6, 8 and 9. A higher score is better, and the first difference decides. */
    private static int[] merits(byte[] destination, byte[] source, boolean knowsSubnets) {
        boolean isUsable = source != null;
        return new int[] {
            isUsable ? 1 : 0,
            isUsable && scope(source) == scope(destination) ? 1 : 0,
            isUsable && kind(source) == kind(destination) ? 1 : 0,
            kind(destination).precedence,
            -scope(destination),
            isUsable ? nearness(destination, source, knowsSubnets) : 0,
        };
    }

    /** The address that the kernel would send from, or null if it has no route. Connecting for UDP sends nothing. */
    private static byte[] source(Host host) {
        try (TimedSocket socket = new TimedSocket(host.address(), Sockets.SOCK_DGRAM, 0, 0)) {
            boolean isRouted = socket.connect(host.address(), host.scope(), 0) == 0
                    && SocketAddresses.loadLocal(socket.descriptor) == 0;
            return isRouted ? SocketAddresses.hostBytes(NativeMemory.buffer()) : null;
        }
    }

    /**
     * Returns the length of the common prefix. For IPv4 it counts only if the destination is in the source's subnet.
     */
    private static int nearness(byte[] destination, byte[] source, boolean knowsSubnets) {
        int common = 0;
        while (common < source.length * Byte.SIZE
                && ((destination[common / Byte.SIZE] ^ source[common / Byte.SIZE]) & 0x80 >> common % Byte.SIZE) == 0) {
            common++;
        }
        if (source.length > Integer.BYTES) {
            return common;
        }
        return common >= (knowsSubnets ? LinuxInterfaces.prefixLength(source) : Integer.SIZE) ? common : 0;
    }

    private static int scope(byte[] address) {
        int start = DnsQuery.number(address, 0);
        if (address.length == Integer.BYTES) {
            return address[0] == 127 || start == 0xa9fe ? LINK_LOCAL : GLOBAL;
        } else if (start >> Byte.SIZE == 0xff) {
            return start & 0xf;
        } else if ((start & 0xffc0) == 0xfe80 || kind(address) == Kind.LOOPBACK) {
            return LINK_LOCAL;
        }
        return kind(address) == Kind.SITE_LOCAL ? SITE_LOCAL : GLOBAL;
    }

    private static Kind kind(byte[] address) {
        if (address.length == Integer.BYTES) {
            return Kind.IPV4;
        }
        int zeros = 0;
        while (zeros < address.length && address[zeros] == 0) {
            zeros++;
        }
        int start = DnsQuery.number(address, 0);
        if (zeros >= 12) {
            return zeros == 15 && address[15] == 1 ? Kind.LOOPBACK : Kind.COMPATIBLE;
        } else if (start == 0x2002) {
            return Kind.SIX_TO_FOUR;
        } else if (start == 0x2001 && DnsQuery.number(address, 2) == 0) {
            return Kind.TEREDO;
        }
        return (start & 0xffc0) == 0xfec0 ? Kind.SITE_LOCAL
                : (start & 0xfe00) == 0xfc00 ? Kind.UNIQUE_LOCAL : Kind.OTHER;
    }
}
