package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import java.util.ServiceLoader;
import rimage.rt.Builder;
import rimage.rt.Unsupported;

/** Class loaders and modules. An image loads nothing, so they are only names that a class can be asked for. */
final class Loading {
    private Loading() {}

    static Target_ClassLoader newLoader(String className, String name, Target_ClassLoader parent) {
        Target_ClassLoader loader = (Target_ClassLoader) Builder.allocate(Builder.findClass(className));
        loader.name = name;
        loader.nameAndId = "'".concat(name).concat("'");
        loader.parent = parent;
        loader.unnamedModule = new Target_Module(loader);
        return loader;
    }

    @TargetClass(className = "jdk.internal.loader.ClassLoaders")
    static final class Target_ClassLoaders {
        @Alias
        static Target_PlatformClassLoader PLATFORM_LOADER;

        @Alias
        static Target_AppClassLoader APP_LOADER;

        /** The constructors would read the class path. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            Target_ClassLoader platform =
                    newLoader("jdk.internal.loader.ClassLoaders$PlatformClassLoader", "platform", null);
            Object application = newLoader("jdk.internal.loader.ClassLoaders$AppClassLoader", "app", platform);
            PLATFORM_LOADER = (Target_PlatformClassLoader) (Object) platform;
            APP_LOADER = (Target_AppClassLoader) application;
        }

        @Substitute
        static Target_BuiltinClassLoader bootLoader() {
            throw Unsupported.feature("Searching the boot class loader");
        }
    }

    @TargetClass(className = "jdk.internal.loader.ClassLoaders$PlatformClassLoader")
    static final class Target_PlatformClassLoader {}

    @TargetClass(className = "jdk.internal.loader.ClassLoaders$AppClassLoader")
    static final class Target_AppClassLoader {}

    @TargetClass(className = "jdk.internal.loader.BuiltinClassLoader")
    static final class Target_BuiltinClassLoader {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}
    }

    @TargetClass(className = "jdk.internal.loader.BootLoader")
    static final class Target_BootLoader {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        /** The runtime has the natives of the JDK's libraries built in. */
        @Substitute
        static void loadLibrary(String name) {}
    }

    @TargetClass(ClassLoader.class)
    static final class Target_ClassLoader {
        @Alias
        Target_ClassLoader parent;

        @Alias
        String name;

        @Alias
        String nameAndId;

        @Alias
        Target_Module unnamedModule;

        @Substitute
        private Target_ClassLoader(Void unused, String name, ClassLoader parent) {
            throw Unsupported.feature("Making a class loader");
        }

        @Alias
        static native ClassLoader getBuiltinAppClassLoader();

        @Substitute
        private static void registerNatives() {}

        @Substitute
        static boolean registerAsParallelCapable() {
            return true;
        }

        @Substitute
        static ClassLoader getSystemClassLoader() {
            return getBuiltinAppClassLoader();
        }

        @Substitute
        Class<?> loadClass(String className) {
            throw Unsupported.feature("ClassLoader.loadClass(\"" + className + "\")");
        }

        @Substitute
        URL getResource(String resource) {
            throw Unsupported.feature("Loading the resource " + resource);
        }

        @Substitute
        Enumeration<URL> getResources(String resource) {
            throw Unsupported.feature("Loading the resource " + resource);
        }
    }

    @TargetClass(Module.class)
    static final class Target_Module {
        @Alias
        Target_Module(Target_ClassLoader loader) {}

        @Substitute
        InputStream getResourceAsStream(String resource) {
            throw Unsupported.feature("Loading the resource " + resource);
        }
    }

    @TargetClass(ServiceLoader.class)
    static final class Target_ServiceLoader {
        @Substitute
        private static void checkCaller(Class<?> caller, Class<?> service) {
            throw Unsupported.feature("Loading providers of " + service.getName() + " with ServiceLoader");
        }

        @Substitute
        static ServiceLoader<?> load(Class<?> service) {
            checkCaller(null, service);
            return null;
        }

        @Substitute
        static ServiceLoader<?> load(Class<?> service, ClassLoader loader) {
            return load(service);
        }

        @Substitute
        static ServiceLoader<?> loadInstalled(Class<?> service) {
            return load(service);
        }
    }
}
