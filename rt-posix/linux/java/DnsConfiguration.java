package rimage.rt.linux;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rimage.rt.Words;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.net.Resolver;
import rimage.rt.posix.process.Environment;

/** What {@code resolv.conf} and the environment say, with glibc's defaults and limits. */
final class DnsConfiguration {
    private static final int PORT = 53;
    private static final int MAX_SERVERS = 3;

    record Server(Resolver.Host host, int port) {}

    final List<Server> servers = new ArrayList<>();
    /** The time that one server has to answer. */
    int timeoutMillis = 5000;
    /** How often all servers are tried. */
    int attempts = 2;
    boolean usesTcp;

    /** The search list, or null until the configuration has named one. */
    private List<String> domains;
    /** A name with this many dots is first tried as it is. */
    private int dots = 1;

    DnsConfiguration() {
        for (List<String> row : SystemFile.table(System.getProperty("rimage.net.resolvConf", "/etc/resolv.conf"))) {
            String keyword = row.removeFirst();
            for (int i = row.size() - 1; i >= 0; i--) {
                if (row.get(i).startsWith(";")) {
                    row = row.subList(0, i);
                }
            }
            if (keyword.equals("nameserver") && !row.isEmpty()) {
                addServer(row.getFirst());
            } else if (keyword.equals("search") || keyword.equals("domain")) {
                domains = row;
            } else if (keyword.equals("options")) {
                setOptions(row);
            }
        }
        setOptions(SystemFile.words(Environment.variable("RES_OPTIONS")));
        String local = Environment.variable("LOCALDOMAIN");
        if (!local.isEmpty() || domains == null) {
            domains = SystemFile.words(local.isEmpty() ? Objects.toString(Resolver.ownDomain(), "") : local);
        }
        if (servers.isEmpty()) {
            addServer("127.0.0.1");
        }
    }

    /** Beyond glibc, {@code [address]:port} names another port, as on OpenBSD. */
    private void addServer(String text) {
        int bracket = text.startsWith("[") ? text.indexOf("]:") : -1;
        Resolver.Host host = Resolver.Host.parse(bracket < 0 ? text : text.substring(1, bracket));
        long port = bracket < 0 ? PORT : Words.number(text.substring(bracket + 2));
        if (host != null && port > 0 && port <= Character.MAX_VALUE && servers.size() < MAX_SERVERS) {
            servers.add(new Server(host, (int) port));
        }
    }

    private void setOptions(List<String> options) {
        for (String option : options) {
            long value = Words.number(option.substring(option.indexOf(':') + 1));
            if (option.equals("use-vc")) {
                usesTcp = true;
            } else if (value >= 0 && option.startsWith("ndots:")) {
                dots = Math.clamp(value, 0, 15);
            } else if (value >= 0 && option.startsWith("timeout:")) {
                timeoutMillis = Math.clamp(value, 1, 30) * 1000;
            } else if (value >= 0 && option.startsWith("attempts:")) {
                attempts = Math.clamp(value, 1, 5);
            }
        }
    }

    /** The full names that a name may stand for, in order. */
    List<String> candidates(String name) {
        List<String> candidates = new ArrayList<>();
        if (name.endsWith(".")) {
            candidates.add(name.substring(0, name.length() - 1));
            return candidates;
        }
        for (String domain : domains) {
            String suffix = domain.endsWith(".") ? domain.substring(0, domain.length() - 1) : domain;
            if (!suffix.isEmpty()) {
                candidates.add(name + "." + suffix);
            }
        }
        candidates.add(name.length() - name.replace(".", "").length() >= dots ? 0 : candidates.size(), name);
        return candidates;
    }
}
