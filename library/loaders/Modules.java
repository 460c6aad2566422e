package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.module.ModuleDescriptor;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.Words;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Stable;
import rimage.rt.open.OpenWorld;

/**
 * Implements the access checks of named modules. The module system never starts. Instead each module holds its part of
 * the resolved graph as strings, which the builder fills from {@code rimage.tables.Modules} only if code reads them. A
 * list of names is written {@code ,a,b,}.
 */
public final class Modules {
    /** The list of the modules from the module path, or null. */
    private static final String OWN = listOf(BuildOptions.ownModules());

    /** Whether any module comes from the module path. If not, the code for such modules is constant-folded away. */
    public static final boolean ANY_OWN = OWN != null;

    private Modules() {}

    private static String listOf(String[] names) {
        return names.length == 0 ? null : ",".concat(String.join(",", names)).concat(",");
    }

    /**
     * Applies the build's {@code --add-exports}, {@code --add-opens}, {@code --add-reads} and
     * {@code --enable-native-access}.
     */
    public static void boot() {
        String[] grants = BuildOptions.grants();
        for (int i = 0; i < grants.length; i += 4) {
            Target_Module module = named(grants[i + 1]);
            String subject = grants[i + 2];
            Target_Module target = named(grants[i + 3]);
            switch (grants[i]) {
                case "Reads" -> module.grant(Grant.Kind.READS, subject, target);
                case "Exports" -> module.grant(Grant.Kind.EXPORTS, subject, target);
                case "Opens" -> module.grant(Grant.Kind.OPENS, subject, target);
                default -> module.enableNativeAccess = true;
            }
        }
    }

    private static Target_Module named(String name) {
        return name.equals("ALL-UNNAMED") ? Target_Module.ALL_UNNAMED_MODULE : of(Builder.module(name));
    }

    private static Target_Module of(Module module) {
        return (Target_Module) (Object) module;
    }

    /** Copies a dynamic module for another loader. */
    public static Module copyFor(ClassLoader loader, Module dynamic) {
        Target_Module original = of(dynamic);
        Target_Module copy = Target_Module.outsideLayer(original.name, original.versionText, original.packageTable,
                original.useTable, original.declarationTable);
        copy.loader = loader;
        return (Module) (Object) copy;
    }

    /** Whether the module comes from the module path. */
    public static boolean isOwn(Module module) {
        return ANY_OWN && of(module).isOwn;
    }

    public static boolean isOwn(String module) {
        return ANY_OWN && lists(OWN, module);
    }

    public static boolean isOfJdk(Module module) {
        return module.isNamed() && !isOwn(module) && !of(module).isDefined();
    }

    /** Returns a module's name as HotSpot's error messages give it, or null for an unnamed module. */
    public static String title(Module module) {
        return isOwn(module) && !of(module).versionText.isEmpty()
                ? module.getName() + "@" + of(module).versionText : module.getName();
    }

    /** Whether a named module lets code in {@code caller} read the resource. */
    public static boolean shows(Module module, String resource, Module caller) {
        if (caller == module || caller == Object.class.getModule() || resource.endsWith(".class")) {
            return true;
        }
        String folder = resource.substring(0, Math.max(resource.lastIndexOf('/'), 0)).replace('/', '.');
        return of(module).access(folder) == null || module.isOpen(folder, caller);
    }

    /** Whether programs may use this package of the runtime, whose classes count as part of {@code java.base}. */
    private static boolean isApi(String packageName) {
        return packageName.equals("rimage.api") || packageName.startsWith("org.graalvm.")
                || packageName.startsWith("com.oracle.svm.");
    }

    static boolean lists(String list, String name) {
        return list != null && name != null && list.contains("," + name + ",");
    }

    /** A right that was added to a module's declaration. Its subject is a package, a service's name, or empty. */
    static final class Grant {
        enum Kind { READS, EXPORTS, OPENS, USES }

        final Kind kind;
        final String subject;
        final Target_Module target;
        final Grant next;

        Grant(Kind kind, String subject, Target_Module target, Grant next) {
            this.kind = kind;
            this.subject = subject;
            this.target = target;
            this.next = next;
        }
    }

    @TargetClass(Module.class)
    static final class Target_Module {
        @Alias
        static Target_Module ALL_UNNAMED_MODULE;

        @Alias
        static Target_Module EVERYONE_MODULE;

        @Alias
        String name;

        @Alias
        private ClassLoader loader;

        @Alias
        boolean enableNativeAccess;

        /** Null for a module of the boot layer, which has the tables below instead. */
        @Alias
        private ModuleDescriptor descriptor;

        @Alias
        private ModuleLayer layer;

        @Alias
        private volatile Set<Module> reads;

        @Inject
        @Stable
        boolean isOwn;

        /** Whether the module is in no layer, like those of proxy classes. Such a module reads every module. */
        @Inject
        @Stable
        private boolean isDynamic;

        /** Empty if the module has no version. */
        @Inject
        @Stable
        String versionText;

        /**
         * {@code ;PACKAGE:EXPORTED:OPEN;...}, where {@code EXPORTED} and {@code OPEN} are {@code *}, a list of modules,
         * or empty. {@code OPEN} is {@code !} if the package is open only because the whole module is.
         */
        @Inject
        @Stable
        String packageTable;

        /** The list of the modules that this module reads. */
        @Inject
        @Stable
        String readTable;

        /** The list of the services that this module uses, or {@code *} in an automatic module. */
        @Inject
        @Stable
        String useTable;

