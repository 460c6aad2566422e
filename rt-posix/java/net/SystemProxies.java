package rimage.rt.posix.net;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.Proxy;
import java.util.Locale;
import rimage.rt.Unsupported;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.process.Environment;

/**
 * HotSpot answers {@code java.net.useSystemProxies} through GNOME's or Apple's libraries, which an image does not load.
 * So it connects directly where no proxy can be set, and fails where one may be.
 */
final class SystemProxies {
    private SystemProxies() {}

    private static boolean mayHaveProxy(String protocol) {
        return PosixPlatform.current().hasDesktopSettings()
                || !variable(protocol.concat("_proxy")).isEmpty() || !variable("all_proxy").isEmpty();
    }

    private static boolean isExempt(String host) {
        for (String entry : SystemFile.split(variable("no_proxy").toLowerCase(Locale.ROOT), ", ")) {
            String domain = entry.substring(entry.startsWith("*.") ? 2 : entry.startsWith(".") ? 1 : 0);
            if (entry.equals("*") || host.equals(domain) || host.endsWith(".".concat(domain))) {
                return true;
            }
        }
        return host.equals("localhost") || host.startsWith("127.") || host.equals("[::1]");
    }

    /** Reads a variable by its name in lower case, or else in upper case. */
    private static String variable(String name) {
        String value = Environment.variable(name.toLowerCase(Locale.ROOT));
        return value.isEmpty() ? Environment.variable(name.toUpperCase(Locale.ROOT)) : value;
    }

    @TargetClass(className = "sun.net.spi.DefaultProxySelector")
    static final class Target_DefaultProxySelector {
        @Substitute
        private static boolean init() {
            return true;
        }

        /** It is asked only if no property names a proxy for the protocol. */
        @Substitute
        private Proxy[] getSystemProxies(String protocol, String host) {
            if (mayHaveProxy(protocol) && !isExempt(host)) {
                throw Unsupported.unlessRunWith("java.net.useSystemProxies",
                        "a property such as -Dhttps.proxyHost, or with the variable no_proxy=* to connect directly");
            }
            return null;
        }
    }
}
