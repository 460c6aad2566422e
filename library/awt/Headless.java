package rimage.rt.awt;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.GraphicsEnvironment;
import java.awt.HeadlessException;
import java.awt.Toolkit;
import java.awt.peer.ComponentPeer;
import java.util.ResourceBundle;
import rimage.rt.annotate.Optional;

/** Makes AWT headless whatever the properties and the environment say, so that no X11 or Cocoa code is reachable. */
final class Headless {
    private Headless() {}

    @Optional
    @TargetClass(className = "java.awt.GraphicsEnvironment")
    static final class Target_GraphicsEnvironment {
        @Substitute
        private static boolean getHeadlessProperty() {
            return true;
        }

        /** As on a JVM, the exception explains nothing to a program that asked to be headless. */
        @Substitute
        static String getHeadlessMessage() {
            return Boolean.getBoolean("java.awt.headless")
                    ? null : "\nWindows and screens are not supported by rimage: an image is always headless.";
        }
    }

    @Optional
    @TargetClass(className = "sun.awt.PlatformGraphicsInfo")
    static final class Target_PlatformGraphicsInfo {
        @Substitute
        static GraphicsEnvironment createGE() {
            return new ImageEnvironment();
        }

        @Substitute
        static Toolkit createToolkit() {
            return new ImageToolkit();
        }
    }

    /** No component has a peer, so the method is never called. */
    @Optional
    @TargetClass(className = "java.awt.AWTEvent")
    static final class Target_AWTEvent {
        @Substitute
        private void nativeSetSource(ComponentPeer peer) {
            throw new HeadlessException();
        }
    }

    @Optional
    @TargetClass(className = "sun.awt.SunToolkit")
    static final class Target_SunToolkit {
        /** An image never shows one. */
        @Substitute
        static void closeSplashScreen() {}
    }

    /** The settings trace the JDK's C code. */
    @Optional
    @TargetClass(className = "sun.awt.DebugSettings")
    static final class Target_DebugSettings {
        @Substitute
        static void init() {}
    }

    /** The names of keys and cursors, which few programs ask for. */
    static final class Texts {
        static final ResourceBundle BUNDLE =
                ResourceBundle.getBundle("sun.awt.resources.awt", Toolkit.class.getModule());

        private Texts() {}
    }

    @Optional
    @TargetClass(className = "java.awt.Toolkit")
    static final class Target_Toolkit {
        /** Even {@code Color} initializes this class. The original reads a bundle and two files. */
        @Substitute
        private static void initStatic() {}

        @Substitute
        static void loadLibraries() {}

        @Substitute
        static String getProperty(String key, String fallback) {
            return Texts.BUNDLE.containsKey(key) ? Texts.BUNDLE.getString(key) : fallback;
        }
    }
}
