package rimage.rt.net;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;
import rimage.rt.Builder;

/** Replaces the parts of the JDK's networking that need a JDK's folder, a native library or reflection. */
final class NetworkSetup {
    private NetworkSetup() {}

    @TargetClass(Inet4Address.class)
    static final class Target_Inet4Address {
        @Substitute
        private static void init() {}
    }

    @TargetClass(className = "sun.net.NetProperties")
    static final class Target_NetProperties {
        /** An image has no JDK beside it, so the build reads the file. */
        @Substitute
        private static Properties loadDefaultProperties(Properties properties) throws IOException {
            properties.load(new ByteArrayInputStream(Builder.jdkFile("conf/net.properties")));
            return properties;
        }
    }

    /** Its one provider is for the Sockets Direct Protocol, which Linux no longer has. */
    @TargetClass(className = "sun.net.NetHooks")
    static final class Target_NetHooks {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static void beforeTcpBind(FileDescriptor socket, InetAddress host, int port) {}

        @Substitute
        static void beforeTcpConnect(FileDescriptor socket, InetAddress host, int port) {}
    }

    @TargetClass(className = "sun.net.sdp.SdpSupport")
    static final class Target_SdpSupport {
        @Delete
        private static native int create0();

        @Delete
        private static native void convert0(int socket);
    }

    @TargetClass(AbstractSelectableChannel.class)
    static final class Target_AbstractSelectableChannel {
        @Alias
        native void forEach(Consumer<?> action);
    }

    /** The JDK reaches that method through reflection. */
    @TargetClass(className = "sun.nio.ch.DatagramChannelImpl$AbstractSelectableChannels")
    static final class Target_AbstractSelectableChannels {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static void forEach(Target_AbstractSelectableChannel channel, Consumer<?> action) {
            channel.forEach(action);
        }
    }

    @TargetClass(className = "sun.net.ext.ExtendedSocketOptions")
    static final class Target_ExtendedSocketOptions {
        @Alias
        static Target_ExtendedSocketOptions instance;

        /** The initializer of the public class registers the instance. The JDK finds that class by name. */
        @Substitute
        static Target_ExtendedSocketOptions getInstance() {
            Objects.requireNonNull(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE);
            return instance;
        }
    }
}
