package rimage.rt.posix.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;

/** {@code InetAddress.isReachable}: an ICMP echo if the process may send one, and otherwise a connection. */
final class Reachability {
    private static final int ICMP = 1;
    private static final int ICMPV6 = 58;
    private static final int ECHO_PORT = 7;
    private static final int RESEND_MILLIS = 1000;

    /** A message is a type, a code, a checksum, and four bytes that the reply repeats. */
    private static final int ECHO_SIZE = 8;
    private static final int TAG = 4;

    private Reachability() {}

    /** {@code local} is null for any interface, and {@code hops} zero for the default. */
    static boolean test(byte[] host, int scope, int millis, byte[] local, int localScope, int hops) throws IOException {
        boolean isIPv4 = host.length == Integer.BYTES;
        try (TimedSocket socket = new TimedSocket(host, Sockets.SOCK_RAW, isIPv4 ? ICMP : ICMPV6, millis)) {
            if (socket.descriptor >= 0) {
                prepare(socket, isIPv4, local, localScope, hops);
                return socket.connect(host, scope, 0) == 0 && echoes(socket, isIPv4, millis);
            }
        }
        try (TimedSocket socket = new TimedSocket(host, Sockets.SOCK_STREAM, 0, Math.max(millis, 1))) {
            Sockets.check(socket.descriptor);
            prepare(socket, isIPv4, local, localScope, hops);
            // A refused connection also proves that the host is there.
            int result = socket.connect(host, scope, ECHO_PORT);
            return result == 0 || result == -Errno.ECONNREFUSED;
        }
    }

    private static void prepare(TimedSocket socket, boolean isIPv4, byte[] local, int scope, int hops)
            throws IOException {
        if (hops > 0) {
            int level = isIPv4 ? Sockets.IPPROTO_IP : Sockets.IPPROTO_IPV6;
            Sockets.set(socket.descriptor, level, isIPv4 ? Abi.IP_TTL : Abi.IPV6_UNICAST_HOPS, hops);
        }
        if (local != null) {
            Sockets.check(socket.bind(local, scope));
        }
    }

    private static boolean echoes(TimedSocket socket, boolean isIPv4, int millis) {
        byte[] request = request(isIPv4);
        int reply = isIPv4 ? 0 : 129;
        int left = millis;
        do {
            socket.allow(Math.clamp(left, 1, RESEND_MILLIS));
            if (socket.send(request) < 0) {
                return false;
            }
            for (byte[] packet; (packet = socket.receivePacket()) != null; ) {
                // IPv4 leaves its own header on the packet.
                int start = isIPv4 ? (packet[0] & 0xf) * Integer.BYTES : 0;
                if (packet.length >= start + ECHO_SIZE && (packet[start] & 0xff) == reply
                        && Arrays.equals(packet, start + TAG, start + ECHO_SIZE, request, TAG, ECHO_SIZE)) {
                    return true;
                }
            }
            left -= RESEND_MILLIS;
        } while (left > 0);
        return false;
    }

    /** The kernel computes the checksum for IPv6. */
    private static byte[] request(boolean isIPv4) {
        int type = isIPv4 ? 8 : 128;
        int tag = (int) Resolver.randomBits();
        int sum = (type << 8) + (tag >>> 16) + (tag & 0xffff);
        sum = (sum >>> 16) + (sum & 0xffff);
        int checksum = ~(sum + (sum >>> 16));
        ByteBuffer request = ByteBuffer.allocate(ECHO_SIZE);
        return request.putShort((short) (type << 8)).putShort((short) checksum).putInt(tag).array();
    }
}
