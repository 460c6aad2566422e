package rimage.rt.net;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.ContentHandler;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;

/** Any code that opens a URL could open one that needs TLS, though most of it reads a resource or a file. */
final class UrlConnections {
    private UrlConnections() {}

    private static Error lacking(URL url) {
        return Unsupported.without("Opening " + url, "-H:EnableURLProtocols=" + url.getProtocol());
    }

    @TargetClass(className = "sun.net.www.protocol.http.Handler")
    static final class Target_HttpHandler {
        @Original("openConnection")
        private native URLConnection connect(URL url, Proxy proxy);

        @Substitute
        URLConnection openConnection(URL url, Proxy proxy) {
            if (!Parts.hasUrlProtocols()) {
                throw lacking(url);
            }
            return connect(url, proxy);
        }
    }

    @TargetClass(className = "sun.net.www.protocol.https.Handler")
    static final class Target_HttpsHandler {
        @Original("openConnection")
        private native URLConnection connectSecurely(URL url, Proxy proxy);

        @Substitute
        URLConnection openConnection(URL url, Proxy proxy) {
            if (!Parts.hasUrlProtocols()) {
                throw lacking(url);
            }
            return connectSecurely(url, proxy);
        }
    }

    @TargetClass(className = "sun.net.www.protocol.jar.Handler")
    static final class Target_JarHandler {
        @Original("openConnection")
        private native URLConnection connect(URL url);

        @Substitute
        URLConnection openConnection(URL url) {
            if (!Parts.hasUrlProtocols()) {
                throw lacking(url);
            }
            return connect(url);
        }
    }

    @TargetClass(className = "sun.net.www.protocol.http.HttpCallerInfo")
    static final class Target_HttpCallerInfo {}

    @TargetClass(className = "sun.net.www.protocol.http.Negotiator")
    static final class Target_Negotiator {
        @Original("getNegotiator")
        private static native Target_Negotiator negotiate(Target_HttpCallerInfo caller);

        /** Without Kerberos the connection tries the server's next scheme, as on a JVM that has no ticket. */
        @Substitute
        static Target_Negotiator getNegotiator(Target_HttpCallerInfo caller) {
            return Parts.kerberos ? negotiate(caller) : null;
        }
    }

    /** Every {@code getContent} would bring in the sound system and the image decoders. */
    @Optional
    @TargetClass(className = "sun.awt.www.content.MultimediaContentHandlers")
    static final class Target_MultimediaContentHandlers {
        @Substitute
        ContentHandler createContentHandler(String type) {
            if (type.startsWith("audio/") || type.startsWith("image/")) {
                throw Unsupported.feature("Decoding content of the type " + type);
            }
            return null;
        }
    }
}
