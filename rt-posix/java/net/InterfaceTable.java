package rimage.rt.posix.net;

import java.net.SocketException;
import java.net.UnknownHostException;

/** The system's network interfaces, by name. */
public interface InterfaceTable {
    /** Returns -1 if there is no such interface. */
    int indexOf(String name);

    /** Whether any interface has an IPv6 address. */
    boolean hasIPv6Address();

    /** Returns the interface's {@code IFF_} flags. */
    int flags(String name) throws SocketException;

    int mtu(String name) throws SocketException;

    byte[] hardwareAddress(String name) throws SocketException;

    /** Adds every IPv4 address, in the system's order. */
    void listIPv4(NetworkInterfaces to) throws SocketException, UnknownHostException;

    /** Adds every IPv6 address, in the system's order. */
    void listIPv6(NetworkInterfaces to) throws UnknownHostException;
}
