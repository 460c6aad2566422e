package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.net.SocketException;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.Errno;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.io.IoStatus;
import rimage.rt.posix.io.Target_FileDescriptor;

/** The standard options of sockets, membership of multicast groups, and the range of ports. */
public final class SocketOptions {
    private static final int MIN_RECEIVE_BUFFER = 1024;
    /** The bits of {@code Abi.IP_TOS} that a program may set. */
    private static final int TOS_MASK = 0xfe;

    private SocketOptions() {}

    static SocketBehavior behavior() {
        return PosixPlatform.current().sockets;
    }

    /** Gives a new socket the options that the JDK expects of it. The result is 0 or a negative error number. */
    static int setDefaults(int socket, boolean isIPv6, boolean isStream, boolean reuses) {
        int result = isIPv6 ? Sockets.set(socket, Sockets.IPPROTO_IPV6, Abi.IPV6_V6ONLY, 0) : 0;
        if (result == 0 && reuses) {
            result = Sockets.set(socket, Abi.SOL_SOCKET, Abi.SO_REUSEADDR, 1);
        }
        return result == 0 && !isStream ? behavior().prepareDatagrams(socket, isIPv6) : result;
    }

    /** Sets an {@code ip_mreq_source}, or without a source an {@code ip_mreq}. */
    static int request4(int socket, int name, int group, int local, int source) {
        long buffer = NativeMemory.buffer();
        NativeMemory.UNSAFE.putInt(buffer, Integer.reverseBytes(group));
        NativeMemory.UNSAFE.putInt(buffer + Abi.REQUEST_SOURCE, Integer.reverseBytes(source));
        NativeMemory.UNSAFE.putInt(buffer + (source == 0 ? 4 : Abi.REQUEST_INTERFACE), Integer.reverseBytes(local));
        return Sockets.setOption(socket, Sockets.IPPROTO_IP, name, buffer, source == 0 ? 8 : 12);
    }

    /** Sets a {@code group_source_req}, or without a source an {@code ipv6_mreq}. */
    static int request6(int socket, int name, byte[] group, int index, byte[] source) {
        long buffer = NativeMemory.buffer();
        if (source == null) {
            NativeMemory.write(buffer, group, 0, group.length);
            NativeMemory.UNSAFE.putInt(buffer + group.length, index);
            return Sockets.setOption(socket, Sockets.IPPROTO_IPV6, name, buffer, group.length + Integer.BYTES);
        }
        int size = Long.BYTES + 2 * SocketAddresses.MAX_SIZE;
        Imports.fill(null, buffer, size, 0);
        NativeMemory.UNSAFE.putInt(buffer, index);
        SocketAddresses.write(buffer + Long.BYTES, group, 0, 0);
        SocketAddresses.write(buffer + Long.BYTES + SocketAddresses.MAX_SIZE, source, 0, 0);
        return Sockets.setOption(socket, Sockets.IPPROTO_IPV6, name, buffer, size);
    }

    /** The JDK has its own exception for a kernel that cannot filter by source. */
    static int membershipStatus(int result, boolean isAdding) throws IOException {
        if (isAdding && (result == -Errno.ENOPROTOOPT || result == -Errno.ENOTSUP)) {
            return IoStatus.UNAVAILABLE;
        } else if (result < 0) {
            throw Sockets.exception(-result, Errno.text(-result) + " (setsockopt failed)");
        }
        return 0;
    }

    /** For the extended options. */
    public static int check(long result) throws SocketException {
        if (result == -Errno.ENOPROTOOPT) {
            throw new UnsupportedOperationException("unsupported socket option");
        }
        return (int) Sockets.checkPlainly(result);
    }

    @TargetClass(className = "sun.nio.ch.Net")
    static final class Target_NetOptions {
        @Substitute
        private static boolean isReusePortAvailable0() {
            return true;
        }

        @Substitute
        private static boolean shouldSetBothIPv4AndIPv6Options0() {
            return !Abi.IPV6_OPTIONS_COVER_IPV4;
        }

        @Substitute
        private static boolean canIPv6SocketJoinIPv4Group0() {
            return true;
        }

        @Substitute
        private static boolean canJoin6WithIPv4Group0() {
            return Abi.IPV6_OPTIONS_COVER_IPV4;
        }

        @Substitute
        private static boolean canUseIPv6OptionsWithIPv4LocalAddress0() {
            return true;
        }

        @Substitute
        private static int getIntOption0(Target_FileDescriptor socket, boolean converts, int level, int name)
                throws IOException {
            if (level == Abi.SOL_SOCKET && name == Abi.SO_LINGER) {
                long linger = NativeMemory.buffer();
                Sockets.checkPlainly(Sockets.getOption(socket.fd, level, name, linger, SocketAddresses.room(8)));
                return NativeMemory.UNSAFE.getInt(linger) == 0 ? -1 : NativeMemory.UNSAFE.getInt(linger + 4);
            }
            int value = (int) Sockets.checkPlainly(Sockets.get(socket.fd, level, name));
            boolean isBuffer = level == Abi.SOL_SOCKET && (name == Abi.SO_SNDBUF || name == Abi.SO_RCVBUF);
            return converts && isBuffer ? value / Abi.BUFFER_FACTOR : value;
        }

