package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.InetAddress;
import java.net.PortUnreachableException;
import java.util.Random;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.io.Channels;
import rimage.rt.posix.io.IoStatus;
import rimage.rt.posix.io.Target_FileDescriptor;

/** The natives that move data over sockets, and those of Unix domain sockets and inherited channels. */
final class SocketChannels {
    private static final int MAX_DATAGRAM = 65536;

    private SocketChannels() {}

    @TargetClass(className = "sun.net.ConnectionResetException")
    static final class Target_ConnectionResetException {
        @Alias
        Target_ConnectionResetException(String message) {}
    }

    static long afterStreamRead(long result) throws IOException {
        if (result == -Errno.ECONNRESET) {
            throw (IOException) (Object) new Target_ConnectionResetException("Connection reset");
        }
        return IoStatus.ofRead(result);
    }

    /** Throws if the peer has refused an earlier datagram. */
    static long checkReached(long result) throws PortUnreachableException {
        if (result == -Errno.ECONNREFUSED) {
            throw new PortUnreachableException();
        }
        return result;
    }

    static int afterDatagram(long result) throws IOException {
        boolean isStatus = result == -Errno.EAGAIN || result == -Errno.EINTR;
        return (int) (isStatus ? IoStatus.of(result) : Sockets.check(checkReached(result)));
    }

    @TargetClass(className = "sun.nio.ch.SocketDispatcher")
    static final class Target_SocketDispatcher {
        @Substitute
        private static int read0(Target_FileDescriptor socket, long buffer, int bytes) throws IOException {
            return (int) afterStreamRead(Posix.readOnce(socket.fd, buffer, bytes));
        }

        @Substitute
        private static long readv0(Target_FileDescriptor socket, long vectors, int count) throws IOException {
            return afterStreamRead(Posix.readVectors(socket.fd, vectors, count));
        }

        @Substitute
        private static int write0(Target_FileDescriptor socket, long buffer, int bytes) throws IOException {
            return (int) IoStatus.of(Posix.writeOnce(socket.fd, buffer, bytes));
        }

        @Substitute
        private static long writev0(Target_FileDescriptor socket, long vectors, int count) throws IOException {
            return IoStatus.of(Posix.writeVectors(socket.fd, vectors, count));
        }
    }

    @TargetClass(className = "sun.nio.ch.DatagramDispatcher")
    static final class Target_DatagramDispatcher {
        @Substitute
        private static int read0(Target_FileDescriptor socket, long buffer, int bytes) throws IOException {
            return (int) IoStatus.ofRead(checkReached(Sockets.receive(socket.fd, buffer, bytes, 0, 0, 0)));
        }

        @Substitute
        private static long readv0(Target_FileDescriptor socket, long vectors, int count) throws IOException {
            return IoStatus.ofRead(checkReached(Posix.readVectors(socket.fd, vectors, count)));
        }

        @Substitute
        private static int write0(Target_FileDescriptor socket, long buffer, int bytes) throws IOException {
            return (int) IoStatus.of(checkReached(Sockets.send(socket.fd, buffer, bytes, 0, 0, 0)));
        }

        @Substitute
        private static long writev0(Target_FileDescriptor socket, long vectors, int count) throws IOException {
            return IoStatus.of(checkReached(Posix.writeVectors(socket.fd, vectors, count)));
        }

        @Substitute
        private static void dup0(Target_FileDescriptor from, Target_FileDescriptor to) throws IOException {
            Errno.check(Posix.duplicate(from.fd, to.fd));
        }
    }

    @TargetClass(className = "sun.nio.ch.DatagramChannelImpl")
    static final class Target_DatagramChannelImpl {
        @Substitute
        private static void disconnect0(Target_FileDescriptor socket, boolean isIPv6) throws IOException {
            Sockets.check(SocketOptions.behavior().disconnect(socket.fd));
        }

        @Substitute
        private static int receive0(
                Target_FileDescriptor socket, long buffer, int bytes, long sender, boolean isConnected)
                throws IOException {
            while (true) {
                long size = SocketAddresses.room(SocketAddresses.IPV6_SIZE);
                long result = Sockets.receive(socket.fd, buffer, Math.min(bytes, MAX_DATAGRAM), 0, sender, size);
                if (isConnected || result != -Errno.ECONNREFUSED) {
                    return afterDatagram(result);
                }
            }
        }

        @Substitute
        private static int send0(Target_FileDescriptor socket, long buffer, int bytes, long target, int targetSize)
                throws IOException {
            int count = Math.min(bytes, MAX_DATAGRAM);
            return afterDatagram(Sockets.send(socket.fd, buffer, count, 0, target, targetSize));
        }
    }

