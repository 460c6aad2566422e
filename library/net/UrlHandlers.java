package rimage.rt.net;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import rimage.rt.Unsupported;
import rimage.rt.resources.Resource;

/** The protocols that URLs can have. */
final class UrlHandlers {
    private UrlHandlers() {}

    @TargetClass(value = URL.class, innerClass = "DefaultFactory")
    static final class Target_DefaultFactory {
        /** The original finds most handlers by name. A handler costs little until a URL is opened. */
        @Substitute
        URLStreamHandler createURLStreamHandler(String protocol) {
            return (URLStreamHandler) switch (protocol) {
                case "resource", "jrt" -> new Resource.Handler();
                case "file" -> new Target_FileHandler();
                case "jar" -> new Target_JarHandler();
                case "http" -> new Target_HttpHandler();
                case "https" -> new Target_HttpsHandler();
                case "ftp", "mailto", "jmod" -> new ClosedHandler(protocol.equals("ftp") ? 21 : -1);
                default -> (Object) null;
            };
        }
    }

    /** For a protocol of the JDK's whose URLs can be made but not opened. */
    private static final class ClosedHandler extends URLStreamHandler {
        private final int port;

        ClosedHandler(int port) {
            this.port = port;
        }

        @Override
        protected int getDefaultPort() {
            return port;
        }

        @Override
        protected URLConnection openConnection(URL url) {
            throw Unsupported.feature("Opening a URL of the protocol " + url.getProtocol());
        }
    }

    @TargetClass(className = "sun.net.www.protocol.file.Handler")
    static final class Target_FileHandler {
        @Alias
        Target_FileHandler() {}
    }

    @TargetClass(className = "sun.net.www.protocol.jar.Handler")
    static final class Target_JarHandler {
        @Alias
        Target_JarHandler() {}
    }

    @TargetClass(className = "sun.net.www.protocol.http.Handler")
    static final class Target_HttpHandler {
        @Alias
        Target_HttpHandler() {}
    }

    @TargetClass(className = "sun.net.www.protocol.https.Handler")
    static final class Target_HttpsHandler {
        @Alias
        Target_HttpsHandler() {}
    }
}
