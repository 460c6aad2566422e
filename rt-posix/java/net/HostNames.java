package rimage.rt.posix.net;

import java.net.UnknownHostException;
import java.util.List;
import rimage.rt.posix.net.Resolver.Host;

/** The system's way of turning names into addresses and back. */
public interface HostNames {
    /** Returns at least one address, the most preferred first. */
    List<Host> addresses(String name, boolean wantsIPv4, boolean wantsIPv6) throws UnknownHostException;

    String name(byte[] address) throws UnknownHostException;
}
