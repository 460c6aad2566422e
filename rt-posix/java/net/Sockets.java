package rimage.rt.posix.net;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.SocketException;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.io.IoStatus;

/** The system calls for sockets, and the exceptions that the JDK has for their errors. */
public final class Sockets {
    /** These numbers are the same on every system. {@link Abi} has the others. */
    public static final int AF_UNIX = 1;
    public static final int AF_INET = 2;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_DGRAM = 2;
    static final int SOCK_RAW = 3;
    static final int MSG_OOB = 1;
    public static final int IPPROTO_IP = 0;
    public static final int IPPROTO_TCP = 6;
    public static final int IPPROTO_IPV6 = 41;

    private Sockets() {}

    @Transition("rt_socket")
    public static native int open(int family, int kind, int protocol);

    /** Stores two descriptors. */
    @Transition("rt_socket_pair")
    public static native int pair(int family, int kind, long ends);

    @Transition("rt_bind")
    static native int bind(int socket, long address, int size);

    @Transition("rt_listen")
    static native int listen(int socket, int backlog);

    @Transition("rt_connect")
    static native int connect(int socket, long address, int size);

    /**
     * Here and below, {@code size} is the address of an {@code int} that holds the capacity, and receives the length.
     */
    @Transition("rt_accept")
    static native int accept(int socket, long address, long size);

    @Transition("rt_shutdown")
    static native int shutdown(int socket, int how);

    @Transition("rt_local_address")
    static native int localAddress(int socket, long address, long size);

    @Transition("rt_peer_address")
    static native int peerAddress(int socket, long address, long size);

    @Transition("rt_get_option")
    public static native int getOption(int socket, int level, int name, long value, long size);

    @Transition("rt_set_option")
    static native int setOption(int socket, int level, int name, long value, int bytes);

    @Transition("rt_send")
    static native long send(int socket, long buffer, long bytes, int flags, long address, int addressBytes);

    @Transition("rt_receive")
    static native long receive(int socket, long buffer, long bytes, int flags, long address, long size);

    /** Sets an option to a value of at most eight bytes. */
    public static int set(int socket, int level, int name, long value, int bytes) {
        long buffer = NativeMemory.buffer();
        NativeMemory.UNSAFE.putLong(buffer, value);
        return setOption(socket, level, name, buffer, bytes);
    }

    public static int set(int socket, int level, int name, int value) {
        return set(socket, level, name, value, Integer.BYTES);
    }

    /** Returns an option of four bytes, unsigned, or a negative error number. */
    public static long get(int socket, int level, int name) {
        long buffer = NativeMemory.buffer();
        int result = getOption(socket, level, name, buffer, SocketAddresses.room(Integer.BYTES));
        return result < 0 ? result : Integer.toUnsignedLong(NativeMemory.UNSAFE.getInt(buffer));
    }

    /** Takes the next connection that is still alive, and leaves its peer's address in the thread's buffer. */
    static int acceptNext(int socket) {
        while (true) {
            int result = accept(socket, NativeMemory.buffer(), SocketAddresses.room(SocketAddresses.MAX_SIZE));
            if (result != -Errno.ECONNABORTED) {
                return result;
            }
        }
    }

    /** Converts the result of {@code connect} to the status that the JDK expects. */
    static int connectStatus(int result) throws IOException {
        if (result == -Errno.EINPROGRESS || result == -Errno.EINTR) {
            return result == -Errno.EINTR ? IoStatus.INTERRUPTED : IoStatus.UNAVAILABLE;
        }
        check(result);
        return 1;
    }

    /** The negative error number that a connection in progress ended with, or 0. */
    static int pendingError(int socket) {
        return -Math.abs((int) get(socket, Abi.SOL_SOCKET, Abi.SO_ERROR));
    }

    static long check(long result) throws IOException {
        if (result < 0) {
            throw exception((int) -result, Errno.text((int) -result));
        }
        return result;
    }

    /** As {@link #check}, for the calls whose errors the JDK does not tell apart. */
    public static long checkPlainly(long result) throws SocketException {
        if (result < 0) {
            throw new SocketException(Errno.text((int) -result));
        }
        return result;
    }

    static IOException exception(int errno, String message) {
        return switch (errno) {
            case Errno.EPROTO -> new ProtocolException(message);
            case Errno.ECONNREFUSED, Errno.ETIMEDOUT, Errno.ENOTCONN -> new ConnectException(message);
            case Errno.EHOSTUNREACH -> new NoRouteToHostException(message);
            case Errno.EADDRINUSE, Errno.EADDRNOTAVAIL, Errno.EACCES -> new BindException(message);
            default -> new SocketException(message);
        };
    }
}