        @Substitute
        private static void setIntOption0(
                Target_FileDescriptor socket, boolean converts, int level, int name, int value, boolean isIPv6)
                throws IOException {
            if (level == Abi.SOL_SOCKET && name == Abi.SO_LINGER) {
                long linger = value < 0 ? 0 : (long) value << Integer.SIZE | 1;
                Sockets.checkPlainly(Sockets.set(socket.fd, level, name, linger, Long.BYTES));
                return;
            }
            if (converts && level == Abi.SOL_SOCKET && name == Abi.SO_RCVBUF) {
                value = Math.max(value, MIN_RECEIVE_BUFFER);
            } else if (converts && level == Sockets.IPPROTO_IP && name == Abi.IP_TOS) {
                value &= TOS_MASK;
            }
            Sockets.checkPlainly(converts
                    ? behavior().set(socket.fd, level, name, value)
                    : Sockets.set(socket.fd, level, name, value));
        }

        @Substitute
        private static int joinOrDrop4(boolean joins, Target_FileDescriptor socket, int group, int local, int source)
                throws IOException {
            int join = source == 0 ? Abi.IP_ADD_MEMBERSHIP : Abi.IP_ADD_SOURCE_MEMBERSHIP;
            int drop = source == 0 ? Abi.IP_DROP_MEMBERSHIP : Abi.IP_DROP_SOURCE_MEMBERSHIP;
            return membershipStatus(request4(socket.fd, joins ? join : drop, group, local, source), joins);
        }

        @Substitute
        private static int blockOrUnblock4(
                boolean blocks, Target_FileDescriptor socket, int group, int local, int source) throws IOException {
            if (!Abi.FILTERS_SOURCES) {
                return IoStatus.UNAVAILABLE;
            }
            int name = blocks ? Abi.IP_BLOCK_SOURCE : Abi.IP_UNBLOCK_SOURCE;
            return membershipStatus(request4(socket.fd, name, group, local, source), blocks);
        }

        @Substitute
        private static int joinOrDrop6(
                boolean joins, Target_FileDescriptor socket, byte[] group, int index, byte[] source)
                throws IOException {
            if (source != null && !Abi.FILTERS_SOURCES) {
                return IoStatus.UNAVAILABLE;
            }
            int join = source == null ? Abi.IPV6_ADD_MEMBERSHIP : Abi.MCAST_JOIN_SOURCE_GROUP;
            int drop = source == null ? Abi.IPV6_DROP_MEMBERSHIP : Abi.MCAST_LEAVE_SOURCE_GROUP;
            return membershipStatus(request6(socket.fd, joins ? join : drop, group, index, source), joins);
        }

        @Substitute
        static int blockOrUnblock6(
                boolean blocks, Target_FileDescriptor socket, byte[] group, int index, byte[] source)
                throws IOException {
            if (!Abi.FILTERS_SOURCES) {
                return IoStatus.UNAVAILABLE;
            }
            int name = blocks ? Abi.MCAST_BLOCK_SOURCE : Abi.MCAST_UNBLOCK_SOURCE;
            return membershipStatus(request6(socket.fd, name, group, index, source), blocks);
        }

        @Substitute
        static void setInterface4(Target_FileDescriptor socket, int local) throws IOException {
            Sockets.check(Sockets.set(socket.fd, Sockets.IPPROTO_IP, Abi.IP_MULTICAST_IF, Integer.reverseBytes(local)));
        }

        @Substitute
        static int getInterface4(Target_FileDescriptor socket) throws IOException {
            long local = Sockets.check(Sockets.get(socket.fd, Sockets.IPPROTO_IP, Abi.IP_MULTICAST_IF));
            return Integer.reverseBytes((int) local);
        }

        @Substitute
        static void setInterface6(Target_FileDescriptor socket, int index) throws IOException {
            Sockets.check(Sockets.set(socket.fd, Sockets.IPPROTO_IPV6, Abi.IPV6_MULTICAST_IF, index));
        }

        @Substitute
        static int getInterface6(Target_FileDescriptor socket) throws IOException {
            return (int) Sockets.check(Sockets.get(socket.fd, Sockets.IPPROTO_IPV6, Abi.IPV6_MULTICAST_IF));
        }
    }

    @TargetClass(className = "sun.net.PortConfig")
    static final class Target_PortConfig {
        @Substitute
        static int getLower0() {
            return behavior().ephemeralPort(0);
        }

        @Substitute
        static int getUpper0() {
            return behavior().ephemeralPort(1);
        }
    }
}
