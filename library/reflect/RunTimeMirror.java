package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.function.Supplier;
import rimage.rt.Intrinsics;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.annotate.OpenWorldOnly;
import rimage.rt.annotate.RunDependent;
import rimage.rt.lang.Assertions;
import rimage.rt.lang.Target_Class;
import rimage.rt.loaders.Loaders;
import rimage.rt.open.Header;
import rimage.rt.open.Invokers;
import rimage.rt.open.LoadedClass;
import rimage.rt.open.LoadedMethod;
import rimage.rt.open.TypeTests;

/**
 * Makes the mirrors of the types that an open image defines. What needs other classes or a second reading of the class
 * file is not in the mirror's fields, so the substitutes here find it on request.
 */
@OpenWorldOnly
@TargetClass(Class.class)
public final class RunTimeMirror {
    private static final int WRITTEN_FLAGS = 0x7fff, ACC_SUPER = 0x20, ACC_ENUM = 0x4000;

    @Inject
    public LoadedClass loaded;

    /** Null, or a hash table of pairs: a resolved method, and the one that it selects in this class. */
    @Inject
    public LoadedMethod[] selections;

    /** All that a defined class or interface inherits from. Null for any other type. */
    @Inject
    public Class<?>[] supertypes;

    /** What a heap dump says of a defined type. Only the Rust runtime reads it. */
    @Inject
    public Object[] dumpRecord;

    /** Where the record of one of the image's own classes starts, or zero. */
    @Inject
    @RunDependent
    public int imageRecord;

    @Alias
    public ProtectionDomain protectionDomain;

    @Alias
    public Object classData;

    @Alias
    private String name, packageName, simpleName;

    @Alias
    private char modifiers, simpleLength;

    @Alias
    private Class<?> componentType, superclass, declaringClass, enclosingClass, nestHost;

    @Alias
    private Class<?>[] interfaces;

    @Alias
    private LinkFailure enclosingFailure;

    @Alias
    private ClassLoader classLoader;

    @Alias
    private Module module;

    @Alias
    private Supplier<Object[]> enumValues;

    @Alias
    private boolean hasFixedLoader, hidden, record, local, sealed, assertionsEnabled;

    @Alias
    private int classFileVersion;

    private RunTimeMirror() {}

    @ForceInline
    @NoStackCheck
    public static RunTimeMirror view(Class<?> type) {
        return (RunTimeMirror) (Object) type;
    }

    @ForceInline
    private Class<?> asClass() {
        return (Class<?>) (Object) this;
    }

    private static RunTimeMirror allocate(ClassLoader loader, Module module, Class<?> superclass) {
        RunTimeMirror mirror = (RunTimeMirror) Intrinsics.newInstance(Class.class);
        mirror.classLoader = loader;
        mirror.module = module;
        mirror.hasFixedLoader = true;
        mirror.superclass = superclass;
        return mirror;
    }

    public static Class<?> ofClass(LoadedClass loaded, String name, ClassLoader loader, Module module,
            Class<?> superclass, Class<?>[] interfaces) {
        Header header = loaded.header;
        RunTimeMirror mirror = allocate(loader, module, Modifier.isInterface(header.modifiers) ? null : superclass);
        mirror.loaded = loaded;
        mirror.name = name.intern();
        mirror.packageName = name.substring(0, Math.max(name.lastIndexOf('.'), 0)).intern();
        mirror.hidden = name.indexOf('/') >= 0;
        boolean isNested = header.isNested && !mirror.hidden;
        mirror.simpleName = !isNested ? name.substring(name.lastIndexOf('.') + 1)
                : header.simpleName == null ? "" : header.simpleName;
        mirror.modifiers = (char) (header.modifiers & WRITTEN_FLAGS & ~ACC_SUPER);
        mirror.interfaces = interfaces;
        mirror.record = header.isRecord;
        mirror.local = header.enclosing != null;
        mirror.sealed = header.permitted != null;
        mirror.classFileVersion = header.version;
        mirror.enumValues = (header.modifiers & ACC_ENUM) != 0 && superclass == Enum.class
                ? Invokers.enumValues(loaded) : null;
        return mirror.asClass();
    }

    public static Class<?> ofArray(Class<?> component, int elementSize) {
        RunTimeMirror mirror = allocate(component.getClassLoader(), component.getModule(), Object.class);
        mirror.componentType = component;
        mirror.packageName = component.getPackageName();
        mirror.modifiers = (char) (component.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE)
                | Modifier.ABSTRACT | Modifier.FINAL);
        mirror.interfaces = new Class<?>[] {Cloneable.class, Serializable.class};
        mirror.nestHost = mirror.asClass();
        Target_Class.of(mirror.asClass()).elementSize = (byte) elementSize;
        Target_Class.of(mirror.asClass()).initialized = true;
        return mirror.asClass();
    }

    /** Whether this is a class or an interface that was defined at run time. */
    @ForceInline
    boolean isDefined() {
        return supertypes != null;
    }

    /** Whether a defined class is declared {@code C implements Comparable<C>}. */
    public boolean isSelfComparable() {
        String signature = Attribute.signature(Declaration.of(asClass()).self.signature);
        return signature != null && signature.contains(";Ljava/lang/Comparable<L" + loaded.header.name + ";>;");
    }

    @Substitute
    private Class<?> getDeclaringClass0() {
        if (isDefined()) {
            return loaded.header.outer == null ? null : loaded.load(loaded.header.outer);
        }
        LinkFailure.check(local ? null : enclosingFailure);
        return declaringClass;
    }

    @Substitute
    Class<?> getEnclosingClass() {
        if (isDefined()) {
            return local ? loaded.load(loaded.header.enclosing) : getDeclaringClass0();
        }
        LinkFailure.check(enclosingFailure);
        return enclosingClass;
    }

    @Substitute
    private Class<?> getNestHost0() {
        return isDefined() ? loaded.nestHost() : nestHost;
    }

    @Substitute
    private String getSimpleBinaryName0() {
        return isDefined() ? loaded.header.simpleName
                : enclosingClass == null || simpleLength == 0 ? null : asClass().getSimpleName();
    }

    @Substitute
    boolean desiredAssertionStatus() {
        return TypeTests.isDefined(asClass()) ? Assertions.areEnabled(asClass()) : assertionsEnabled;
    }

    @Substitute
    ProtectionDomain getProtectionDomain() {
        return protectionDomain != null ? protectionDomain
                : asClass().getClassLoader() == null || !Loaders.isBuiltIn(asClass().getClassLoader())
                        || TypeTests.isDefined(asClass()) || Mirror.from(asClass()).proxy != null
                ? Loaders.Domains.SYSTEM : Loaders.Domains.APPLICATION;
    }
}
