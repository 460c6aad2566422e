// stress: 500
// run: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
import java.io.Closeable;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Closing and interrupting end a wait; and a virtual thread that waits leaves its carrier, of which there is one. */
public class BlockedThreads {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    public static void main(String[] args) throws Exception {
        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            for (boolean interrupts : new boolean[] {false, true}) {
                ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
                try (SocketChannel reader = SocketChannel.open(server.getLocalAddress());
                        SocketChannel writer = SocketChannel.open(server.getLocalAddress());
                        SocketChannel first = server.accept();
                        SocketChannel second = server.accept()) {
                    wake(builder, interrupts, "read", reader, () -> reader.read(ByteBuffer.allocate(1)));
                    wake(builder, interrupts, "write", writer, () -> {
                        while (true) {
                            writer.write(ByteBuffer.allocate(1 << 20));
                        }
                    });
                }
                wake(builder, interrupts, "accept", server, server::accept);
                DatagramChannel datagram = DatagramChannel.open().bind(ANY_PORT);
                wake(builder, interrupts, "receive", datagram, () -> datagram.receive(ByteBuffer.allocate(1)));
                Pipe pipe = Pipe.open();
                wake(builder, interrupts, "pipe", pipe.source(), () -> pipe.source().read(ByteBuffer.allocate(1)));
                pipe.sink().close();
            }
            ServerSocket plain = new ServerSocket(0, 1, ANY_PORT.getAddress());
            wake(builder, false, "plain accept", plain, plain::accept);
        }
        namedPipe();
        manyConnections();
    }

    static void wake(Thread.Builder builder, boolean interrupts, String what, Closeable resource, Callable<?> wait)
            throws Exception {
        FutureTask<?> task = new FutureTask<>(wait);
        Thread thread = builder.start(task);
        // Usually long enough for it to block. The result is the same if not.
        Thread.sleep(20);
        if (interrupts) {
            thread.interrupt();
        } else {
            resource.close();
        }
        thread.join();
        Throwable failure = task.exceptionNow();
        boolean isClosed = failure instanceof ClosedChannelException || failure instanceof SocketException;
        System.out.println(what + ": " + isClosed + " " + (failure instanceof ClosedByInterruptException));
    }

    /** A file channel has no descriptor to swap, so only the signal can end this read. */
    static void namedPipe() throws Exception {
        Path folder = Files.createTempDirectory("blocked");
        Path fifo = folder.resolve("fifo");
        new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor();
        for (boolean interrupts : new boolean[] {false, true}) {
            FileChannel channel = FileChannel.open(fifo, StandardOpenOption.READ, StandardOpenOption.WRITE);
            wake(Thread.ofPlatform(), interrupts, "fifo", channel, () -> channel.read(ByteBuffer.allocate(1)));
        }
        Files.delete(fifo);
        Files.delete(folder);
    }

    /** No reader gets its byte until all are connected. */
    static void manyConnections() throws Exception {
        int count = 200;
        try (ServerSocket server = new ServerSocket(0, count, ANY_PORT.getAddress());
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> readers = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                readers.add(threads.submit(() -> {
                    try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                        return socket.getInputStream().read();
                    }
                }));
            }
            List<Socket> accepted = new ArrayList<>();
            while (accepted.size() < count) {
                accepted.add(threads.submit(server::accept).get());
            }
            int sum = 0;
            for (int i = 0; i < count; i++) {
                try (Socket socket = accepted.get(i)) {
                    socket.getOutputStream().write(i);
                }
            }
            for (Future<Integer> reader : readers) {
                sum += reader.get();
            }
            System.out.println("sum " + sum);
        }
    }
}
