package rimage.rt.open;

import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.concurrent.ConcurrentHashMap;
import rimage.rt.Throw;
import rimage.rt.Unsupported;
import rimage.rt.annotate.OpenWorldOnly;
import rimage.rt.loaders.DefiningLoaders;
import rimage.rt.loaders.Layers;
import rimage.rt.loaders.Loaders;
import rimage.rt.loaders.Modules;
import rimage.rt.reflect.Classes;
import rimage.rt.reflect.Tables;

/**
 * The classes that a loader has defined or found, by their binary names, with its loading constraints (JVMS 5.3.4). The
 * JDK's three loaders share one name space, since no two of them have the same package.
 */
public final class Namespace {
    private static final Namespace BUILT_IN = new Namespace();

    private final ConcurrentHashMap<String, Class<?>> classes = new ConcurrentHashMap<>();
    /** The named modules that were defined at run time, by their packages. */
    private final ConcurrentHashMap<String, Module> modules = new ConcurrentHashMap<>();
    /**
     * For a name that is not loaded yet: the class that it must stand for, or a list of the name spaces that must agree
     * on it. The lock of this class guards all these maps.
     */
    private final HashMap<String, Object> constraints = new HashMap<>();

    private Namespace() {}

    public static Namespace of(ClassLoader loader) {
        if (Loaders.isBuiltIn(loader)) {
            return BUILT_IN;
        }
        Target_ClassLoader owner = (Target_ClassLoader) (Object) loader;
        if (owner.namespace == null) {
            synchronized (Namespace.class) {
                owner.namespace = owner.namespace == null ? new Namespace() : owner.namespace;
            }
        }
        return owner.namespace;
    }

    /** Returns null unless the loader has already defined or found the class. */
    public Class<?> loaded(String name) {
        return classes.get(name);
    }

    /** Returns the class of the JDK or of the class path with this name, or null if there is none. */
    public static Class<?> findBuiltIn(String name) {
        Class<?> found = BUILT_IN.classes.get(name);
        if (found != null || name.indexOf('/') >= 0) {
            return found != null && !found.isHidden() ? found : null;
        }
        found = Classes.inImage(name);
        found = found != null ? found : fromArchive(name);
        Class<?> earlier = found == null ? null : BUILT_IN.classes.putIfAbsent(name, found);
        return earlier != null ? earlier : found;
    }

    private static Class<?> fromArchive(String name) {
        String internal = name.replace('.', '/');
        Archive.File file = Archive.find(internal);
        if (file == null) {
            Module owner = Tables.holds(Tables.knownClasses, name)
                    ? Layers.ownerInBootLayer(name.substring(0, Math.max(name.lastIndexOf('.'), 0))) : null;
            if (owner != null && Modules.isOfJdk(owner) && !Archive.hasModule(owner.getName())) {
                throw Unsupported.without("Loading " + name, "--add-modules " + owner.getName());
            }
            return null;
        }
        LoadedClass loaded = new LoadedClass(file.bytes(), internal, false);
        if (!loaded.header.name.equals(internal)) {
            throw new NoClassDefFoundError(internal + " (wrong name: " + loaded.header.name + ")");
        }
        Module module = file.module() == null
                ? ClassLoader.getSystemClassLoader().getUnnamedModule() : Layers.bootModule(file.module());
        loaded.isTrusted = Modules.isOfJdk(module);
        Definition.derive(loaded, name, module.getClassLoader(), module);
        return loaded.type;
    }

    /**
     * Asks a loader for a class or an array type, as {@code Class.forName} does. Returns null or throws if it has none.
     */
    public static Class<?> load(ClassLoader loader, String name) throws ClassNotFoundException {
        if (name.startsWith("[")) {
            String rest = name.substring(1);
            Class<?> component = rest.length() == 1 ? Descriptors.primitive(rest.charAt(0))
                    : rest.startsWith("[") ? load(loader, rest)
                    : rest.startsWith("L") && rest.endsWith(";") && !rest.startsWith("L[")
                            ? load(loader, rest.substring(1, rest.length() - 1)) : null;
            return component == null || component == void.class ? null : Definition.arrayOf(component);
        } else if (Loaders.isBuiltIn(loader)) {
            return Classes.findThrough(loader, name);
        }
        Namespace space = of(loader);
        Class<?> found = space.classes.get(name);
        if (found == null && name.indexOf('/') < 0 && (found = loader.loadClass(name)) != null) {
            return found.getName().equals(name) && !found.isPrimitive() ? space.record(name, found) : null;
        }
        return found == null || found.isHidden() ? null : found;
    }

