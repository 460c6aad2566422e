package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import rimage.rt.annotate.OpenWorldOnly;
import rimage.rt.lang.Frames;
import rimage.rt.open.Definition;
import rimage.rt.open.Initialization;
import rimage.rt.open.Namespace;
import rimage.rt.reflect.Classes;
import rimage.rt.reflect.RunTimeMirror;

/** What class loaders have in an open image beyond {@link Loaders}: they define classes, and have name spaces. */
public final class DefiningLoaders {
    /** The module of a class that is defined for the boot loader outside its named modules. */
    private static Module bootUnnamed;

    private DefiningLoaders() {}

    static void prepare(Object loader, boolean isParallel) {
        Target_ClassLoader self = (Target_ClassLoader) loader;
        self.parallelLockMap = isParallel ? new ConcurrentHashMap<>() : null;
        self.package2certs = new ConcurrentHashMap<>();
        self.defaultDomain =
                new ProtectionDomain(new CodeSource(null, (Certificate[]) null), null, (ClassLoader) loader, null);
    }

    public static synchronized Module unnamedModule(ClassLoader loader) {
        if (loader == null && bootUnnamed == null) {
            bootUnnamed = (Module) (Object) new Loaders.Target_Module(null);
        }
        return loader == null ? bootUnnamed : loader.getUnnamedModule();
    }

    /** Finds a resource of a module whose loader the program has made. */
    public static URL resource(Module module, String path, Class<?> caller) {
        if (!module.isNamed()) {
            return module.getClassLoader().getResource(path);
        }
        try {
            return caller != null && !Modules.shows(module, path, caller.getModule()) ? null
                    : ((Target_ClassLoader) (Object) module.getClassLoader()).findResource(module.getName(), path);
        } catch (IOException unreadable) {
            return null;
        }
    }

    public static InputStream openResource(Module module, String path, Class<?> caller) {
        if (!module.isNamed()) {
            return module.getClassLoader().getResourceAsStream(path);
        }
        try {
            URL found = resource(module, path, caller);
            return found == null ? null : found.openStream();
        } catch (IOException unreadable) {
            return null;
        }
    }

    private static byte[] slice(byte[] bytes, int offset, int length) {
        if (offset < 0 || length < 0 || length > bytes.length - offset) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    @OpenWorldOnly
    @TargetClass(ClassLoader.class)
    static final class Target_ClassLoader {
        @Alias
        private Target_ClassLoader parent;

        @Alias
        ConcurrentHashMap<String, Object> parallelLockMap;

        @Alias
        ConcurrentHashMap<String, Certificate[]> package2certs;

        @Alias
        ProtectionDomain defaultDomain;

        @Alias
        native Object getClassLoadingLock(String name);

        @Alias
        native Class<?> findClass(String name) throws ClassNotFoundException;

        @Alias
        native URL findResource(String module, String name) throws IOException;

        @Alias
        native void setSigners(Class<?> type, Object[] signers);

        @Substitute
        static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String name, byte[] bytes, int offset,
                int length, ProtectionDomain domain, boolean initialize, int flags, Object data) {
            Class<?> type = Definition.define(loader, lookup, name, slice(bytes, offset, length), domain, flags);
            RunTimeMirror.view(type).classData = data;
            if (initialize) {
                Initialization.ensure(type);
            }
            return type;
        }

        @Substitute
        static Class<?> defineClass1(ClassLoader loader, String name, byte[] bytes, int offset, int length,
                ProtectionDomain domain, String source) {
            return Definition.define(loader, null, name, slice(bytes, offset, length), domain, 0);
        }

        @Substitute
        static Class<?> defineClass2(ClassLoader loader, String name, ByteBuffer buffer, int offset, int length,
                ProtectionDomain domain, String source) {
            byte[] bytes = new byte[length];
            buffer.get(offset, bytes);
            return Definition.define(loader, null, name, bytes, domain, 0);
        }

        @Substitute
        private void postDefineClass(Class<?> type, ProtectionDomain domain) {
            Packages.of(type);
            if (domain.getCodeSource() != null && domain.getCodeSource().getCertificates() != null) {
                setSigners(type, domain.getCodeSource().getCertificates());
            }
        }

        /** The original also times the search. */
        @Substitute
        Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (getClassLoadingLock(name)) {
                Class<?> found = findLoadedClass0(name);
                try {
                    found = found != null ? found
                            : parent != null ? parent.loadClass(name, false) : Classes.findThrough(null, name);
                } catch (ClassNotFoundException absent) {
                    // The parent has no such class, so ask this loader.
                }
                return found != null ? found : findClass(name);
            }
        }

        @Substitute
        private Class<?> findLoadedClass0(String name) {
            ClassLoader self = (ClassLoader) (Object) this;
            Class<?> found = name == null ? null : Namespace.of(self).loaded(name);
            if (name == null || !Loaders.isBuiltIn(self)) {
                return found;
            }
            found = found != null ? found : Classes.inImage(name);
            return found != null && found.getClassLoader() == self ? found : null;
        }
    }

    @OpenWorldOnly
    @TargetClass(className = "jdk.internal.misc.VM")
    static final class Target_VM {
        @Substitute
        static ClassLoader latestUserDefinedLoader() {
            ClassLoader latest = Frames.latestApplicationLoader();
            return latest != null ? latest : ClassLoader.getSystemClassLoader();
        }
    }

    /** Loaders count their work in such buffers, which no tool reads here. */
    @OpenWorldOnly
    @TargetClass(className = "jdk.internal.perf.Perf")
    static final class Target_Perf {
        @Substitute
        ByteBuffer createLong(String name, int variability, int units, long value) {
            return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(0, value);
        }
    }
}
