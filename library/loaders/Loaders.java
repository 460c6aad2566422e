package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.File;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.Enumeration;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.internal.reflect.Reflection;
import org.graalvm.nativeimage.ProcessProperties;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Stable;
import rimage.rt.lang.Assertions;
import rimage.rt.open.OpenWorld;
import rimage.rt.reflect.Classes;
import rimage.rt.resources.Resource;
import sun.net.www.ParseUtil;

/**
 * Substitutions for class loaders. The JDK's three built-in loaders find the classes that the image holds. A loader
 * that the program makes can delegate and find resources, and defines classes only with {@link DefiningLoaders}.
 */
public final class Loaders {
    private Loaders() {}

    /** Makes a built-in loader without running its constructor, which would read the class path. */
    public static Target_ClassLoader builtIn(String className, String name, Target_ClassLoader parent) {
        Target_ClassLoader loader = (Target_ClassLoader) Builder.allocate(Builder.findClass(className));
        loader.name = name;
        loader.nameAndId = "'".concat(name).concat("'");
        loader.parent = parent;
        loader.unnamedModule = new Target_Module(loader);
        loader.assertionLock = loader;
        loader.packages = new ConcurrentHashMap<>();
        if (OpenWorld.IS_OPEN) {
            DefiningLoaders.prepare(loader, true);
        }
        return loader;
    }

    /** Whether the loader is one of the JDK's three, rather than one that the program has made. */
    @ForceInline
    public static boolean isBuiltIn(ClassLoader loader) {
        return loader == null || (Object) loader instanceof Target_BuiltinClassLoader;
    }

    static boolean isParallel(Class<?> loader) {
        return Modules.isOfJdk(loader.getModule()) || ParallelLoaders.ALL.containsKey(loader);
    }

    private static final class ParallelLoaders {
        static final ConcurrentHashMap<Class<?>, Object> ALL = new ConcurrentHashMap<>();
    }

    private static final class BootValues {
        static final ConcurrentHashMap<?, ?> ALL = new ConcurrentHashMap<>();
    }

    /** The protection domains. The code source of the application's classes is the executable. */
    public static final class Domains {
        public static final ProtectionDomain SYSTEM = new ProtectionDomain(null, null);
        public static final ProtectionDomain APPLICATION =
                new ProtectionDomain(new CodeSource(executable(), (Certificate[]) null), null);

        private Domains() {}

        private static URL executable() {
            try {
                String command = ProcessProperties.getExecutableName();
                return command == null ? null : ParseUtil.fileToEncodedURL(new File(command));
            } catch (MalformedURLException impossible) {
                throw new InternalError(impossible);
            }
        }
    }

    @TargetClass(Module.class)
    static final class Target_Module {
        @Alias
        private String name;

        /** A class that carries the module's annotations, or null if there are none. */
        @Inject
        @Stable
        private Class<?> infoClass;

        @Alias
        Target_Module(Target_ClassLoader loader) {}

        /** The original defines a class from {@code module-info.class}. */
        @Substitute
        private Class<?> loadModuleInfoClass() {
            return infoClass;
        }

        @Substitute
        InputStream getResourceAsStream(String resource) {
            String path = resource.startsWith("/") ? resource.substring(1) : resource;
            Module self = (Module) (Object) this;
            if (OpenWorld.isOn() && !isBuiltIn(self.getClassLoader())) {
                return DefiningLoaders.openResource(self, path, Reflection.getCallerClass());
            }
            boolean isRefused = Resource.mayHide(self, path)
                    && !Resource.shows(self, path, Reflection.getCallerClass());
            return isRefused ? null : Resource.open(name, path);
        }
    }

    @TargetClass(className = "jdk.internal.loader.ClassLoaders")
    static final class Target_ClassLoaders {
        @Alias
        static Target_PlatformClassLoader PLATFORM_LOADER;

