package rimage.rt.open;

import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import rimage.rt.Imports;
import rimage.rt.Throw;
import rimage.rt.annotate.Leaf;
import rimage.rt.lang.Target_Class;
import rimage.rt.reflect.RunTimeMirror;

/** Derives classes from class files (JVMS 5.3.5), and makes array types. */
public final class Definition {
    /** The flags of {@code ClassLoader.defineClass0}. */
    public static final int NESTMATE = 1, HIDDEN = 2, STRONG = 4;
    private static final int HEADER_SIZE = 8, REFERENCE_SIZE = 4, MAX_DIMENSIONS = 255, ACC_MODULE = 0x8000;

    private static long hiddenClasses;

    private Definition() {}

    /** Returns the type's number, or -1 if there is none left. */
    @Leaf("rt_open_add_type")
    private static native int addType(Class<?> mirror, int parent, int size, int[] references, int count);

    @Leaf("rt_open_instance_size")
    private static native int instanceSize(int typeNumber);

    /**
     * Defines a class for a loader or a lookup. {@code name} is a binary or internal name, and may be null, as
     * {@code lookup} may. {@code bytes} must not change afterwards.
     */
    public static Class<?> define(ClassLoader loader, Class<?> lookup, String name, byte[] bytes,
            ProtectionDomain domain, int flags) {
        String internal = name == null ? null : name.replace('.', '/');
        LoadedClass loaded = new LoadedClass(bytes, internal, true);
        String own = loaded.header.name;
        boolean isHidden = (flags & HIDDEN) != 0;
        if (!isHidden && internal != null && !internal.equals(own)) {
            throw new NoClassDefFoundError(internal + " (wrong name: " + own + ")");
        } else if ((loaded.header.flags & ACC_MODULE) != 0 || loaded.header.superclass == null) {
            throw new NoClassDefFoundError(own + " is not a class because access_flag ACC_MODULE is set");
        }
        String binary = (isHidden && name != null ? name : own).replace('/', '.');
        String packageName = binary.substring(0, Math.max(binary.lastIndexOf('.'), 0));
        if (own.startsWith("java/") && loader != null && loader != ClassLoader.getPlatformClassLoader()) {
            throw new SecurityException("Class loader (instance of): " + Throw.loaderName(loader)
                    + " tried to load prohibited package name: " + packageName);
        }
        Namespace space = Namespace.of(loader);
        loaded.isTrusted = loader == null;
        derive(loaded, isHidden ? hiddenName(binary) : binary, loader,
                lookup != null ? lookup.getModule() : space.moduleOf(loader, packageName));
        RunTimeMirror.view(loaded.type).protectionDomain = domain;
        if (isHidden) {
            loaded.nestHost = (flags & NESTMATE) != 0 ? lookup.getNestHost() : loaded.type;
            loaded.link();
        }
        if (!isHidden || (flags & STRONG) != 0) {
            space.addDefined(loader, loaded.type);
        }
        return loaded.type;
    }

    private static synchronized String hiddenName(String name) {
        String digits = Long.toHexString(++hiddenClasses << 10);
        return name + "/0x" + "0".repeat(16 - digits.length()) + digits;
    }

    /** Loads the supertypes, and gives the class its mirror, its layout and its type number. */
    static void derive(LoadedClass loaded, String name, ClassLoader loader, Module module) {
        ArrayList<Object> defining = Frame.Chain.current().defining;
        for (int i = 0; i < defining.size(); i += 2) {
            if (defining.get(i) == loader && name.equals(defining.get(i + 1))) {
                throw new ClassCircularityError(loaded.header.name);
            }
        }
        Class<?>[] interfaces = new Class<?>[loaded.header.interfaces.length];
        Class<?> superclass;
        defining.add(loader);
        defining.add(name);
        try {
            for (int i = 0; i < interfaces.length; i++) {
                interfaces[i] = Namespace.require(loader, loaded.header.interfaces[i]);
            }
            superclass = Namespace.require(loader, loaded.header.superclass);
        } finally {
            defining.removeLast();
            defining.removeLast();
        }
        loaded.type = RunTimeMirror.ofClass(loaded, name, loader, module, superclass, interfaces);
        RunTimeMirror.view(loaded.type).supertypes = supertypes(superclass, interfaces);
        if (!loaded.isTrusted) {
            Access.checkSupertypes(loaded, superclass, interfaces);
        }
        layOut(loaded, Target_Class.of(superclass).typeNumber);
    }

    /** Returns the types with all that they inherit from. {@code superclass} may be null. */
    static Class<?>[] supertypes(Class<?> superclass, Class<?>[] interfaces) {
        ArrayList<Class<?>> all = new ArrayList<>();
        for (Class<?> next = superclass; next != null; next = next.getSuperclass()) {
            all.add(next);
        }
        for (int next = -1; next < all.size(); next++) {
            for (Class<?> parent : next < 0 ? interfaces : all.get(next).getInterfaces()) {
                if (!all.contains(parent)) {
                    all.add(parent);
                }
            }
        }
        return all.toArray(new Class<?>[all.size()]);
    }

    /** Places the instance fields after those of the superclass, largest first. */
    private static void layOut(LoadedClass loaded, int parent) {
        int end = Math.max(instanceSize(parent), HEADER_SIZE);
        int[] references = new int[loaded.fields.length];
        int count = 0;
        for (int size = 8; size > 0; size /= 2) {
            for (LoadedField field : loaded.fields) {
                if (!field.isStatic() && Descriptors.size(field.letter) == size) {
                    field.offset = end;
                    end += size;
                    if (field.letter == 'L') {
                        references[count++] = field.offset;
                    }
                }
            }
        }
        // An instruction has 23 bits for an offset.
        if (end >= 1 << 23) {
            throw new OutOfMemoryError("Metaspace");
        }
        number(loaded.type, parent, end + 7 & ~7, Arrays.copyOf(references, count));
    }

    private static synchronized void number(Class<?> type, int parent, int size, int[] references) {
        int number = addType(type, parent, size, references, references.length);
        if (number < 0) {
            Imports.collect();
            number = addType(type, parent, size, references, references.length);
        }
        if (number < 0) {
            throw new OutOfMemoryError("Metaspace");
        }
        Target_Class.of(type).typeNumber = number;
        RunTimeMirror.view(type).dumpRecord = DumpRecord.of(type);
    }

    /** Returns the array type with this component, which is not {@code void}. */
    public static Class<?> arrayOf(Class<?> component) {
        Class<?> known = Target_Class.of(component).arrayClass;
        return known != null ? known : newArrayType(component);
    }

    private static synchronized Class<?> newArrayType(Class<?> component) {
        if (Target_Class.of(component).arrayClass == null) {
            if (component.getName().lastIndexOf('[') + 1 >= MAX_DIMENSIONS && component.isArray()) {
                throw new IllegalArgumentException();
            }
            Class<?> type = RunTimeMirror.ofArray(component, REFERENCE_SIZE);
            number(type, Target_Class.of(Object[].class).typeNumber, 0, new int[0]);
            Target_Class.of(component).arrayClass = type;
        }
        return Target_Class.of(component).arrayClass;
    }
}