    @TargetClass(className = "sun.nio.ch.UnixAsynchronousSocketChannelImpl")
    static final class Target_UnixAsynchronousSocketChannelImpl {
        @Substitute
        private static void checkConnect(int socket) throws IOException {
            Sockets.check(Sockets.pendingError(socket));
        }
    }

    @TargetClass(className = "sun.nio.ch.UnixDomainSockets")
    static final class Target_UnixDomainSockets {
        @Substitute
        private static boolean init() {
            return true;
        }

        /** The result names temporary sockets. The JDK's {@code SecureRandom} would bring in the security providers. */
        @Substitute
        private static Random getRandom() {
            return new Random(Resolver.randomBits());
        }

        @Substitute
        private static int socket0() throws IOException {
            return (int) Sockets.check(Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_STREAM, 0));
        }

        @Substitute
        private static void bind0(Target_FileDescriptor socket, byte[] path) throws IOException {
            Sockets.check(Sockets.bind(socket.fd, NativeMemory.buffer(), SocketAddresses.writePath(path)));
        }

        @Substitute
        private static int connect0(Target_FileDescriptor socket, byte[] path) throws IOException {
            int size = SocketAddresses.writePath(path);
            return Sockets.connectStatus(Sockets.connect(socket.fd, NativeMemory.buffer(), size));
        }

        @Substitute
        private static int accept0(Target_FileDescriptor server, Target_FileDescriptor accepted, Object[] peer)
                throws IOException {
            int socket = (int) IoStatus.of(Sockets.acceptNext(server.fd));
            if (socket < 0) {
                return socket;
            }
            accepted.fd = socket;
            peer[0] = SocketAddresses.path();
            return 1;
        }

        @Substitute
        private static byte[] localAddress0(Target_FileDescriptor socket) throws IOException {
            Sockets.check(SocketAddresses.loadLocal(socket.fd));
            return SocketAddresses.path();
        }
    }

    /** Its only use is to make the descriptor of an inherited channel. */
    @TargetClass(className = "sun.nio.ch.Reflect")
    static final class Target_Reflect {
        @Substitute
        static Constructor<?> lookupConstructor(String className, Class<?>[] parameters) {
            return null;
        }

        @Substitute
        static Object invoke(Constructor<?> constructor, Object[] arguments) {
            Target_FileDescriptor descriptor = (Target_FileDescriptor) (Object) new FileDescriptor();
            descriptor.fd = (Integer) arguments[0];
            return descriptor;
        }
    }

    /** A socket as standard input, as inetd and systemd start a server. */
    @TargetClass(className = "sun.nio.ch.InheritedChannel")
    static final class Target_InheritedChannel {
        /** The JDK's numbers for address families. Its socket types and modes of {@code open} equal the kernel's. */
        private static final int NONE = -1;
        private static final int FAMILY_IPV4 = 1;
        private static final int FAMILY_IPV6 = 2;
        private static final int FAMILY_UNIX = 3;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private static int dup(int descriptor) throws IOException {
            return (int) Errno.check(Posix.duplicate(descriptor));
        }

        @Substitute
        private static void dup2(int from, int to) throws IOException {
            Errno.check(Posix.duplicate(from, to));
        }

        @Substitute
        private static int open0(String name, int mode) throws IOException {
            return (int) Errno.check(Posix.open(name, mode, 0));
        }

        @Substitute
        private static void close0(int descriptor) throws IOException {
            Channels.close(descriptor);
        }

        @Substitute
        private static int soType0(int socket) {
            return (int) Math.max(Sockets.get(socket, Abi.SOL_SOCKET, Abi.SO_TYPE), NONE);
        }

        @Substitute
        private static int addressFamily(int socket) {
            return switch (SocketAddresses.loadLocal(socket) < 0 ? 0 : SocketAddresses.family(NativeMemory.buffer())) {
                case Sockets.AF_INET -> FAMILY_IPV4;
                case Abi.AF_INET6 -> FAMILY_IPV6;
                case Sockets.AF_UNIX -> FAMILY_UNIX;
                default -> NONE;
            };
        }

        @Substitute
        private static boolean isConnected(int socket) {
            return SocketAddresses.loadPeer(socket) == 0;
        }

        @Substitute
        private static InetAddress inetPeerAddress0(int socket) throws IOException {
            return isConnected(socket) ? SocketAddresses.host() : null;
        }

        @Substitute
        private static int peerPort0(int socket) {
            return isConnected(socket) ? SocketAddresses.port() : NONE;
        }

        @Substitute
        private static byte[] unixPeerAddress0(int socket) {
            return isConnected(socket) ? SocketAddresses.path() : null;
        }
    }
}
