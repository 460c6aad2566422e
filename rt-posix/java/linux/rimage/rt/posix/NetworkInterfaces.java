package rimage.rt.posix;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** The natives of {@code NetworkInterface}. As on HotSpot, only interfaces that have an address are seen. */
final class NetworkInterfaces {
    /** A line for each address: its digits, the interface's index, the prefix's length, two more numbers, a name. */
    private static final String IPV6_TABLE = "/proc/net/if_inet6";

    private static final int SIOCGIFCONF = 0x8912;
    private static final int SIOCGIFFLAGS = 0x8913;
    private static final int SIOCGIFBRDADDR = 0x8919;
    private static final int SIOCGIFNETMASK = 0x891b;
    private static final int SIOCGIFMTU = 0x8921;
    private static final int SIOCGIFHWADDR = 0x8927;
    private static final int SIOCGIFINDEX = 0x8933;

    private static final int IFF_UP = 1;
    private static final int IFF_BROADCAST = 2;
    private static final int IFF_LOOPBACK = 8;
    private static final int IFF_POINTOPOINT = 0x10;
    private static final int IFF_RUNNING = 0x40;
    private static final int IFF_MULTICAST = 0x1000;

    /** An {@code ifreq} is a name, then the answer. */
    private static final int NAME_SIZE = 16;
    private static final int REQUEST_SIZE = 40;
    private static final int HARDWARE_ADDRESS_SIZE = 6;

    /** Newest first, which is HotSpot's order for interfaces, and for the addresses of each. */
    private final List<Target_NetworkInterface> found = new ArrayList<>();

    private NetworkInterfaces() {}

    @Transition("rt_query_interface")
    private static native int query(int socket, int request, long structure);

    private static int query(int request, long structure) {
        // Any socket answers for all interfaces, and only one of IPv4 for their addresses.
        int socket = Sockets.open(Abi.AF_INET, Abi.SOCK_DGRAM, 0);
        socket = socket < 0 ? Sockets.open(Abi.AF_UNIX, Abi.SOCK_DGRAM, 0) : socket;
        if (socket < 0) {
            return socket;
        }
        int result = query(socket, request, structure);
        Posix.close(socket);
        return result;
    }

    /** Gives the address of the answer, or a negative error number. */
    private static long ask(int request, String name) {
        byte[] bytes = NativeMemory.encode(name);
        long buffer = NativeMemory.buffer();
        Imports.fill(null, buffer, REQUEST_SIZE, 0);
        NativeMemory.write(buffer, bytes, 0, Math.min(bytes.length, NAME_SIZE - 1));
        int result = query(request, buffer);
        return result < 0 ? result : buffer + NAME_SIZE;
    }

    /** -1 if there is no such interface. */
    static int indexOf(String name) {
        long answer = ask(SIOCGIFINDEX, name);
        return answer < 0 ? -1 : NativeMemory.UNSAFE.getInt(answer);
    }

    static boolean hasIPv6Address() {
        return SystemFile.bytes(IPV6_TABLE).length > 0;
    }

    static boolean hasFlags(String name, int flags) throws SocketException {
        return (NativeMemory.UNSAFE.getChar(Sockets.checkPlainly(ask(SIOCGIFFLAGS, name))) & flags) == flags;
    }

    static List<Target_NetworkInterface> all() throws SocketException {
        NetworkInterfaces interfaces = new NetworkInterfaces();
        try {
            interfaces.addIPv4();
            if (Protocols.hasIPv6()) {
                interfaces.addIPv6();
            }
        } catch (UnknownHostException e) {
            throw new AssertionError("an address has 4 or 16 bytes", e);
        }
        return interfaces.found;
    }

