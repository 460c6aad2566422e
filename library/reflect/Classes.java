package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.Intrinsics;
import rimage.rt.lang.Target_Class;
import rimage.rt.open.Initialization;
import rimage.rt.open.Namespace;
import rimage.rt.open.OpenWorld;

/** Finds, initializes and instantiates classes that are not constants. */
public final class Classes {
    private static final String PRIMITIVE_LETTERS = "ZBCSIJFD";
    private static final Class<?>[] PRIMITIVES =
            {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class};

    private Classes() {}

    /** Whether one of the {@code typeReached} conditions holds. Null means none. Only an exact, closed image hides. */
    public static boolean isVisible(Class<?>[] conditions) {
        if (conditions == null || Missing.IS_LENIENT || OpenWorld.IS_OPEN) {
            return true;
        }
        for (Class<?> condition : conditions) {
            if (hasBegun(condition)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasBegun(Class<?> type) {
        return Target_Class.of(type).initialized || Target_Class.of(type).initializationBegun;
    }

    /** The mirror with that name if the image holds it, whatever its conditions. */
    public static Class<?> inImage(String name) {
        if (Builder.isBuilding()) {
            return Builder.findClass(name);
        }
        Class<?>[] classes = Tables.classes;
        int low = 0;
        int high = classes.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = classes[middle].getName().compareTo(name);
            if (order == 0) {
                return classes[middle];
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return null;
    }

    /** What the application's class loader would find; null if there is no such class. */
    static Class<?> find(String name) {
        if (name.startsWith("[")) {
            Class<?> component = findComponent(name.substring(1));
            return component == null ? null : component.arrayType();
        }
        if (OpenWorld.isOn()) {
            return Namespace.findBuiltIn(name);
        }
        Class<?> found = inImage(name);
        if (Builder.isBuilding() || found != null && isVisible(Mirror.from(found).conditions)) {
            return found == null || found.isHidden() ? null : found;
        }
        if (found != null || Tables.holds(Tables.knownClasses, name)) {
            if (!Missing.IS_LENIENT) {
                throw Missing.type(name, "find the class", "");
            }
            Missing.warnOfType("a class", name);
        }
        return null;
    }

    public static Class<?> findComponent(String descriptor) {
        if (descriptor.length() == 1) {
            int index = PRIMITIVE_LETTERS.indexOf(descriptor);
            return index < 0 ? null : PRIMITIVES[index];
        }
        if (descriptor.startsWith("L") && descriptor.endsWith(";") && descriptor.charAt(1) != '[') {
            return find(descriptor.substring(1, descriptor.length() - 1));
        }
        return descriptor.startsWith("[") ? find(descriptor) : null;
    }

    /** As {@link #find}, among the classes that one of the JDK's own loaders can see. */
    public static Class<?> findThrough(ClassLoader loader, String name) {
        Class<?> found = find(name);
        return found != null && isSeenBy(loader, found) ? found : null;
    }

    /** Whether one of the JDK's own loaders finds the class. */
    static boolean isSeenBy(ClassLoader loader, Class<?> type) {
        // Only the boot loader does not hand a package over to the loader of its module.
        if (loader != null && type.getModule().isNamed()) {
            return true;
        }
        for (ClassLoader next = loader; type.getClassLoader() != next; next = next.getParent()) {
            if (next == null) {
                return false;
            }
        }
        return true;
    }

    public static Class<?> initialize(Class<?> type) {
        if (Builder.isBuilding()) {
            Builder.initialize(type);
        } else if (!initializeIfAble(type) && !hasBegun(type)) {
            if (Mirror.from(type).hasInitializer) {
                throw Missing.type(type.getTypeName(), "initialize the class", "");
            }
            if (type.getSuperclass() != null) {
                initialize(type.getSuperclass());
            }
        }
        return type;
    }

    /** For {@code Class.forName}. A lenient image reports a class whose initializer it lacks as absent. */
    static Class<?> initializeFound(Class<?> type) throws ClassNotFoundException {
        if (Missing.IS_LENIENT && !initializeIfAble(type) && !hasBegun(type) && Mirror.from(type).hasInitializer) {
            Missing.warnOfType("a class's initializer", type.getTypeName());
            throw new ClassNotFoundException(Missing.type(type.getTypeName(), "initialize the class", "").getMessage());
        }
        return initialize(type);
    }

    /** Gives false if that is left to the code that uses the class. */
    static boolean initializeIfAble(Class<?> type) {
        if (Builder.isBuilding() || Target_Class.of(type).initialized) {
            return true;
        }
        if (Declaration.listsMembersOf(type)) {
            Initialization.ensure(type);
            return true;
        }
        Invoker initializer = Mirror.from(type).initializer;
        if (initializer != null) {
            initializer.run();
        }
        return initializer != null;
    }

    static Object allocate(Class<?> type) throws InstantiationException {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new InstantiationException(type.isPrimitive() || type.isArray() ? null : type.getName());
        }
        if (Builder.isBuilding()) {
            return Builder.allocate(type);
        }
        if (Declaration.listsMembersOf(type) && type != Class.class) {
            Initialization.ensure(type);
            return Intrinsics.newInstance(type);
        }
        Mirror mirror = Mirror.from(type);
        if (mirror.allocator == null || !isVisible(mirror.conditions)) {
            throw Missing.type(type.getTypeName(), "allocate an instance of", ", \"unsafeAllocated\": true");
        }
        return mirror.allocator.run();
    }

    @TargetClass(className = "sun.management.VMManagementImpl")
    static final class Target_LoadedClasses {
        @Substitute
        long getTotalClassCount() {
            return Tables.classes.length;
        }
    }

    @TargetClass(Unsafe.class)
    static final class Target_Unsafe {
        @Substitute
        private long objectFieldOffset1(Class<?> owner, String name) {
            if (Builder.isBuilding()) {
                return Builder.fieldOffset(owner, name);
            }
            Member field = Member.find(owner, Member.FIELD, name, null, null);
            if (field == null) {
                throw new InternalError(name);
            }
            return field.offset();
        }

        @Substitute
        private long objectFieldOffset0(Field field) {
            return checked(field, false).offset();
        }

        @Substitute
        private Object staticFieldBase0(Field field) {
            return checked(field, true).cell();
        }

        @Substitute
        private long staticFieldOffset0(Field field) {
            return checked(field, true).offset();
        }

        private static Member checked(Field field, boolean isStatic) {
            Member member = Members.of(field);
            if (member.isStatic() != isStatic) {
                throw new IllegalArgumentException();
            }
            return member;
        }

        @Substitute
        private boolean shouldBeInitialized0(Class<?> type) {
            return Builder.isBuilding() ? !Builder.isInitialized(type) : !Target_Class.of(type).initialized;
        }

        @Substitute
        private void ensureClassInitialized0(Class<?> type) {
            initialize(type);
        }

        @Substitute
        Object allocateInstance(Class<?> type) throws InstantiationException {
            return allocate(type);
        }
    }
}
