package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;

/** Reads and writes {@code sockaddr} structures. Unless a method takes an address, it uses the thread's buffer. */
public final class SocketAddresses {
    static final int IPV4_SIZE = 16;
    public static final int IPV6_SIZE = 28;
    /** The size of a {@code sockaddr_storage}. */
    public static final int MAX_SIZE = 128;

    private static final int PORT = 2;
    public static final int IPV4_ADDRESS = 4;
    private static final int FLOW = 4;
    private static final int IPV6_ADDRESS = 8;
    private static final int SCOPE = 24;
    private static final int PATH = 2;

    private SocketAddresses() {}

    public static int family(long at) {
        long field = at + Abi.FAMILY_OFFSET;
        return Abi.FAMILY_SIZE == 1 ? NativeMemory.UNSAFE.getByte(field) : NativeMemory.UNSAFE.getChar(field);
    }

    /** The structure has just been filled with zeros. Every family fits one byte, and every target is little-endian. */
    private static void setFamily(long at, int family) {
        NativeMemory.UNSAFE.putByte(at + Abi.FAMILY_OFFSET, (byte) family);
    }

    /**
     * Stores the capacity for a call's {@code socklen_t} argument, after the largest address, and returns its address.
     */
    public static long room(int bytes) {
        long size = NativeMemory.buffer() + MAX_SIZE;
        NativeMemory.UNSAFE.putInt(size, bytes);
        return size;
    }

    /** Lays out an address of 4 or 16 bytes at {@code at}, and returns the structure's size. */
    public static int write(long at, byte[] host, int scope, int port) {
        boolean isIPv6 = host.length > Integer.BYTES;
        Imports.fill(null, at, IPV6_SIZE, 0);
        setFamily(at, isIPv6 ? Abi.AF_INET6 : Sockets.AF_INET);
        NativeMemory.UNSAFE.putChar(at + PORT, Character.reverseBytes((char) port));
        NativeMemory.write(at + (isIPv6 ? IPV6_ADDRESS : IPV4_ADDRESS), host, 0, host.length);
        NativeMemory.UNSAFE.putInt(at + SCOPE, scope);
        return isIPv6 ? IPV6_SIZE : IPV4_SIZE;
    }

    /** For an IPv6 socket, an IPv4 address is written in its mapped form. Returns the structure's size. */
    public static int write(InetAddress host, int port, boolean isSocketIPv6) throws SocketException {
        byte[] bytes = host.getAddress();
        int scope = 0;
        if (host instanceof Inet6Address scoped) {
            if (!Protocols.hasIPv6()) {
                throw new SocketException("Protocol family unavailable");
            }
            scope = scoped.getScopeId();
        } else if (isSocketIPv6) {
            byte[] mapped = new byte[16];
            if (!host.isAnyLocalAddress()) {
                mapped[10] = mapped[11] = -1;
                System.arraycopy(bytes, 0, mapped, 12, bytes.length);
            }
            bytes = mapped;
        }
        return write(NativeMemory.buffer(), bytes, scope, port);
    }

    static int port() {
        return Character.reverseBytes(NativeMemory.UNSAFE.getChar(NativeMemory.buffer() + PORT));
    }

    public static byte[] hostBytes(long at) {
        boolean isIPv6 = family(at) == Abi.AF_INET6;
        return isIPv6 ? NativeMemory.bytes(at + IPV6_ADDRESS, 16) : NativeMemory.bytes(at + IPV4_ADDRESS, 4);
    }

    static InetAddress host() throws UnknownHostException {
        long at = NativeMemory.buffer();
        return host(null, hostBytes(at), scope(at));
    }

    public static int scope(long at) {
        return family(at) == Abi.AF_INET6 ? NativeMemory.UNSAFE.getInt(at + SCOPE) : 0;
    }

    /** Scope 0 means none. An IPv4-mapped address becomes an IPv4 one. */
    static InetAddress host(String name, byte[] bytes, int scope) throws UnknownHostException {
        InetAddress host = InetAddress.getByAddress(name, bytes);
        return scope > 0 && host instanceof Inet6Address ? Inet6Address.getByAddress(name, bytes, scope) : host;
    }

    /** Returns the structure's size. */
    static int writePath(byte[] path) throws SocketException {
        if (path.length > Abi.MAX_SOCKET_PATH) {
            throw new SocketException("Unix domain path too long");
        }
        long at = NativeMemory.buffer();
        Imports.fill(null, at, MAX_SIZE, 0);
        setFamily(at, Sockets.AF_UNIX);
        NativeMemory.write(at + PATH, path, 0, path.length);
        return PATH + Abi.MAX_SOCKET_PATH + 2;
    }

    /** Returns the path that a call has stored after {@link #room}. It is empty for a socket without a name. */
    static byte[] path() {
        long at = NativeMemory.buffer();
        NativeMemory.UNSAFE.putByte(at + Math.max(NativeMemory.UNSAFE.getInt(at + MAX_SIZE), PATH), (byte) 0);
        return NativeMemory.bytes(at + PATH);
    }

    public static int loadLocal(int socket) {
        return Sockets.localAddress(socket, NativeMemory.buffer(), room(MAX_SIZE));
    }

    static int loadPeer(int socket) {
        return Sockets.peerAddress(socket, NativeMemory.buffer(), room(MAX_SIZE));
    }

    /** Datagram channels lay out addresses themselves. */
    @TargetClass(className = "sun.nio.ch.NativeSocketAddress")
    static final class Target_NativeSocketAddress {
        @Substitute
        private static int AFINET() {
            return Sockets.AF_INET;
        }

        @Substitute
        private static int AFINET6() {
            return Abi.AF_INET6;
        }

        @Substitute
        private static int sizeofSockAddr4() {
            return IPV4_SIZE;
        }

        @Substitute
        private static int sizeofSockAddr6() {
            return IPV6_SIZE;
        }

        @Substitute
        private static int sizeofFamily() {
            return Abi.FAMILY_SIZE;
        }

        @Substitute
        private static int offsetFamily() {
            return Abi.FAMILY_OFFSET;
        }

        @Substitute
        private static int offsetSin4Port() {
            return PORT;
        }

        @Substitute
        private static int offsetSin4Addr() {
            return IPV4_ADDRESS;
        }

        @Substitute
        private static int offsetSin6Port() {
            return PORT;
        }

        @Substitute
        private static int offsetSin6Addr() {
            return IPV6_ADDRESS;
        }

        @Substitute
        private static int offsetSin6ScopeId() {
            return SCOPE;
        }

        @Substitute
        private static int offsetSin6FlowInfo() {
            return FLOW;
        }
    }
}
