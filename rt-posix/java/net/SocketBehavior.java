package rimage.rt.posix.net;

import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.posix.Errno;

/**
 * The operations on sockets in which systems depart from POSIX. Each returns a negative error number if it fails.
 */
public class SocketBehavior {
    public SocketBehavior() {}

    /** Gives a new datagram socket the options that the JDK expects of it. */
    public int prepareDatagrams(int socket, boolean isIPv6) {
        return 0;
    }

    /** Sets an option to the value that a program has asked for. */
    public int set(int socket, int level, int name, int value) {
        return Sockets.set(socket, level, name, value);
    }

    /** Dissolves a datagram socket's association, by connecting it to an address of no family. */
    public int disconnect(int socket) {
        long address = NativeMemory.buffer();
        Imports.fill(null, address, SocketAddresses.IPV6_SIZE, 0);
        return Sockets.connect(socket, address, SocketAddresses.IPV6_SIZE);
    }

    /** Returns the first ephemeral port if {@code end} is 0, and the last if it is 1. It is -1 if unknown. */
    public int ephemeralPort(int end) {
        return -1;
    }

    /** Stores the user's id and then the group's id of a Unix domain socket's peer, as two {@code int}s. */
    public int peerCredentials(int socket, long out) {
        return -Errno.ENOPROTOOPT;
    }
}
