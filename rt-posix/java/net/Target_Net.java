package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.io.IoStatus;
import rimage.rt.posix.io.Target_FileDescriptor;

/** The natives beneath every IPv4 and IPv6 socket, except those for options. */
@TargetClass(className = "sun.nio.ch.Net")
final class Target_Net {
    @Substitute
    private static void initIDs() {}

    @Substitute
    private static boolean isIPv6Available0() {
        return Protocols.hasIPv6();
    }

    @Substitute
    private static boolean shouldShutdownWriteBeforeClose0() {
        return false;
    }

    /** Only Windows has exclusive binding. */
    @Substitute
    private static int isExclusiveBindAvailable() {
        return -1;
    }

    @Substitute
    static short pollinValue() {
        return Posix.POLLIN;
    }

    @Substitute
    static short polloutValue() {
        return Posix.POLLOUT;
    }

    @Substitute
    static short pollerrValue() {
        return Posix.POLLERR;
    }

    @Substitute
    static short pollhupValue() {
        return Posix.POLLHUP;
    }

    @Substitute
    static short pollnvalValue() {
        return Posix.POLLNVAL;
    }

    @Substitute
    static short pollconnValue() {
        return Posix.POLLOUT;
    }

    @Substitute
    private static int socket0(boolean isIPv6, boolean isStream, boolean reuses, boolean fastLoopback)
            throws IOException {
        int family = isIPv6 ? Abi.AF_INET6 : Sockets.AF_INET;
        int socket = (int) Sockets.check(Sockets.open(family, isStream ? Sockets.SOCK_STREAM : Sockets.SOCK_DGRAM, 0));
        int result = SocketOptions.setDefaults(socket, isIPv6, isStream, reuses);
        if (result < 0) {
            Posix.close(socket);
            Sockets.checkPlainly(result);
        }
        return socket;
    }

    @Substitute
    private static void bind0(
            Target_FileDescriptor socket, boolean isIPv6, boolean isExclusive, InetAddress host, int port)
            throws IOException {
        int size = SocketAddresses.write(host, port, isIPv6);
        // HotSpot refuses the broadcast address of the loopback network, although the kernel would accept it.
        boolean isBroadcast = !isIPv6 && host.isLoopbackAddress() && host.getAddress()[3] == -1;
        Sockets.check(isBroadcast ? -Errno.EADDRNOTAVAIL : Sockets.bind(socket.fd, NativeMemory.buffer(), size));
    }

    @Substitute
    static void listen(Target_FileDescriptor socket, int backlog) throws IOException {
        Sockets.check(Sockets.listen(socket.fd, backlog));
    }

    @Substitute
    private static int connect0(boolean isIPv6, Target_FileDescriptor socket, InetAddress host, int port)
            throws IOException {
        int size = SocketAddresses.write(host, port, isIPv6);
        return Sockets.connectStatus(Sockets.connect(socket.fd, NativeMemory.buffer(), size));
    }

    @Substitute
    static int accept(Target_FileDescriptor server, Target_FileDescriptor accepted, InetSocketAddress[] peer)
            throws IOException {
        int socket = (int) IoStatus.of(Sockets.acceptNext(server.fd));
        if (socket < 0) {
            return socket;
        }
        accepted.fd = socket;
        int port = SocketAddresses.port();
        peer[0] = new InetSocketAddress(SocketAddresses.host(), port);
        return 1;
    }

    @Substitute
    static void shutdown(Target_FileDescriptor socket, int how) throws IOException {
        int result = Sockets.shutdown(socket.fd, how);
        Sockets.check(result == -Errno.ENOTCONN ? 0 : result);
    }

    @Substitute
    private static int localPort(Target_FileDescriptor socket) throws IOException {
        Sockets.check(SocketAddresses.loadLocal(socket.fd));
        return SocketAddresses.port();
    }

    @Substitute
    private static InetAddress localInetAddress(Target_FileDescriptor socket) throws IOException {
        Sockets.check(SocketAddresses.loadLocal(socket.fd));
        return SocketAddresses.host();
    }

    @Substitute
    private static int remotePort(Target_FileDescriptor socket) throws IOException {
        Sockets.check(SocketAddresses.loadPeer(socket.fd));
        return SocketAddresses.port();
    }

    @Substitute
    private static InetAddress remoteInetAddress(Target_FileDescriptor socket) throws IOException {
        Sockets.check(SocketAddresses.loadPeer(socket.fd));
        return SocketAddresses.host();
    }

    @Substitute
    static int poll(Target_FileDescriptor socket, int events, long millis) throws IOException {
        int ready = Posix.pollOne(socket.fd, events, Math.min(millis, Integer.MAX_VALUE));
        return ready == -Errno.EINTR ? 0 : (int) Sockets.check(ready);
    }

    @Substitute
    static boolean pollConnect(Target_FileDescriptor socket, long millis) throws IOException {
        int ready = poll(socket, Posix.POLLOUT, millis);
        if (ready != 0) {
            Sockets.check(Sockets.pendingError(socket.fd));
            Sockets.check((ready & Posix.POLLHUP) != 0 ? -Errno.ENOTCONN : 0);
        }
        return ready != 0;
    }

    @Substitute
    static int available(Target_FileDescriptor socket) throws IOException {
        return (int) Sockets.check(Posix.available(socket.fd));
    }

    @Substitute
    static int sendOOB(Target_FileDescriptor socket, byte value) throws IOException {
        long buffer = NativeMemory.buffer();
        NativeMemory.UNSAFE.putByte(buffer, value);
        return (int) IoStatus.of(Sockets.send(socket.fd, buffer, 1, Sockets.MSG_OOB, 0, 0));
    }

    /** Only the selector of Windows asks for it. */
    @Delete
    static native boolean discardOOB(FileDescriptor socket);
}
