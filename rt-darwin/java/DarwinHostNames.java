package rimage.rt.darwin;

import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.CString;
import rimage.rt.posix.net.HostNames;
import rimage.rt.posix.net.Resolver.Host;
import rimage.rt.posix.net.SocketAddresses;
import rimage.rt.posix.net.Sockets;
import rimage.rt.posix.process.Environment;

/** Names and addresses from the system's resolver, which alone knows of VPNs' domains and of mDNS. */
final class DarwinHostNames implements HostNames {
    private static final int MOST_ADDRESSES = NativeMemory.BUFFER_SIZE / SocketAddresses.IPV6_SIZE;

    @Transition("rt_host_addresses")
    private static native int lookUp(long name, int family, long out, int most);

    @Transition("rt_host_of_address")
    private static native int lookUpName(long address, int size, long out, int bytes);

    @Leaf("rt_lookup_error")
    private static native long errorText(int error);

    @Override
    public List<Host> addresses(String name, boolean wantsIPv4, boolean wantsIPv6) throws UnknownHostException {
        long buffer = NativeMemory.buffer();
        int count;
        try (CString text = new CString(name)) {
            int family = wantsIPv4 == wantsIPv6 ? 0 : wantsIPv4 ? Sockets.AF_INET : Abi.AF_INET6;
            count = lookUp(text.address, family, buffer, MOST_ADDRESSES);
        }
        List<Host> found = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long at = buffer + (long) i * SocketAddresses.IPV6_SIZE;
            found.add(new Host(SocketAddresses.hostBytes(at), SocketAddresses.scope(at)));
        }
        // As on HotSpot: a Mac often cannot resolve its own name.
        if (count < 0 && name.equals(Environment.hostName())) {
            found = new DarwinInterfaces().ownAddresses(wantsIPv4, wantsIPv6);
        }
        if (found.isEmpty()) {
            throw new UnknownHostException(name + ": " + NativeMemory.decode(NativeMemory.bytes(errorText(-count))));
        }
        return found;
    }

    @Override
    public String name(byte[] address) throws UnknownHostException {
        long at = NativeMemory.buffer();
        long out = at + SocketAddresses.MAX_SIZE;
        int room = NativeMemory.BUFFER_SIZE - SocketAddresses.MAX_SIZE;
        if (lookUpName(at, SocketAddresses.write(at, address, 0, 0), out, room) < 0) {
            throw new UnknownHostException();
        }
        return NativeMemory.decode(NativeMemory.bytes(out));
    }
}
