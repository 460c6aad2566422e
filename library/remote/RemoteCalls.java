package rimage.rt.remote;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.IOException;
import java.rmi.Remote;
import java.rmi.server.RemoteRef;
import java.util.Base64;
import javax.management.remote.rmi.RMIConnection;
import javax.management.remote.rmi.RMIConnectionImpl_Stub;
import javax.management.remote.rmi.RMIServer;
import javax.management.remote.rmi.RMIServerImpl_Stub;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;
import rimage.rt.management.Collectors;

/** Substitutions for RMI, and for JMX on top of it. */
final class RemoteCalls {
    private RemoteCalls() {}

    /** It is inlined, so that the code after it stays out of an image without RMI. */
    @ForceInline
    private static void require() {
        if (!Parts.remoteCalls) {
            throw Unsupported.without("RMI", "-H:+AddRemoteCalls");
        }
        Included.trigger();
    }

    /** The rules and the metadata for RMI wait for this class. */
    private static final class Included {
        @DontInline
        static void trigger() {}
    }

    /** Exporting an object and finding a registry both make a stub. */
    @Optional
    @TargetClass(className = "sun.rmi.server.Util")
    static final class Target_Util {
        @Original("createProxy")
        private static native Remote createStub(Class<?> type, RemoteRef reference, boolean isGenerated);

        @Substitute
        static Remote createProxy(Class<?> type, RemoteRef reference, boolean isGenerated) {
            require();
            return createStub(type, reference, isGenerated);
        }
    }

    @Optional
    @TargetClass(className = "sun.rmi.transport.GC")
    static final class Target_GC {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            latencyTarget = Long.MAX_VALUE;
            lock = new Target_LatencyLock();
        }

        @Alias
        private static long latencyTarget;
        @Alias
        private static Object lock;

        @Substitute
        static long maxObjectInspectionAge() {
            return Collectors.millisSinceFullCollection();
        }
    }

    @Optional
    @TargetClass(className = "sun.rmi.transport.GC", innerClass = "LatencyLock")
    static final class Target_LatencyLock {
        @Alias
        Target_LatencyLock() {}
    }

    /**
     * The original defines a class at run time, whose frame hides the application's class loader from RMI. An image
     * finds the same classes through either loader.
     */
    @Optional
    @TargetClass(className = "javax.management.remote.rmi.RMIConnector")
    static final class Target_RMIConnector {
        @Alias
        private static Target_ClassLogger logger;
        @Alias
        private static Class<?> rmiServerImplStubClass;

        @Alias
        private static native void checkStub(Remote stub, Class<?> stubClass);

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            require();
            logger = new Target_ClassLogger("javax.management.remote.rmi", "RMIConnector");
            rmiServerImplStubClass = RMIServerImpl_Stub.class;
        }

        @Substitute
        private static byte[] base64ToByteArray(String text) {
            return Base64.getDecoder().decode(text);
        }

        @Substitute
        private static RMIConnection getConnection(RMIServer server, Object credentials, boolean checks)
                throws IOException {
            RMIConnection connection = server.newClient(credentials);
            if (checks) {
                checkStub(connection, RMIConnectionImpl_Stub.class);
            }
            return connection;
        }
    }

    @Optional
    @TargetClass(className = "com.sun.jmx.remote.util.ClassLogger")
    static final class Target_ClassLogger {
        @Alias
        Target_ClassLogger(String subsystem, String className) {}
    }
}