        /** The rest of the descriptor: {@code KEYWORD NAME LIST;...}. */
        @Inject
        @Stable
        String declarationTable;

        @Inject
        private volatile Grant grants;

        @Inject
        private volatile ModuleDescriptor decodedDescriptor;

        @Alias
        private Target_Module(ClassLoader loader) {}

        @Alias
        private native boolean isExplicitlyExportedOrOpened(String packageName, Target_Module other, boolean open);

        /** Whether an open image has defined the module. */
        @ForceInline
        boolean isDefined() {
            return OpenWorld.isOn() && descriptor != null;
        }

        static Target_Module outsideLayer(String name, String version, String packages, String uses,
                String declaration) {
            Target_Module module = new Target_Module(null);
            module.name = name;
            module.isDynamic = true;
            module.versionText = version;
            module.packageTable = packages;
            module.useTable = uses;
            module.declarationTable = declaration;
            return module;
        }

        @Substitute
        ModuleDescriptor getDescriptor() {
            if (name == null || descriptor != null) {
                return descriptor;
            }
            synchronized (Grant.class) {
                if (decodedDescriptor == null) {
                    decodedDescriptor = BootLayer.describe(this);
                }
                return decodedDescriptor;
            }
        }

        @Substitute
        ModuleLayer getLayer() {
            return isDefined() ? layer : name == null || descriptor != null || isDynamic ? null : ModuleLayer.boot();
        }

        @Substitute
        Set<String> getPackages() {
            if (descriptor != null) {
                return descriptor.packages();
            }
            Set<String> names = new HashSet<>();
            if (name != null) {
                for (String entry : Words.of(packageTable, ';')) {
                    names.add(Words.at(entry, ':', 0));
                }
                return Set.copyOf(names);
            }
            for (Package defined : loader == null ? new Package[0] : loader.getDefinedPackages()) {
                names.add(defined.getName());
            }
            return names;
        }

        @Substitute
        boolean canRead(Target_Module other) {
            Objects.requireNonNull(other);
            return name == null || other == this || isDynamic || lists(readTable, other.name)
                    || isDefined() && reads != null && reads.contains((Object) other)
                    || grants(Grant.Kind.READS, "", other);
        }

        @Substitute
        boolean canUse(Class<?> service) {
            Objects.requireNonNull(service);
            return name == null || ANY_OWN && "*".equals(useTable) || lists(useTable, service.getName())
                    || isDefined() && (descriptor.isAutomatic() || descriptor.uses().contains(service.getName()))
                    || grants(Grant.Kind.USES, service.getName(), this);
        }

        @Substitute
        private boolean implIsExportedOrOpen(String packageName, Target_Module other, boolean open) {
            if (name == null || !open && isApi(packageName) && name.equals("java.base")) {
                return true;
            }
            String access = access(packageName);
            return access != null && (other == this || admits(Words.at(access, ':', 1), other)
                    || !open && admits(Words.at(access, ':', 0), other)
                    || isDefined() && (descriptor.isOpen() || descriptor.isAutomatic()
                            || isExplicitlyExportedOrOpened(packageName, other, open))
                    || isReflectivelyExportedOrOpened(packageName, other, open));
        }

        @Substitute
        private boolean isReflectivelyExportedOrOpened(String packageName, Target_Module other, boolean open) {
            return grants(Grant.Kind.OPENS, packageName, other)
                    || !open && grants(Grant.Kind.EXPORTS, packageName, other);
        }

        @Substitute
        private void implAddReads(Target_Module other, boolean tellsVm) {
            if (!canRead(other)) {
                grant(Grant.Kind.READS, "", other);
            }
        }

        @Substitute
        void implAddUses(Class<?> service) {
            if (!canUse(service)) {
                grant(Grant.Kind.USES, service.getName(), this);
            }
        }

        @Substitute
        private void implAddExportsOrOpens(String packageName, Target_Module other, boolean open, boolean tellsVm) {
            if (!implIsExportedOrOpen(Objects.requireNonNull(packageName), Objects.requireNonNull(other), open)) {
                if (access(packageName) == null) {
                    throw new IllegalArgumentException("package " + packageName + " not in contents");
                }
                grant(open ? Grant.Kind.OPENS : Grant.Kind.EXPORTS, packageName, other);
            }
        }

        /** Returns the package's {@code EXPORTED:OPEN} from the table, or null if the module has no such package. */
        String access(String packageName) {
            if (descriptor != null) {
                return descriptor.packages().contains(packageName) ? ":" : null;
            }
            String key = ";" + packageName + ":";
            int found = packageTable.indexOf(key);
            int start = found + key.length();
            return found < 0 ? null : packageTable.substring(start, packageTable.indexOf(';', start));
        }

        private static boolean admits(String targets, Target_Module other) {
            return targets.equals("*") || targets.equals("!") || lists(targets, other.name);
        }

        private boolean grants(Grant.Kind kind, String subject, Target_Module other) {
            for (Grant grant = grants; grant != null; grant = grant.next) {
                boolean isUnnamed = other.name == null && other != EVERYONE_MODULE;
                if (grant.kind == kind && grant.subject.equals(subject) && (grant.target == other
                        || grant.target == EVERYONE_MODULE || grant.target == ALL_UNNAMED_MODULE && isUnnamed)) {
                    return true;
                }
            }
            return false;
        }

        void grant(Grant.Kind kind, String subject, Target_Module target) {
            Builder.requireLibrary("changes a module");
            synchronized (Grant.class) {
                grants = new Grant(kind, subject, target, grants);
            }
        }
    }
}
