package rimage.rt.posix.net;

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
import rimage.rt.abi.Abi;
import rimage.rt.posix.PosixPlatform;

/** The natives of {@code NetworkInterface}. As on HotSpot, only interfaces that have an address are seen. */
public final class NetworkInterfaces {
    private static final int IFF_UP = 1;
    public static final int IFF_BROADCAST = 2;
    public static final int IFF_LOOPBACK = 8;
    private static final int IFF_POINTOPOINT = 0x10;
    private static final int IFF_RUNNING = 0x40;

    /** The interfaces in reverse order of discovery. HotSpot lists them so, and also the addresses of each. */
    private final List<Target_NetworkInterface> found = new ArrayList<>();

    private NetworkInterfaces() {}

    static InterfaceTable table() {
        return PosixPlatform.current().interfaces;
    }

    static boolean hasFlags(String name, int flags) throws SocketException {
        return (table().flags(name) & flags) == flags;
    }

    static List<Target_NetworkInterface> all() throws SocketException {
        NetworkInterfaces interfaces = new NetworkInterfaces();
        try {
            table().listIPv4(interfaces);
            if (Protocols.hasIPv6()) {
                table().listIPv6(interfaces);
            }
        } catch (UnknownHostException e) {
            throw new AssertionError("an address has 4 or 16 bytes", e);
        }
        return interfaces.found;
    }

    /** The broadcast address may be null. */
    public void addIPv4(String name, byte[] address, byte[] mask, byte[] broadcastBytes) throws UnknownHostException {
        int prefix = prefix(mask);
        InetAddress broadcast = broadcastBytes == null ? null : InetAddress.getByAddress(broadcastBytes);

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

    public void addIPv6(String name, byte[] bytes, int prefix) throws UnknownHostException {
        Target_NetworkInterface device = findOrAdd(found, name);
        Inet6Address address = Inet6Address.getByAddress(null, bytes, device.index);
        ((Target_Inet6Address) (Object) address).holder6.scope_ifname = device;
        device.add(address, prefix, null);
    }

    public static int prefix(byte[] mask) {
        int prefix = 0;
        for (byte part : mask) {
            prefix += Integer.bitCount(part & 0xff);
        }
        return prefix;
    }

    private static Target_NetworkInterface findOrAdd(List<Target_NetworkInterface> interfaces, String name) {
        for (Target_NetworkInterface known : interfaces) {
            if (known.name.equals(name)) {
                return known;
            }
        }
        int index = table().indexOf(name);
        Target_NetworkInterface added = new Target_NetworkInterface(name, index, new InetAddress[0]);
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
            return hasFlags(name, Abi.IFF_MULTICAST);
        }

        @Substitute
        private static int getMTU0(String name, int index) throws SocketException {
            return table().mtu(name);
        }

        @Substitute
        private static byte[] getMacAddr0(byte[] address, String name, int index) throws SocketException {
            byte[] bytes = table().hardwareAddress(name);
            return Arrays.equals(bytes, new byte[bytes.length]) ? null : bytes;
        }
    }
}
