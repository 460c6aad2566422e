package rimage.rt.bare;

import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import rimage.rt.posix.net.HostNames;
import rimage.rt.posix.net.InterfaceTable;
import rimage.rt.posix.net.NetworkInterfaces;
import rimage.rt.posix.net.Resolver.Host;
import rimage.rt.posix.process.Accounts;
import rimage.rt.posix.process.ProcessTable;
import rimage.rt.posix.process.Processes;

/** The tables of a system that has no accounts, no network and no other processes. */
final class Absent implements Accounts, HostNames, InterfaceTable, ProcessTable {
    static final String NO_FILES = "there are no files on bare metal";
    static final String NO_NETWORK = "there is no network on bare metal";
    static final String NO_PROCESSES = "there are no processes on bare metal";

    @Override
    public String name(boolean isGroup, int id) {
        return null;
    }

    @Override
    public String home(int user) {
        return null;
    }

    @Override
    public int id(boolean isGroup, String name) {
        return -1;
    }

    @Override
    public List<Host> addresses(String name, boolean wantsIPv4, boolean wantsIPv6) throws UnknownHostException {
        if (!Host.isLocalhost(name)) {
            throw new UnknownHostException(name + ": " + NO_NETWORK);
        }
        return List.of(Host.loopback(wantsIPv4));
    }

    @Override
    public String name(byte[] address) throws UnknownHostException {
        if (!Arrays.equals(address, Host.loopback(true).address())) {
            throw new UnknownHostException(NO_NETWORK);
        }
        return "localhost";
    }

    @Override
    public int indexOf(String name) {
        return -1;
    }

    @Override
    public boolean hasIPv6Address() {
        return false;
    }

    @Override
    public int flags(String name) throws SocketException {
        throw new SocketException(NO_NETWORK);
    }

    @Override
    public int mtu(String name) throws SocketException {
        throw new SocketException(NO_NETWORK);
    }

    @Override
    public byte[] hardwareAddress(String name) throws SocketException {
        throw new SocketException(NO_NETWORK);
    }

    @Override
    public void listIPv4(NetworkInterfaces to) {}

    @Override
    public void listIPv6(NetworkInterfaces to) {}

    @Override
    public Status status(long id) {
        return null;
    }

    @Override
    public List<Status> all() {
        throw new RuntimeException(NO_PROCESSES);
    }

    @Override
    public void describe(Status status, Processes.Target_Info info) {}
}
