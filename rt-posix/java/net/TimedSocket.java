package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/**
 * A socket for the runtime's own queries, whose operations share a deadline. Unlike a channel, it is not closed by an
 * interrupt. A negative result is an error number, which is {@code ETIMEDOUT} once the deadline has passed.
 */
public final class TimedSocket implements AutoCloseable {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int MAX_PACKET = 16 << 10;

    /** Negative if the socket could not be opened, and then every operation fails. */
    public final int descriptor;

    private long deadline;

    public TimedSocket(byte[] host, int kind, int protocol, long millis) {
        descriptor = Sockets.open(host.length == Integer.BYTES ? Sockets.AF_INET : Abi.AF_INET6, kind, protocol);
        Posix.setBlocking(descriptor, false);
        allow(millis);
    }

    /** Sets the deadline. */
    void allow(long millis) {
        deadline = System.nanoTime() + millis * NANOS_PER_MILLI;
    }

    int bind(byte[] host, int scope) {
        long address = NativeMemory.buffer();
        return Sockets.bind(descriptor, address, SocketAddresses.write(address, host, scope, 0));
    }

    public int connect(byte[] host, int scope, int port) {
        long address = NativeMemory.buffer();
        int result = Sockets.connect(descriptor, address, SocketAddresses.write(address, host, scope, port));
        if (result != -Errno.EINPROGRESS) {
            return result;
        }
        return await(Posix.POLLOUT) ? Sockets.pendingError(descriptor) : -Errno.ETIMEDOUT;
    }

    /** For a message that is small enough to fit the kernel's buffer at once. */
    public long send(byte[] message) {
        long buffer = NativeMemory.buffer();
        NativeMemory.write(buffer, message, 0, message.length);
        return Posix.write(descriptor, buffer, message.length);
    }

    /**
     * Returns the next packet, or at most that many bytes of a stream. It returns null on an error, at the end of the
     * stream, or at the deadline.
     */
    byte[] receive(int most) {
        while (await(Posix.POLLIN)) {
            long buffer = NativeMemory.buffer();
            long count = Posix.read(descriptor, buffer, most);
            if (count != -Errno.EAGAIN) {
                return count <= 0 ? null : NativeMemory.bytes(buffer, (int) count);
            }
        }
        return null;
    }

    public byte[] receivePacket() {
        return receive(MAX_PACKET);
    }

    /** Returns null unless all the bytes arrive. */
    public byte[] receiveExactly(int count) {
        byte[] bytes = new byte[count];
        for (int filled = 0; filled < count; ) {
            byte[] part = receive(count - filled);
            if (part == null) {
                return null;
            }
            System.arraycopy(part, 0, bytes, filled, part.length);
            filled += part.length;
        }
        return bytes;
    }

    private boolean await(int event) {
        for (long nanos; (nanos = deadline - System.nanoTime()) > 0; ) {
            // An interrupted thread cannot park.
            Thread thread = Thread.currentThread();
            boolean hasParked = thread.isVirtual() && !thread.isInterrupted() && park(event, nanos);
            if (Posix.pollOne(descriptor, event, hasParked ? 0 : Math.ceilDiv(nanos, NANOS_PER_MILLI)) > 0) {
                return true;
            }
        }
        return false;
    }

    private boolean park(int event, long nanos) {
        try {
            Target_Poller.poll(descriptor, event, nanos, () -> true);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        if (descriptor >= 0) {
            Posix.close(descriptor);
        }
    }

    @TargetClass(className = "sun.nio.ch.Poller")
    static final class Target_Poller {
        @Alias
        static native void poll(int descriptor, int event, long nanos, BooleanSupplier isOpen) throws IOException;
    }
}
