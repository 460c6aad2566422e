package rimage.rt.darwin;

import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.net.InterfaceTable;
import rimage.rt.posix.net.NetworkInterfaces;
import rimage.rt.posix.net.Resolver.Host;
import rimage.rt.posix.net.SocketAddresses;
import rimage.rt.posix.net.Sockets;

/** What {@code getifaddrs} says of the network interfaces. */
final class DarwinInterfaces implements InterfaceTable {
    private static final int AF_LINK = 18;

    /** The words of an {@code ifaddrs}, after the pointer to the next. */
    private static final int NAME = 1;
    private static final int FLAGS = 2;
    private static final int ADDRESS = 3;
    private static final int MASK = 4;
    private static final int BROADCAST = 5;
    private static final int DATA = 6;
    /** The offset in an {@code if_data}. */
    private static final int MTU = 8;
    /** The offsets in a {@code sockaddr_dl}, whose data is the name and then the address. */
    private static final int LINK_INDEX = 2;
    private static final int LINK_NAME_SIZE = 5;
    private static final int LINK_ADDRESS_SIZE = 6;
    private static final int LINK_DATA = 8;

    /** One address of an interface. Only that of its link has an index and an MTU. */
    private record Row(
            String name, int flags, int family, byte[] address, byte[] mask, byte[] broadcast, int index, int mtu) {}

    @Transition("rt_interfaces")
    private static native int load(long list);

    @Transition("rt_free_interfaces")
    private static native void free(long list);

    private static List<Row> rows(int family) {
        List<Row> rows = new ArrayList<>();
        if (load(NativeMemory.buffer()) < 0) {
            return rows;
        }
        long list = NativeMemory.pointer(NativeMemory.buffer(), 0);
        try {
            for (long entry = list; entry != 0; entry = NativeMemory.pointer(entry, 0)) {
                long address = NativeMemory.pointer(entry, ADDRESS);
                if (address != 0 && SocketAddresses.family(address) == family) {
                    rows.add(row(entry, address, family));
                }
            }
        } finally {
            free(list);
        }
        return rows;
    }

    private static Row row(long entry, long address, int family) {
        Unsafe unsafe = NativeMemory.UNSAFE;
        String name = NativeMemory.decode(NativeMemory.bytes(NativeMemory.pointer(entry, NAME)));
        int flags = (int) NativeMemory.pointer(entry, FLAGS);
        if (family == AF_LINK) {
            long hardware = address + LINK_DATA + unsafe.getByte(address + LINK_NAME_SIZE);
            byte[] bytes = NativeMemory.bytes(hardware, unsafe.getByte(address + LINK_ADDRESS_SIZE));
            long data = NativeMemory.pointer(entry, DATA);
            int mtu = data == 0 ? -1 : unsafe.getInt(data + MTU);
            return new Row(name, flags, family, bytes, null, null, unsafe.getChar(address + LINK_INDEX), mtu);
        }
        long broadcast = (flags & NetworkInterfaces.IFF_BROADCAST) == 0 ? 0 : NativeMemory.pointer(entry, BROADCAST);
        byte[] bytes = SocketAddresses.hostBytes(address);
        return new Row(name, flags, family, bytes, mask(NativeMemory.pointer(entry, MASK), bytes.length),
                broadcast == 0 ? null : SocketAddresses.hostBytes(broadcast), 0, 0);
    }

    /** A mask may have no family, and ends with its last byte that is not zero. */
    private static byte[] mask(long at, int size) {
        int start = size == Integer.BYTES ? 4 : 8;
        int length = at == 0 ? 0 : Math.clamp(NativeMemory.UNSAFE.getByte(at) - start, 0, size);
        return NativeMemory.bytes(at + start, length);
    }

    private static Row find(String name) {
        for (Row row : rows(AF_LINK)) {
            if (row.name.equals(name)) {
                return row;
            }
        }
        return null;
    }

    private static Row link(String name) throws SocketException {
        Row row = find(name);
        if (row == null) {
            throw new SocketException("Device not configured");
        }
        return row;
    }

    @Override
    public int indexOf(String name) {
        Row row = find(name);
        return row == null ? -1 : row.index;
    }

    @Override
    public boolean hasIPv6Address() {
        return !rows(Abi.AF_INET6).isEmpty();
    }

    @Override
    public int flags(String name) throws SocketException {
        return link(name).flags;
    }

    @Override
    public int mtu(String name) throws SocketException {
        return link(name).mtu;
    }

    @Override
    public byte[] hardwareAddress(String name) throws SocketException {
        return link(name).address;
    }

    @Override
    public void listIPv4(NetworkInterfaces to) throws UnknownHostException {
        for (Row row : rows(Sockets.AF_INET)) {
            to.addIPv4(row.name, row.address, row.mask, row.broadcast);
        }
    }

    @Override
    public void listIPv6(NetworkInterfaces to) throws UnknownHostException {
        for (Row row : rows(Abi.AF_INET6)) {
            to.addIPv6(row.name, row.address, NetworkInterfaces.prefix(row.mask));
        }
    }

    /** Returns the machine's addresses. Those of the loopback interface count only if there are no others. */
    List<Host> ownAddresses(boolean wantsIPv4, boolean wantsIPv6) {
        List<Row> rows = new ArrayList<>(wantsIPv4 ? rows(Sockets.AF_INET) : List.of());
        rows.addAll(wantsIPv6 ? rows(Abi.AF_INET6) : List.of());
        List<Host> loopback = new ArrayList<>();
        List<Host> others = new ArrayList<>();
        for (Row row : rows) {
            Host host = new Host(row.address, row.family == Abi.AF_INET6 ? indexOf(row.name) : 0);
            ((row.flags & NetworkInterfaces.IFF_LOOPBACK) != 0 ? loopback : others).add(host);
        }
        return others.isEmpty() ? loopback : others;
    }
}