    /** Loads a class by its internal name for the JVM's own use. */
    public static Class<?> require(ClassLoader loader, String name) {
        try {
            Class<?> found = load(loader, name.replace('/', '.'));
            if (found == null) {
                Throw.noClassDefFound(name);
            }
            return found;
        } catch (ClassNotFoundException absent) {
            throw (NoClassDefFoundError) new NoClassDefFoundError(name).initCause(absent);
        }
    }

    void addDefined(ClassLoader loader, Class<?> type) {
        String name = type.getName();
        if (this == BUILT_IN && findBuiltIn(name) != null || record(name, type) != type) {
            throw new LinkageError("loader " + Throw.loaderName(loader) + " attempted duplicate "
                    + (type.isInterface() ? "interface" : "class") + " definition for " + name + ". ("
                    + Throw.whereabouts(type) + ")");
        }
    }

    /** Returns the class that the name stands for from now on, which an earlier call may have decided. */
    private Class<?> record(String name, Class<?> type) {
        synchronized (Namespace.class) {
            Class<?> earlier = classes.get(name);
            if (earlier == null) {
                if (constraints.containsKey(name)) {
                    bind(name, type);
                    constraints.remove(name);
                }
                classes.put(name, type);
            }
            return earlier != null ? earlier : type;
        }
    }

    /** Demands that the name stands for this class, here and in all name spaces that must agree. */
    private void bind(String name, Class<?> type) {
        Object known = known(name);
        if (known instanceof Class<?> other) {
            if (other != type) {
                throw new LinkageError(
                        "loader constraint violation: two loaders have different Class objects for the type " + name);
            }
            return;
        }
        constraints.put(name, type);
        if (known != null) {
            for (Object partner : (ArrayList<?>) known) {
                if (((WeakReference<?>) partner).get() instanceof Namespace other) {
                    other.bind(name, type);
                }
            }
        }
    }

    private Object known(String name) {
        Class<?> loaded = classes.get(name);
        return loaded != null ? loaded : constraints.get(name);
    }

    /** Demands that the loaders of two classes agree on each class that the descriptor names. */
    static void constrain(Class<?> first, Class<?> second, String descriptor) {
        Namespace one = of(first.getClassLoader());
        Namespace other = of(second.getClassLoader());
        for (int at = 0; one != other && (at = descriptor.indexOf('L', at) + 1) > 0;) {
            String name = descriptor.substring(at, at = descriptor.indexOf(';', at)).replace('/', '.');
            // Only the JDK's loaders define these.
            if (!name.startsWith("java.")) {
                if (one == BUILT_IN || other == BUILT_IN) {
                    findBuiltIn(name);
                }
                one.agree(other, name);
            }
        }
    }

    private void agree(Namespace other, String name) {
        synchronized (Namespace.class) {
            if (known(name) instanceof Class<?> type) {
                other.bind(name, type);
            } else if (other.known(name) instanceof Class<?> type) {
                bind(name, type);
            } else {
                addPartner(other, name);
                other.addPartner(this, name);
            }
        }
    }

    private void addPartner(Namespace other, String name) {
        ArrayList<WeakReference<?>> partners = new ArrayList<>();
        partners.add(new WeakReference<>(other));
        for (Object partner : constraints.get(name) instanceof ArrayList<?> known ? known : new ArrayList<>()) {
            if (((WeakReference<?>) partner).get() instanceof Namespace live && live != other) {
                partners.add((WeakReference<?>) partner);
            }
        }
        constraints.put(name, partners);
    }

    Module moduleOf(ClassLoader loader, String packageName) {
        Module module = modules.get(packageName);
        module = module != null || this != BUILT_IN ? module : Layers.ownerInBootLayer(packageName);
        return module != null && module.getClassLoader() == loader ? module : DefiningLoaders.unnamedModule(loader);
    }

    public void addModule(Module module, Object[] packages) {
        for (Object name : packages) {
            Module owner = modules.putIfAbsent((String) name, module);
            if (owner != null) {
                throw new IllegalStateException("Package " + name + " for module " + module.getName()
                        + " is already in another module, " + owner.getName() + ", defined to the class loader");
            }
        }
    }

    @OpenWorldOnly
    @TargetClass(ClassLoader.class)
    static final class Target_ClassLoader {
        @Inject
        Namespace namespace;
    }
}
