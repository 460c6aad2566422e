package rimage.rt.linux;

import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.net.HostNames;
import rimage.rt.posix.net.Resolver.Host;

/** Names and addresses without libc: the hosts file first, then DNS. The messages of its errors are glibc's. */
final class LinuxHostNames implements HostNames {
    private static final String UNKNOWN = "Name or service not known";
    private static final String NO_ADDRESS = "No address associated with hostname";
    private static final String TEMPORARY = "Temporary failure in name resolution";

    @Override
    public List<Host> addresses(String name, boolean wantsIPv4, boolean wantsIPv6) throws UnknownHostException {
        List<Host> found = new ArrayList<>();
        for (List<String> row : hosts()) {
            Host host = row.size() > 1 && hasName(row, name) ? Host.parse(row.getFirst()) : null;
            if (host != null && (host.isIPv4() ? wantsIPv4 : wantsIPv6)) {
                found.add(host);
            }
        }
        if (found.isEmpty() && Host.isLocalhost(name)) {
            found.add(Host.loopback(wantsIPv4));
        }
        if (found.isEmpty()) {
            for (byte[] address : search(name, wantsIPv4, wantsIPv6)) {
                found.add(new Host(address, 0));
            }
        }
        return AddressOrder.sorted(found);
    }

    @Override
    public String name(byte[] address) throws UnknownHostException {
        for (List<String> row : hosts()) {
            Host host = row.size() > 1 ? Host.parse(row.getFirst()) : null;
            if (host != null && Arrays.equals(host.address(), address)) {
                return row.get(1);
            }
        }
        if (Arrays.equals(address, Host.loopback(address.length == Integer.BYTES).address())) {
            return "localhost";
        }
        DnsQuery query = DnsQuery.ofAddress(address);
        new DnsClient().ask(query);
        if (query.names.isEmpty()) {
            throw new UnknownHostException();
        }
        return query.names.getFirst();
    }

    private static List<List<String>> hosts() {
        return SystemFile.table(System.getProperty("rimage.net.hosts", "/etc/hosts"));
    }

    private static boolean hasName(List<String> row, String name) {
        for (int i = 1; i < row.size(); i++) {
            if (row.get(i).equalsIgnoreCase(name)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Tries the name in each domain of the search list, until one has addresses. The search goes on after a failure or
     * a timeout.
     */
    private static List<byte[]> search(String name, boolean wantsIPv4, boolean wantsIPv6) throws UnknownHostException {
        DnsClient client = new DnsClient();
        String failure = UNKNOWN;
        for (String candidate : client.configuration.candidates(name)) {
            DnsQuery[] queries = DnsQuery.ofName(candidate, wantsIPv4, wantsIPv6);
            client.ask(queries);
            List<byte[]> addresses = new ArrayList<>();
            for (DnsQuery query : queries) {
                addresses.addAll(query.addresses);
                if (query.state == DnsQuery.OPEN) {
                    failure = TEMPORARY;
                } else if (query.state == DnsQuery.ANSWERED && failure == UNKNOWN) {
                    failure = NO_ADDRESS;
                }
            }
            if (!addresses.isEmpty()) {
                return addresses;
            }
        }
        throw new UnknownHostException(name + ": " + failure);
    }
}
