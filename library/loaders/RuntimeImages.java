package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.Map;
import jdk.internal.jimage.ImageReader;
import rimage.rt.BuildOptions;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;

/**
 * Supports the {@code jrt} file system. An image holds no class files, so it shows those of the {@link InstalledJdk}.
 */
final class RuntimeImages {
    private static final String HOME = "java.home";

    private RuntimeImages() {}

    private interface Given {
        boolean HAS_HOME = BuildOptions.hasJavaHome();
    }

    @TargetClass(className = "jdk.internal.jrtfs.JrtFileSystemProvider")
    static final class Target_JrtFileSystemProvider {
        /**
         * The original loads the other JDK's own provider. This JDK's reader serves instead, as the format has never
         * changed.
         */
        @Substitute
        private FileSystem newFileSystem(String home, URI uri, Map<String, ?> environment) throws IOException {
            return (FileSystem) (Object) new Target_JrtFileSystem(this, environment);
        }
    }

    @TargetClass(className = "jdk.internal.jrtfs.JrtFileSystem")
    static final class Target_JrtFileSystem {
        @Alias
        private Target_JrtFileSystemProvider provider;
        @Alias
        private Target_JrtPath rootPath;
        @Alias
        private boolean isOpen;
        @Alias
        private boolean isClosable;
        @Alias
        private Target_SystemImage image;

        /** The original can open only the JDK that it was loaded from. */
        @Substitute
        Target_JrtFileSystem(Target_JrtFileSystemProvider provider, Map<String, ?> environment) throws IOException {
            String home = environment != null && environment.containsKey(HOME)
                    ? (String) environment.get(HOME) : InstalledJdk.home();
            ImageReader reader = ImageReader.open(Path.of(home, "lib", "modules"));
            reader.getRootDirectory();
            this.provider = provider;
            rootPath = new Target_JrtPath(this, "/");
            image = (Target_SystemImage) (Object) new Target_ImageOverReader(reader);
            isOpen = true;
            isClosable = environment != null;
        }
    }

    @TargetClass(className = "jdk.internal.jrtfs.JrtPath")
    static final class Target_JrtPath {
        @Alias
        Target_JrtPath(Target_JrtFileSystem fileSystem, String path) {}
    }

    @TargetClass(className = "jdk.internal.jrtfs.SystemImage")
    static final class Target_SystemImage {
        /** The original looks for the running JDK's files. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}
    }

    @TargetClass(className = "jdk.internal.jrtfs.SystemImage$1")
    static final class Target_ImageOverReader {
        @Alias
        Target_ImageOverReader(ImageReader reader) {}
    }

    /** A JVM shares its own mapping of the modules file. An image has none, so the reader maps the file itself. */
    @TargetClass(className = "jdk.internal.jimage.NativeImageBuffer")
    static final class Target_NativeImageBuffer {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static ByteBuffer getNativeMap(String path) {
            return null;
        }
    }

    /**
     * Checks {@code java.home} first. Without it, javac would report a {@code NullPointerException} as a bug of its
     * own.
     */
    @Optional
    @TargetClass(className = "com.sun.tools.javac.file.Locations")
    static final class Target_Locations {
        @Original("<clinit>")
        private static native void findHome();

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            InstalledJdk.home();
            findHome();
        }
    }

    /**
     * Includes javac only if the build was given {@code java.home}. Libraries look for a compiler in case they need
     * one, and it would add 10 MB that is of no use without a JDK.
     */
    @Optional
    @TargetClass(className = "javax.tools.ToolProvider")
    static final class Target_ToolProvider {
        @Original("getSystemJavaCompiler")
        private static native Target_JavaCompiler findCompiler();

        @Substitute
        static Target_JavaCompiler getSystemJavaCompiler() {
            if (!Given.HAS_HOME && !Parts.systemCompiler) {
                throw Unsupported.without("The system's Java compiler", "-Djava.home=JDK");
            }
            return findCompiler();
        }
    }

    @Optional
    @TargetClass(className = "javax.tools.JavaCompiler")
    interface Target_JavaCompiler {}

    /** The original rewrites the class file and defines it, and would bring in the whole class-file API. */
    @TargetClass(Module.class)
    static final class Target_Module {
        @Substitute
        private Class<?> loadModuleInfoClass(InputStream in) {
            throw Unsupported.feature("Reading a module's annotations");
        }
    }
}