        @Alias
        static Target_AppClassLoader APP_LOADER;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            Target_ClassLoader platform =
                    builtIn("jdk.internal.loader.ClassLoaders$PlatformClassLoader", "platform", null);
            Object application = builtIn("jdk.internal.loader.ClassLoaders$AppClassLoader", "app", platform);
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

        /** Returns the {@link Resource} scope that this loader and its parents search. */
        private String scope() {
            return (Object) this instanceof Target_AppClassLoader ? Resource.ANYWHERE : Resource.JDK;
        }

        @Substitute
        Class<?> loadClassOrNull(String name, boolean resolve) {
            return name.startsWith("[") ? null : Classes.findThrough((ClassLoader) (Object) this, name);
        }

        @Substitute
        Class<?> findClass(String module, String name) {
            Class<?> found = loadClassOrNull(name, false);
            return found != null && Objects.equals(found.getModule().getName(), module) ? found : null;
        }

        @Substitute
        Class<?> findClass(String name) throws ClassNotFoundException {
            throw new ClassNotFoundException(name);
        }

        /** This method and the next two override the search through the parents. The third also avoids making a URL. */
        public URL getResource(String name) {
            return Resource.url(Resource.first(scope(), name));
        }

        public Enumeration<URL> getResources(String name) {
            return Resource.urls(scope(), name);
        }

        public InputStream getResourceAsStream(String name) {
            return Resource.open(scope(), name);
        }

        /**
         * This method and the next three override those that would change the assertion status of the image's classes.
         */
        public void setDefaultAssertionStatus(boolean enabled) {
            Assertions.requireDefault(enabled);
        }

        public void setPackageAssertionStatus(String packageName, boolean enabled) {
            Assertions.requireOfPackage(packageName, enabled);
        }

        public void setClassAssertionStatus(String className, boolean enabled) {
            Assertions.requireOfClass(className, enabled);
        }

        public void clearAssertionStatus() {
            Assertions.requireNone();
        }

        @Substitute
        URL findResource(String name) {
            return getResource(name);
        }

        @Substitute
        Enumeration<URL> findResources(String name) {
            return getResources(name);
        }

        @Substitute
        URL findResource(String module, String name) {
            return Resource.url(Resource.first(module, name));
        }

        @Substitute
        InputStream findResourceAsStream(String module, String name) {
            return Resource.open(module, name);
        }
    }

    @TargetClass(className = "jdk.internal.loader.BootLoader")
    static final class Target_BootLoader {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        /** Does nothing, since the runtime has the native methods of the JDK's libraries built in. */
        @Substitute
        static void loadLibrary(String name) {}

        @Substitute
        static boolean hasClassPath() {
            return false;
        }

        @Substitute
        static ConcurrentHashMap<?, ?> getClassLoaderValueMap() {
            return BootValues.ALL;
        }

        @Substitute
        static Package getDefinedPackage(String name) {
            return Packages.defined(null, name);
        }

        @Substitute
        static Stream<Package> packages() {
            return Packages.all(null);
        }

        @Substitute
        static Class<?> loadClassOrNull(String name) {
            return Classes.findThrough(null, name);
        }

        @Substitute
        static Class<?> loadClass(Module module, String name) {
            Class<?> found = loadClassOrNull(name);
            return found != null && found.getModule() == module ? found : null;
        }

        @Substitute
        static URL findResource(String module, String name) {
            return Resource.url(Resource.first(module, name));
        }

        @Substitute
        static InputStream findResourceAsStream(String module, String name) {
            return Resource.open(module, name);
        }

        @Substitute
        static URL findResource(String name) {
            return findResource(Resource.JDK, name);
        }

        @Substitute
        static Enumeration<URL> findResources(String name) {
            return Resource.urls(Resource.JDK, name);
        }
    }

    @TargetClass(ClassLoader.class)
    public static final class Target_ClassLoader {
        @Alias
        Target_ClassLoader parent;