    private void addIPv4() throws SocketException, UnknownHostException {
        // An `ifconf` is the size of a list and its address. Without one, the kernel gives the size that it needs.
        long configuration = NativeMemory.buffer();
        Imports.fill(null, configuration, 2 * Long.BYTES, 0);
        if (query(SIOCGIFCONF, configuration) < 0) {
            return;
        }
        int size = Math.max(NativeMemory.UNSAFE.getInt(configuration), NativeMemory.BUFFER_SIZE / 8);
        long list = NativeMemory.allocate(size);
        try {
            NativeMemory.UNSAFE.putInt(configuration, size);
            NativeMemory.UNSAFE.putLong(configuration + Long.BYTES, list);
            Sockets.checkPlainly(query(SIOCGIFCONF, configuration));
            long end = list + NativeMemory.UNSAFE.getInt(configuration);
            for (long entry = list; entry < end; entry += REQUEST_SIZE) {
                addIPv4(NativeMemory.decode(NativeMemory.bytes(entry)), SocketAddresses.hostBytes(entry + NAME_SIZE));
            }
        } finally {
            Imports.free(list);
        }
    }

    private void addIPv4(String name, byte[] address) throws SocketException, UnknownHostException {
        long mask = ask(SIOCGIFNETMASK, name);
        if (mask < 0) {
            // It has gone since the list was made.
            return;
        }
        int prefix = 0;
        for (byte part : SocketAddresses.hostBytes(mask)) {
            prefix += Integer.bitCount(part & 0xff);
        }
        long answer = hasFlags(name, IFF_BROADCAST) ? ask(SIOCGIFBRDADDR, name) : -1;
        InetAddress broadcast = answer < 0 ? null : InetAddress.getByAddress(SocketAddresses.hostBytes(answer));

        // An alias such as eth0:1 is a child of its device, and both have the address.
        int colon = name.indexOf(':');
        Target_NetworkInterface device = findOrAdd(found, colon < 0 ? name : name.substring(0, colon));
        device.add(InetAddress.getByAddress(address), prefix, broadcast);
        if (colon >= 0) {
            List<Target_NetworkInterface> children = new ArrayList<>(Arrays.asList(device.childs));
            Target_NetworkInterface alias = findOrAdd(children, name);
            alias.parent = device;
            alias.virtual = true;
            alias.add(InetAddress.getByAddress(address), prefix, broadcast);
            device.childs = children.toArray(device.childs);
        }
    }

