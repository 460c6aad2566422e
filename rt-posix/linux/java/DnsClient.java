package rimage.rt.linux;

import java.util.ArrayList;
import java.util.List;
import rimage.rt.posix.net.Sockets;
import rimage.rt.posix.net.TimedSocket;

/** Sends queries to the name servers, all at once over UDP, and again over TCP if a reply is truncated. */
final class DnsClient {
    final DnsConfiguration configuration = new DnsConfiguration();

    /** Asks each server in turn for the queries that are still open. */
    void ask(DnsQuery... queries) {
        for (int attempt = 0; attempt < configuration.attempts; attempt++) {
            for (DnsConfiguration.Server server : configuration.servers) {
                List<DnsQuery> open = new ArrayList<>();
                for (DnsQuery query : queries) {
                    if (query.state == DnsQuery.OPEN) {
                        open.add(query);
                    }
                }
                if (open.isEmpty()) {
                    return;
                }
                for (DnsQuery query : configuration.usesTcp ? open : askByUdp(server, open)) {
                    askByTcp(server, query);
                }
            }
        }
    }

    /**
     * Returns the queries whose replies were truncated. The kernel picks the port, and drops other senders' packets.
     */
    private List<DnsQuery> askByUdp(DnsConfiguration.Server server, List<DnsQuery> waiting) {
        List<DnsQuery> truncated = new ArrayList<>();
        try (TimedSocket socket = connect(server, Sockets.SOCK_DGRAM)) {
            for (DnsQuery query : waiting) {
                if (socket == null || socket.send(query.message()) < 0) {
                    return truncated;
                }
            }
            for (byte[] reply; !waiting.isEmpty() && (reply = socket.receivePacket()) != null; ) {
                for (int i = 0; i < waiting.size(); i++) {
                    if (waiting.get(i).isRepliedBy(reply)) {
                        DnsQuery query = waiting.remove(i--);
                        if (DnsQuery.isTruncated(reply)) {
                            truncated.add(query);
                        } else {
                            query.accept(reply);
                        }
                    }
                }
            }
        }
        return truncated;
    }

    /** Over TCP, each message is preceded by its length. */
    private void askByTcp(DnsConfiguration.Server server, DnsQuery query) {
        byte[] message = query.message();
        byte[] framed = new byte[Short.BYTES + message.length];
        DnsQuery.putNumber(framed, 0, message.length);
        System.arraycopy(message, 0, framed, Short.BYTES, message.length);
        try (TimedSocket socket = connect(server, Sockets.SOCK_STREAM)) {
            byte[] length = socket == null || socket.send(framed) < 0 ? null : socket.receiveExactly(Short.BYTES);
            byte[] reply = length == null ? null : socket.receiveExactly(DnsQuery.number(length, 0));
            if (reply != null && query.isRepliedBy(reply)) {
                query.accept(reply);
            }
        }
    }

    /** Returns null on failure. */
    private TimedSocket connect(DnsConfiguration.Server server, int kind) {
        TimedSocket socket = new TimedSocket(server.host().address(), kind, 0, configuration.timeoutMillis);
        if (socket.connect(server.host().address(), server.host().scope(), server.port()) < 0) {
            socket.close();
            return null;
        }
        return socket;
    }
}
