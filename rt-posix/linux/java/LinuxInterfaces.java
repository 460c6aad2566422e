package rimage.rt.linux;

import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Posix;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.net.InterfaceTable;
import rimage.rt.posix.net.NetworkInterfaces;
import rimage.rt.posix.net.SocketAddresses;
import rimage.rt.posix.net.Sockets;

/** What the kernel says of its network interfaces. */
final class LinuxInterfaces implements InterfaceTable {
    /** A line for each address: its digits, the interface's index, the prefix's length, two more numbers, a name. */
    private static final String IPV6_TABLE = "/proc/net/if_inet6";
    private static final String IPV6_LOOPBACK = "00000000000000000000000000000001";

    private static final int SIOCGIFCONF = 0x8912;
    private static final int SIOCGIFFLAGS = 0x8913;
    private static final int SIOCGIFBRDADDR = 0x8919;
    private static final int SIOCGIFNETMASK = 0x891b;
    private static final int SIOCGIFMTU = 0x8921;
    private static final int SIOCGIFHWADDR = 0x8927;
    private static final int SIOCGIFINDEX = 0x8933;

    /** An {@code ifreq} is a name, then the answer. */
    private static final int NAME_SIZE = 16;
    private static final int REQUEST_SIZE = 40;
    private static final int HARDWARE_ADDRESS_SIZE = 6;

    @Transition("rt_query_interface")
    private static native int query(int socket, int request, long structure);

    private static int query(int request, long structure) {
        // Any socket answers for all interfaces, and only one of IPv4 for their addresses.
        int socket = Sockets.open(Sockets.AF_INET, Sockets.SOCK_DGRAM, 0);
        socket = socket < 0 ? Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_DGRAM, 0) : socket;
        if (socket < 0) {
            return socket;
        }
        int result = query(socket, request, structure);
        Posix.close(socket);
        return result;
    }

    /** Returns the address of the answer, or a negative error number. */
    private static long ask(int request, String name) {
        byte[] bytes = NativeMemory.encode(name);
        long buffer = NativeMemory.buffer();
        Imports.fill(null, buffer, REQUEST_SIZE, 0);
        NativeMemory.write(buffer, bytes, 0, Math.min(bytes.length, NAME_SIZE - 1));
        int result = query(request, buffer);
        return result < 0 ? result : buffer + NAME_SIZE;
    }

    @Override
    public int indexOf(String name) {
        long answer = ask(SIOCGIFINDEX, name);
        return answer < 0 ? -1 : NativeMemory.UNSAFE.getInt(answer);
    }

    @Override
    public boolean hasIPv6Address() {
        return SystemFile.bytes(IPV6_TABLE).length > 0;
    }

    @Override
    public int flags(String name) throws SocketException {
        return NativeMemory.UNSAFE.getChar(Sockets.checkPlainly(ask(SIOCGIFFLAGS, name)));
    }

    @Override
    public int mtu(String name) throws SocketException {
        return NativeMemory.UNSAFE.getInt(Sockets.checkPlainly(ask(SIOCGIFMTU, name)));
    }

    @Override
    public byte[] hardwareAddress(String name) throws SocketException {
        return NativeMemory.bytes(Sockets.checkPlainly(ask(SIOCGIFHWADDR, name)) + Short.BYTES, HARDWARE_ADDRESS_SIZE);
    }

    /** Whether an address of IPv6 other than the loopback is set up. */
    static boolean hasOuterIPv6Address() {
        for (List<String> row : SystemFile.table(IPV6_TABLE)) {
            if (!row.getFirst().equals(IPV6_LOOPBACK)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the prefix length of the subnet in which the machine has this IPv4 address, or 32. */
    static int prefixLength(byte[] address) {
        for (Assignment assignment : assignments()) {
            long mask = Arrays.equals(assignment.address, address) ? ask(SIOCGIFNETMASK, assignment.name) : -1;
            if (mask >= 0) {
                return Integer.bitCount(NativeMemory.UNSAFE.getInt(mask + SocketAddresses.IPV4_ADDRESS));
            }
        }
        return Integer.SIZE;
    }

    @Override
    public void listIPv4(NetworkInterfaces to) throws SocketException, UnknownHostException {
        for (Assignment assignment : assignments()) {
            add(to, assignment.name, assignment.address);
        }
    }

    /** An interface, and one of its addresses of IPv4. */
    private record Assignment(String name, byte[] address) {}

    /** Returns an empty list if the kernel does not say. */
    private static List<Assignment> assignments() {
        List<Assignment> found = new ArrayList<>();
        // An `ifconf` is the size of a list and its address. Without one, the kernel gives the size that it needs.
        long configuration = NativeMemory.buffer();
        Imports.fill(null, configuration, 2 * Long.BYTES, 0);
        if (query(SIOCGIFCONF, configuration) < 0) {
            return found;
        }
        int size = Math.max(NativeMemory.UNSAFE.getInt(configuration), NativeMemory.BUFFER_SIZE / 8);
        long list = NativeMemory.allocate(size);
        try {
            NativeMemory.UNSAFE.putInt(configuration, size);
            NativeMemory.UNSAFE.putLong(configuration + Long.BYTES, list);
            long end = query(SIOCGIFCONF, configuration) < 0 ? list : list + NativeMemory.UNSAFE.getInt(configuration);
            for (long entry = list; entry < end; entry += REQUEST_SIZE) {
                String name = NativeMemory.decode(NativeMemory.bytes(entry));
                found.add(new Assignment(name, SocketAddresses.hostBytes(entry + NAME_SIZE)));
            }
            return found;
        } finally {
            Imports.free(list);
        }
    }

    private void add(NetworkInterfaces to, String name, byte[] address)
            throws SocketException, UnknownHostException {
        long mask = ask(SIOCGIFNETMASK, name);
        if (mask < 0) {
            // The interface has disappeared since the list was made.
            return;
        }
        byte[] maskBytes = SocketAddresses.hostBytes(mask);
        long broadcast = (flags(name) & NetworkInterfaces.IFF_BROADCAST) != 0 ? ask(SIOCGIFBRDADDR, name) : -1;
        to.addIPv4(name, address, maskBytes, broadcast < 0 ? null : SocketAddresses.hostBytes(broadcast));
    }

    @Override
    public void listIPv6(NetworkInterfaces to) throws UnknownHostException {
        for (List<String> row : SystemFile.table(IPV6_TABLE)) {
            byte[] bytes = new byte[16];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) Integer.parseInt(row.get(0), 2 * i, 2 * i + 2, 16);
            }
            to.addIPv6(row.get(5), bytes, Integer.parseInt(row.get(2), 16));
        }
    }
}
