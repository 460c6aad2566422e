package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.function.Supplier;
import rimage.rt.Builder;
import rimage.rt.ClassInitialization;
import rimage.rt.Intrinsics;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.annotate.RunDependent;
import rimage.rt.annotate.Stable;
import rimage.rt.annotate.Unfolded;
import rimage.rt.reflect.LinkFailure;

/**
 * Substitutes {@code Class}, whose instances the compiler calls mirrors. The builder fills a stable field only when it
 * finds code that reads the field (compiler/snapshot, mirrors.rs), so a query that the program never makes costs the
 * image nothing.
 */
@TargetClass(Class.class)
public final class Target_Class {
    /** Null for an array type that is in the image only because {@link #arrayClass} refers to it. */
    @Alias
    @Stable
    private String name;

    @Alias
    @Stable
    private String packageName;

    @Alias
    private boolean primitive;

    @Alias
    private Class<?> componentType;

    @Alias
    private Object[] enumConstants;

    /**
     * Null if the simple name follows from the component type, or is the last {@code simpleLength} characters of the
     * name.
     */
    @Inject
    @Stable
    private String simpleName;

    @Inject
    @Stable
    private char simpleLength;

    /** Caches a simple name that was derived at run time, so that each call returns the same string. */
    @Inject
    @Stable
    private String derivedSimpleName;

    @Inject
    @Stable
    private Class<?> superclass;

    @Inject
    @Stable
    private Class<?>[] interfaces;

    @Inject
    @Stable
    private Class<?> declaringClass;

    @Inject
    @Stable
    private Class<?> enclosingClass;

    /** Set instead of the two fields above if the enclosing class cannot be loaded. */
    @Inject
    @Stable
    private LinkFailure enclosingFailure;

    @Inject
    @Stable
    private Class<?> nestHost;

    /** Null if the image lacks the array type. */
    @Inject
    @Stable
    public Class<?> arrayClass;

    /** Calls an enum's {@code values()}. */
    @Inject
    @Stable
    private Supplier<Object[]> enumValues;

    /** The size in bytes of an array type's elements. */
    @Inject
    @Stable
    public byte elementSize;

    @Inject
    @Stable
    private boolean hidden;

    @Inject
    @Stable
    private boolean record;

    @Inject
    @Stable
    private boolean assertionsEnabled;

    /** Whether the class is local or anonymous. */
    @Inject
    @Stable
    private boolean local;

    /** Whether the class is declared {@code C implements Comparable<C>}. */
    @Inject
    @Stable
    public boolean selfComparable;

    /** The number that identifies the type in compiled code. */
    @Inject
    @RunDependent
    public int typeNumber;

    /** Compiled code tests this flag before it uses a class that is initialized at run time. */
    @Inject
    @RunDependent
    public boolean initialized;

    @Inject
    public boolean initializationBegun;

    @Inject
    public Throwable initializationFailure;

    @Inject
    public ClassInitialization.Lock initializationLock;

    private Target_Class() {}

    @ForceInline
    @NoStackCheck
    public static Target_Class of(Class<?> type) {
        return (Target_Class) (Object) type;
    }

    @ForceInline
    private Class<?> self() {
        return (Class<?>) (Object) this;
    }

    @Alias
    native int getModifiers();

    @Substitute
    private static void registerNatives() {}

    @Substitute
    static Class<?> getPrimitiveClass(String name) {
        return Builder.primitiveClass(name);
    }

    @Alias
    @Unfolded
    native Object cast(Object object);

    @Substitute
    @ForceInline
    boolean isInstance(Object object) {
        return object != null && !primitive && Intrinsics.isSubtype(object.getClass(), self());
    }

    @Substitute
    @Unfolded
    boolean isAssignableFrom(Class<?> other) {
        return other == self() || !other.isPrimitive() && !primitive && Intrinsics.isSubtype(other, self());
    }

    @Substitute
    String getName() {
        return name != null ? name : arrayName();
    }

    @DontInline
    private String arrayName() {
        String part = componentType.getName();
        if (!componentType.isPrimitive()) {
            return (componentType.isArray() ? "[".concat(part) : "[L".concat(part).concat(";")).intern();
        }
        int letter = part.equals("long") ? 'J' : part.equals("boolean") ? 'Z' : part.charAt(0) - 'a' + 'A';
        return ("[" + (char) letter).intern();
    }

    @Substitute
    String getSimpleName() {
        return simpleName != null ? simpleName : deriveSimpleName();
    }

    @DontInline
    private String deriveSimpleName() {
        String known = derivedSimpleName;
        if (known == null) {
            known = componentType != null ? componentType.getSimpleName().concat("[]")
                    : name.substring(name.length() - simpleLength);
            if (!Builder.isBuilding()) {
                derivedSimpleName = known;
            }
        }
        return known;
    }

    @Substitute
    String getPackageName() {
        return packageName;
    }

    @Substitute
    @DontInline
    String getCanonicalName() {
        if (hidden || local) {
            return null;
        }
        Class<?> prefix = componentType != null ? componentType : getDeclaringClass0();
        if (prefix == null) {
            return name;
        }
        // The result is interned so that, as on a JVM, each call returns the same string.
        String start = prefix.getCanonicalName();
        return start == null ? null : (componentType != null ? start + "[]" : start + "." + getSimpleName()).intern();
    }

    @Substitute
    Class<?> getSuperclass() {
        return superclass;
    }

    @Substitute
    private Class<?>[] getInterfaces(boolean copy) {
        return copy ? interfaces.clone() : interfaces;
    }

    @Substitute
    private Class<?> getDeclaringClass0() {
        LinkFailure.check(local ? null : enclosingFailure);
        return declaringClass;
    }

    @Substitute
    Class<?> getEnclosingClass() {
        LinkFailure.check(enclosingFailure);
        return enclosingClass;
    }

    @Substitute
    private Class<?> getNestHost0() {
        return nestHost;
    }

    @Substitute
    private boolean hasEnclosingMethodInfo() {
        return local;
    }

    @Substitute
    private String getSimpleBinaryName0() {
        return enclosingClass == null || simpleLength == 0 ? null : getSimpleName();
    }

    @Substitute
    boolean isHidden() {
        return hidden;
    }

    @Substitute
    private boolean isRecord0() {
        return record;
    }

    @Substitute
    private int getClassAccessFlagsRaw0() {
        return getModifiers();
    }

    @Substitute
    boolean desiredAssertionStatus() {
        return assertionsEnabled;
    }

    @Substitute
    Object[] getEnumConstantsShared() {
        if (enumConstants == null && enumValues != null) {
            enumConstants = enumValues.get();
        }
        return enumConstants;
    }
}