        @Alias
        String name;

        @Alias
        public String nameAndId;

        @Alias
        Target_Module unnamedModule;

        @Alias
        Object assertionLock;

        @Alias
        ConcurrentHashMap<String, Object> packages;

        /** The dynamic module of the proxy classes that this loader has adopted. */
        @Inject
        public Module proxyModule;

        @Alias
        static native ClassLoader getBuiltinAppClassLoader();

        @Alias
        static native String nameAndId(Target_ClassLoader loader);

        @Alias
        native Class<?> findClass(String className) throws ClassNotFoundException;

        /** Leaves out the tables of defined classes and of native libraries. */
        @Substitute
        private Target_ClassLoader(Void unused, String name, Target_ClassLoader parent) {
            this.name = name;
            this.parent = parent;
            unnamedModule = new Target_Module(this);
            assertionLock = this;
            packages = new ConcurrentHashMap<>();
            nameAndId = nameAndId(this);
            if (OpenWorld.IS_OPEN) {
                DefiningLoaders.prepare(this, isParallel(getClass()));
            }
        }

        @Substitute
        private static void registerNatives() {}

        /** The JDK's own loaders always count as parallel capable, so their initializers need not register anything. */
        @Substitute
        private static boolean registerAsParallelCapable(Class<?> caller) {
            if (caller == null || !ClassLoader.class.isAssignableFrom(caller)) {
                throw new IllegalCallerException(caller + " not a subclass of ClassLoader");
            }
            if (!Modules.isOfJdk(caller.getModule()) && isParallel(caller.getSuperclass())) {
                Builder.requireBoot("registers a class loader");
                ParallelLoaders.ALL.put(caller, caller);
            }
            return isParallel(caller);
        }

        @Substitute
        boolean isRegisteredAsParallelCapable() {
            return isParallel(getClass());
        }

        @Substitute
        static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String className, byte[] bytes, int offset,
                int length, ProtectionDomain domain, boolean initialize, int flags, Object data) {
            throw ClassDefinition.refusal(className);
        }

        @Substitute
        static ClassLoader getSystemClassLoader() {
            return getBuiltinAppClassLoader();
        }

        /** Only delegates. No loader defines classes, so the original's cache, locks and counters are not needed. */
        @Substitute
        Class<?> loadClass(String className, boolean resolve) throws ClassNotFoundException {
            try {
                Class<?> found = parent != null
                        ? parent.loadClass(className, false) : Classes.findThrough(null, className);
                if (found != null) {
                    return found;
                }
            } catch (ClassNotFoundException absent) {
                // The parent has no such class, so ask this loader.
            }
            return findClass(className);
        }

        @Substitute
        private Class<?> findLoadedClass0(String className) {
            Class<?> found = className == null ? null : Classes.inImage(className);
            return found != null && (Object) found.getClassLoader() == this ? found : null;
        }

        @Substitute
        Package getDefinedPackage(String packageName) {
            return Packages.defined(this, Objects.requireNonNull(packageName, "name cannot be null"));
        }

        @Substitute
        Stream<Package> packages() {
            return Packages.all(this);
        }

        @Substitute
        private static Class<?> findBootstrapClass(String className) {
            return Classes.findThrough(null, className);
        }

        @Substitute
        @ClosedWorldOnly
        Class<?> defineClass(String className, byte[] bytes, int offset, int length, ProtectionDomain domain) {
            throw ClassDefinition.refusal(className);
        }

        @Substitute
        @ClosedWorldOnly
        Class<?> defineClass(String className, ByteBuffer bytes, ProtectionDomain domain) {
            throw ClassDefinition.refusal(className);
        }
    }

    @TargetClass(className = "jdk.internal.misc.VM")
    static final class Target_VM {
        @Substitute
        static ClassLoader latestUserDefinedLoader() {
            return ClassLoader.getSystemClassLoader();
        }
    }
}