    private void addIPv6() throws UnknownHostException {
        for (List<String> row : SystemFile.table(IPV6_TABLE)) {
            byte[] bytes = new byte[16];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) Integer.parseInt(row.get(0), 2 * i, 2 * i + 2, 16);
            }
            Target_NetworkInterface device = findOrAdd(found, row.get(5));
            Inet6Address address = Inet6Address.getByAddress(null, bytes, Integer.parseInt(row.get(1), 16));
            ((Target_Inet6Address) (Object) address).holder6.scope_ifname = device;
            device.add(address, Integer.parseInt(row.get(2), 16), null);
        }
    }

    private static Target_NetworkInterface findOrAdd(List<Target_NetworkInterface> interfaces, String name) {
        for (Target_NetworkInterface known : interfaces) {
            if (known.name.equals(name)) {
                return known;
            }
        }
        Target_NetworkInterface added = new Target_NetworkInterface(name, indexOf(name), new InetAddress[0]);
        added.displayName = name;
        added.bindings = new Target_InterfaceAddress[0];
        added.childs = new Target_NetworkInterface[0];
        interfaces.addFirst(added);
        return added;
    }

    @TargetClass(Inet6Address.class)
    static final class Target_Inet6Address {
        @Alias
        Target_Inet6AddressHolder holder6;

        @Substitute
        private static void init() {}
    }

    @TargetClass(value = Inet6Address.class, innerClass = "Inet6AddressHolder")
    static final class Target_Inet6AddressHolder {
        @Alias
        Target_NetworkInterface scope_ifname;
    }

    @TargetClass(InterfaceAddress.class)
    static final class Target_InterfaceAddress {
        @Alias
        InetAddress address;

        @Alias
        Inet4Address broadcast;

        @Alias
        short maskLength;

        @Alias
        Target_InterfaceAddress() {}
    }

    /** The JDK reaches these through method handles. */
    @TargetClass(className = "sun.nio.ch.DatagramSocketAdaptor$NetworkInterfaces")
    static final class Target_AdaptorInterfaces {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static Target_NetworkInterface getDefault() {
            return Target_NetworkInterface.getDefault();
        }

        @Substitute
        static Target_NetworkInterface newNetworkInterface(String name, int index, InetAddress[] addresses) {
            return new Target_NetworkInterface(name, index, addresses);
        }
    }

    @TargetClass(NetworkInterface.class)
    static final class Target_NetworkInterface {
        @Alias
        String name, displayName;

        @Alias
        int index;

        @Alias
        InetAddress[] addrs;

        @Alias
        Target_InterfaceAddress[] bindings;

        @Alias
        Target_NetworkInterface[] childs;

        @Alias
        Target_NetworkInterface parent;

        @Alias
        boolean virtual;

        @Alias
        Target_NetworkInterface(String name, int index, InetAddress[] addresses) {}

        @Alias
        static native Target_NetworkInterface getDefault();

        void add(InetAddress address, int prefix, InetAddress broadcast) {
            Target_InterfaceAddress binding = new Target_InterfaceAddress();
            binding.address = address;
            binding.maskLength = (short) prefix;
            binding.broadcast = (Inet4Address) broadcast;
            addrs = prepend(address, addrs);
            bindings = prepend(binding, bindings);
        }

        private static <T> T[] prepend(T first, T[] rest) {
            T[] all = Arrays.copyOf(rest, rest.length + 1);
            System.arraycopy(rest, 0, all, 1, rest.length);
            all[0] = first;
            return all;
        }

        @Substitute
        private static void init() {}

        @Substitute
        private static Target_NetworkInterface[] getAll() throws SocketException {
            return all().toArray(new Target_NetworkInterface[0]);
        }

        @Substitute
        private static Target_NetworkInterface getByName0(String name) throws SocketException {
            for (Target_NetworkInterface device : all()) {
                for (Target_NetworkInterface candidate : prepend(device, device.childs)) {
                    if (candidate.name.equals(name)) {
                        return candidate;
                    }
                }
            }
            return null;
        }

        @Substitute
        private static Target_NetworkInterface getByIndex0(int index) throws SocketException {
            for (Target_NetworkInterface device : all()) {
                if (device.index == index) {
                    return device;
                }
            }
            return null;
        }

        @Substitute
        private static Target_NetworkInterface getByInetAddress0(InetAddress address) throws SocketException {
            for (Target_NetworkInterface device : all()) {
                for (InetAddress candidate : device.addrs) {
                    if (candidate.equals(address)) {
                        return device;
                    }
                }
            }
            return null;
        }

        @Substitute
        private static boolean boundInetAddress0(InetAddress address) throws SocketException {
            return getByInetAddress0(address) != null;
        }

        @Substitute
        private static boolean isUp0(String name, int index) throws SocketException {
            return hasFlags(name, IFF_UP | IFF_RUNNING);
        }

        @Substitute
        private static boolean isLoopback0(String name, int index) throws SocketException {
            return hasFlags(name, IFF_LOOPBACK);
        }

        @Substitute
        private static boolean isP2P0(String name, int index) throws SocketException {
            return hasFlags(name, IFF_POINTOPOINT);
        }

        @Substitute
        private static boolean supportsMulticast0(String name, int index) throws SocketException {
            return hasFlags(name, IFF_MULTICAST);
        }

        @Substitute
        private static int getMTU0(String name, int index) throws SocketException {
            return NativeMemory.UNSAFE.getInt(Sockets.checkPlainly(ask(SIOCGIFMTU, name)));
        }

        /** The answer is a {@code sockaddr}, whose data follows its family. */
        @Substitute
        private static byte[] getMacAddr0(byte[] address, String name, int index) throws SocketException {
            long answer = Sockets.checkPlainly(ask(SIOCGIFHWADDR, name));
            byte[] bytes = NativeMemory.bytes(answer + Short.BYTES, HARDWARE_ADDRESS_SIZE);
            return Arrays.equals(bytes, new byte[bytes.length]) ? null : bytes;
        }
    }
}
