package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.HashSet;
import java.util.Set;
import jdk.internal.module.ServicesCatalog;
import rimage.rt.annotate.OpenWorldOnly;
import rimage.rt.open.Archive;
import rimage.rt.open.Namespace;

/**
 * The modules that an open image defines at run time, and what they need of the boot layer. Such a module has a
 * descriptor and the JDK's own sets of rights, where one of the boot layer has tables.
 */
public final class Layers {
    private static final Set<Module> CATALOGUED = new HashSet<>();
    private static ServicesCatalog bootServices;

    private Layers() {}

    /** Returns null if the boot layer has no such module. */
    public static Module bootModule(String name) {
        return BootLayer.Members.BY_NAME.get(name);
    }

    /** Returns the boot layer's module that has the package, or null. */
    public static Module ownerInBootLayer(String packageName) {
        for (Module module : BootLayer.Members.BY_NAME.values()) {
            if (((Modules.Target_Module) (Object) module).access(packageName) != null) {
                return module;
            }
        }
        return null;
    }

    /** Tells the JDK's search for providers about the boot layer's modules that provide the service. */
    static synchronized void catalogue(Class<?> service) {
        for (Module module : BootLayer.Members.BY_NAME.values()) {
            String declaration = ((Modules.Target_Module) (Object) module).declarationTable;
            if (declaration.contains("provides " + service.getName() + " ")
                    && (Modules.isOwn(module) || Archive.hasModule(module.getName())) && CATALOGUED.add(module)) {
                ClassLoader loader = module.getClassLoader();
                (loader == null ? bootServices() : ServicesCatalog.getServicesCatalog(loader)).register(module);
            }
        }
    }

    private static synchronized ServicesCatalog bootServices() {
        return bootServices != null ? bootServices : (bootServices = ServicesCatalog.create());
    }

    @OpenWorldOnly
    @TargetClass(className = "jdk.internal.loader.BootLoader")
    static final class Target_BootLoader {
        @Substitute
        static ServicesCatalog getServicesCatalog() {
            return bootServices();
        }

        @Substitute
        static Module getUnnamedModule() {
            return DefiningLoaders.unnamedModule(null);
        }
    }

    /** The interpreter asks a module for its rights, so only its packages are recorded. */
    @OpenWorldOnly
    @TargetClass(Module.class)
    static final class Target_Module {
        @Substitute
        private static void defineModule0(Module module, boolean isOpen, String version, String location,
                Object[] packages) {
            Namespace.of(module.getClassLoader()).addModule(module, packages);
        }

        @Substitute
        private static void addReads0(Module from, Module to) {}

        @Substitute
        private static void addExports0(Module from, String packageName, Module to) {}

        @Substitute
        private static void addExportsToAll0(Module from, String packageName) {}

        @Substitute
        private static void addExportsToAllUnnamed0(Module from, String packageName) {}
    }
}
