// needs: linux
import static java.net.StandardSocketOptions.*;

import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import jdk.net.ExtendedSocketOptions;

/** Options, errors, Unix domain sockets, asynchronous channels and interfaces. Every packet stays on loopback. */
public class SocketFeatures {
    static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    static void show(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static <T> void option(NetworkChannel channel, SocketOption<T> option, T value) {
        show(option.name(), () -> channel.setOption(option, value).getOption(option));
    }

    public static void main(String[] args) throws Exception {
        options();
        streams();
        datagrams();
        unixDomain();
        asynchronous();
        interfaces();
        show("inherited", System::inheritedChannel);
    }

    static void options() throws IOException {
        try (SocketChannel stream = SocketChannel.open(); DatagramChannel datagram = DatagramChannel.open()) {
            show("options", () -> stream.supportedOptions().stream().map(SocketOption::name).sorted().toList());
            option(stream, SO_RCVBUF, 1);
            option(stream, SO_SNDBUF, 30_000);
            option(stream, SO_LINGER, 7);
            option(stream, SO_LINGER, -5);
            option(stream, SO_KEEPALIVE, true);
            option(stream, SO_REUSEPORT, true);
            option(stream, TCP_NODELAY, true);
            option(stream, IP_TOS, 0x10);
            option(stream, ExtendedSocketOptions.TCP_KEEPIDLE, 77);
            option(stream, ExtendedSocketOptions.TCP_KEEPINTERVAL, 11);
            option(stream, ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
            option(stream, ExtendedSocketOptions.TCP_KEEPCOUNT, -1);
            option(stream, ExtendedSocketOptions.TCP_QUICKACK, false);
            option(datagram, SO_BROADCAST, true);
            option(datagram, IP_MULTICAST_TTL, 9);
            option(datagram, IP_MULTICAST_LOOP, false);
            option(datagram, ExtendedSocketOptions.IP_DONTFRAGMENT, true);
        }
    }

    static void streams() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 5, LOOPBACK); Socket unused = new Socket()) {
            show("in use", () -> new ServerSocket(server.getLocalPort(), 5, LOOPBACK));
            // Our own port, on which nothing listens.
            unused.bind(ANY_PORT);
            show("refused", () -> new Socket(LOOPBACK, unused.getLocalPort()));
            try (Socket client = new Socket(LOOPBACK, server.getLocalPort())) {
                Socket accepted = server.accept();
                accepted.setOOBInline(true);
                client.sendUrgentData(42);
                show("urgent", () -> accepted.getInputStream().read() + " " + accepted.getInetAddress());
                accepted.setSoLinger(true, 0);
                accepted.close();
                show("reset", () -> client.getInputStream().read());
                show("broken", () -> {
                    client.getOutputStream().write(1);
                    return "written";
                });
            }
        }
    }

    static void datagrams() throws IOException {
        try (DatagramChannel left = DatagramChannel.open().bind(ANY_PORT);
                DatagramChannel right = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT);
                Selector selector = Selector.open()) {
            left.connect(right.getLocalAddress());
            right.connect(left.getLocalAddress());
            left.write(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocate(4)});
            show("scattered", () -> right.read(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(3)}));
            left.send(ByteBuffer.allocate(0), right.getLocalAddress());
            left.write(ByteBuffer.allocate(1));
            show("empty", () -> right.read(ByteBuffer.allocate(5)));
            show("too long", () -> left.write(ByteBuffer.allocate(70_000)));

            // Linux drops an ephemeral port on disconnecting, so the JDK binds it again.
            SocketAddress before = left.getLocalAddress();
            left.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            left.disconnect();
            right.write(ByteBuffer.allocate(6));
            show("disconnected", () -> left.getLocalAddress().equals(before) + " " + selector.select());

            // Its port stays ours, but takes packets only from itself.
            left.connect(before);
            right.write(ByteBuffer.allocate(1));
            show("unreachable", () -> right.read(ByteBuffer.allocate(1)) + " " + right.read(ByteBuffer.allocate(1)));
        }
    }

    static void unixDomain() throws IOException {
        Path folder = Files.createTempDirectory("sockets");
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("größe"));
        show("no such socket", () -> SocketChannel.open(address));
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            show("long path", () -> server.bind(UnixDomainSocketAddress.of(folder.resolve("x".repeat(120)))));
            server.bind(address);
            try (SocketChannel client = SocketChannel.open(address); SocketChannel accepted = server.accept()) {
                client.write(ByteBuffer.allocate(9));
                client.shutdownOutput();
                ByteBuffer buffer = ByteBuffer.allocate(20);
                show("unix", () -> accepted.read(buffer) + " " + accepted.read(buffer));
                show("names", () -> accepted.getLocalAddress().equals(address) + " <" + accepted.getRemoteAddress() + ">");
                show("peer", () -> accepted.getOption(ExtendedSocketOptions.SO_PEERCRED));
            }
        }
        Files.delete(address.getPath());
        Files.delete(folder);
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(null)) {
            show("temporary", () -> Files.deleteIfExists(((UnixDomainSocketAddress) server.getLocalAddress()).getPath()));
        }
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                var client = AsynchronousSocketChannel.open();
                var refused = AsynchronousSocketChannel.open();
                var unused = SocketChannel.open().bind(ANY_PORT)) {
            var accepting = server.accept();
            client.connect(server.getLocalAddress()).get();
            try (var accepted = accepting.get()) {
                var reading = accepted.read(ByteBuffer.allocate(10));
                show("asynchronous", () -> client.write(ByteBuffer.allocate(4)).get() + " " + reading.get());
            }
            show("end", () -> client.read(ByteBuffer.allocate(1)).get());
            show("refused", () -> refused.connect(unused.getLocalAddress()).get());
        }
    }

    static void interfaces() throws IOException {
        NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        show("loopback", () -> loopback + " " + loopback.getInterfaceAddresses() + " " + loopback.getMTU() + " "
                + loopback.isUp() + loopback.isLoopback() + loopback.isPointToPoint() + loopback.getHardwareAddress());
        show("found", () -> loopback.equals(NetworkInterface.getByName(loopback.getName())) + " "
                + loopback.equals(NetworkInterface.getByIndex(loopback.getIndex())) + " "
                + NetworkInterface.getByName("no such thing"));
        for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
            show("interface", () -> each + " " + each.getInterfaceAddresses() + " " + each.supportsMulticast() + " "
                    + java.util.Arrays.toString(each.getHardwareAddress()));
        }
        show("localhost", () -> InetAddress.getByName("localhost") + " " + InetAddress.getLoopbackAddress());
    }
}
