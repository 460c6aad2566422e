package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.Objects;
import java.util.StringJoiner;
import jdk.internal.reflect.Reflection;
import rimage.rt.Builder;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Reset;
import rimage.rt.annotate.Stable;
import rimage.rt.loaders.DefiningLoaders;
import rimage.rt.loaders.Loaders;
import rimage.rt.loaders.Packages;
import rimage.rt.loaders.ServiceProvider;
import rimage.rt.open.LoadedClass;
import rimage.rt.open.Namespace;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.TypeTests;
import rimage.rt.resources.Resource;

/**
 * The reflective side of {@code Class}. The builder computes a stable field for every mirror once it finds code that
 * reads the field. It sets the other fields only in the classes that are registered for reflection.
 */
@TargetClass(Class.class)
public final class Mirror {
    @Inject
    @Stable
    Attribute signature;

    @Inject
    @Stable
    Attribute annotations;

    @Inject
    @Stable
    Attribute typeAnnotations;

    @Inject
    @Stable
    Constants annotationConstants;

    @Inject
    @Stable
    Member[] recordComponents;

    /** The name and descriptor of the method that encloses a local class. */
    @Inject
    @Stable
    String[] enclosingMethod;

    /** The title, version and vendor of the package's specification and implementation, from its jar's manifest. */
    @Inject
    @Stable
    public String[] packageVersions;

    @Inject
    @Stable
    public boolean inSealedPackage;

    /** Null if the package has no {@code package-info}. */
    @Inject
    @Stable
    public Class<?> packageInfo;

    /** False for a proxy class that one of the program's own loaders adopts at run time. */
    @Inject
    @Stable
    private boolean hasFixedLoader;

    @Alias
    private ClassLoader classLoader;

    @Alias
    private Module module;

    @Inject
    @Stable
    int classFileVersion;

    @Inject
    @Stable
    boolean hasInitializer;

    @Inject
    @Stable
    boolean sealed;

    @Inject
    @Stable
    long defaultSerialId;

    @Inject
    MemberList fieldList;

    @Inject
    MemberList methodList;

    @Inject
    MemberList constructorList;

    @Inject
    RelatedClasses related;

    @Inject
    Invoker initializer;

    @Inject
    Invoker allocator;

    @Inject
    public ServiceProvider[] providers;

    @Inject
    public ProxyClass proxy;

    /** The registered metadata stays hidden until the initialization of one of these classes has begun. */
    @Inject
    Class<?>[] conditions;

    /** Replaces the JDK's soft reference to its cache of members. */
    @Inject
    private volatile ReflectionData cachedMembers;

    @Alias
    @Reset
    private AnnotationData annotationData;

    @Alias
    @Reset
    private AnnotationType annotationType;

    @Alias
    @Reset
    private ClassRepository genericInfo;

    @Alias
    @Reset
    private Constructor<?> cachedConstructor;

    private Mirror() {}

    @ForceInline
    public static Mirror from(Class<?> type) {
        return (Mirror) (Object) type;
    }

    @ForceInline
    private Class<?> type() {
        return (Class<?>) (Object) this;
    }

    @Substitute
    @ClosedWorldOnly
    static Class<?> forName(String name) throws ClassNotFoundException {
        Class<?> found = Classes.find(name);
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        return Classes.initializeFound(found);
    }

    @Substitute
    private static Class<?> forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        Class<?> found = OpenWorld.isOn() ? Namespace.load(loader, name)
                : loader == null || name.startsWith("[") ? Classes.findThrough(loader, name) : loader.loadClass(name);
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        return initialize ? Classes.initializeFound(found) : found;
    }

    /** Caches nothing at build time, or the image would hold every member that an initializer has looked up. */
    @Substitute
    private ReflectionData reflectionData() {
        if (Builder.isBuilding()) {
            return new ReflectionData(0);
        }
        ReflectionData known = cachedMembers;
        return known != null ? known : (cachedMembers = new ReflectionData(0));
    }

    @Substitute
    private static jdk.internal.reflect.ReflectionFactory getReflectionFactory() {
        return jdk.internal.reflect.ReflectionFactory.getReflectionFactory();
    }

    @Substitute
    private Field[] getDeclaredFields0(boolean publicOnly) {
        return Members.reflect(MemberList.named(type(), Member.FIELD, null), publicOnly, new Field[0]);
    }

    @Substitute
    private Constructor<?>[] getDeclaredConstructors0(boolean publicOnly) {
        return Members.reflect(MemberList.named(type(), Member.CONSTRUCTOR, null), publicOnly, new Constructor<?>[0]);
    }

    /**
     * The list may lack methods. Each of the five callers first checks that it has the methods that the caller needs.
     */
    @Substitute
    private Method[] getDeclaredMethods0(boolean publicOnly) {
        return Members.reflect(MemberList.presentMethods(type()), publicOnly, new Method[0]);
    }

    @Alias
    private native Method[] privateGetDeclaredMethods(boolean publicOnly);

    @Alias
    private native Method[] privateGetPublicMethods();

    @Alias
    private native Method getMethod0(String name, Class<?>[] parameterTypes);

    @Alias
    private static native Method searchMethods(Method[] methods, String name, Class<?>[] parameterTypes);

    @Alias
    private static native Method[] copyMethods(Method[] methods);

    @Substitute
    Method[] getDeclaredMethods() {
        MemberList.named(type(), Member.METHOD, null);
        return copyMethods(privateGetDeclaredMethods(false));
    }

    @Substitute
    Method[] getMethods() {
        MemberList.requireInherited(type(), Member.METHOD, null);
        return copyMethods(privateGetPublicMethods());
    }

    @Substitute
    Method getDeclaredMethod(String name, Class<?>[] parameterTypes) throws NoSuchMethodException {
        MemberList.named(type(), Member.METHOD, Objects.requireNonNull(name));
        return copyOrFail(searchMethods(privateGetDeclaredMethods(false), name, parameterTypes), name, parameterTypes);
    }

    @Substitute
    Method getMethod(String name, Class<?>[] parameterTypes) throws NoSuchMethodException {
        MemberList.requireInherited(type(), Member.METHOD, Objects.requireNonNull(name));
        return copyOrFail(getMethod0(name, parameterTypes), name, parameterTypes);
    }

    @Substitute
    private Object[] getEnclosingMethod0() {
        Class<?> enclosing = type().getDeclaringClass() == null ? type().getEnclosingClass() : null;
        String[] method = Declaration.describes(type()) ? Declaration.of(type()).enclosingMethod : enclosingMethod;
        if (enclosing == null || method == null) {
            return enclosing == null ? null : new Object[] {enclosing, null, null};
        }
        if (!method[0].startsWith("<")) {
            MemberList.named(enclosing, Member.METHOD, method[0]);
        }
        return new Object[] {enclosing, method[0], method[1]};
    }

    private Method copyOrFail(Method root, String name, Class<?>[] parameterTypes) throws NoSuchMethodException {
        if (root == null) {
            throw new NoSuchMethodException(methodToString(name, parameterTypes));
        }
        return getReflectionFactory().copyMethod(root);
    }

    /** The original brings streams into every program that looks up a member. */
    @Substitute
    private String methodToString(String name, Class<?>[] parameterTypes) {
        StringJoiner text = new StringJoiner(",", type().getName() + "." + name + "(", ")");
        for (int i = 0; parameterTypes != null && i < parameterTypes.length; i++) {
            text.add(parameterTypes[i] == null ? "null" : parameterTypes[i].getName());
        }
        return text.toString();
    }

    @Substitute
    private Members.Target_RecordComponent[] getRecordComponents0() {
        Member[] declared = Declaration.describes(type()) ? Declaration.of(type()).recordComponents : recordComponents;
        Members.Target_RecordComponent[] components = new Members.Target_RecordComponent[declared.length];
        for (int i = 0; i < components.length; i++) {
            components[i] = Members.Target_RecordComponent.from(declared[i]);
        }
        return components;
    }

    @Substitute
    private Class<?>[] getDeclaredClasses0() {
        if (type().isPrimitive() || type().isArray()) {
            return new Class<?>[0];
        }
        if (OpenWorld.isOn()) {
            return LoadedClass.hasFile(type()) ? Declaration.of(type()).memberClasses() : new Class<?>[0];
        }
        RelatedClasses classes = RelatedClasses.of(type());
        LinkFailure.check(classes.memberFailure);
        return classes.members.clone();
    }

    @Substitute
    private Class<?>[] getNestMembers0() {
        Class<?> host = type().getNestHost();
        Class<?>[] members = !OpenWorld.isOn() ? RelatedClasses.of(host).nestMembers
                : LoadedClass.hasFile(host) ? Declaration.of(host).nestMembers() : new Class<?>[0];
        Class<?>[] nest = new Class<?>[members.length + 1];
        nest[0] = host;
        System.arraycopy(members, 0, nest, 1, members.length);
        return nest;
    }

    @Substitute
    Class<?>[] getPermittedSubclasses() {
        return !sealed ? null
                : OpenWorld.isOn() ? Declaration.of(type()).permitted() : RelatedClasses.of(type()).permitted.clone();
    }

    @Substitute
    boolean isSealed() {
        return sealed;
    }

    @Substitute
    private int getClassFileVersion0() {
        return classFileVersion;
    }

    @Substitute
    private String getGenericSignature0() {
        return Attribute.signature(Declaration.describes(type()) ? Declaration.of(type()).self.signature : signature);
    }

    @Substitute
    byte[] getRawAnnotations() {
        return Attribute.bytes(Declaration.describes(type()) ? Declaration.of(type()).self.annotations : annotations);
    }

    @Substitute
    byte[] getRawTypeAnnotations() {
        return Attribute.bytes(
                Declaration.describes(type()) ? Declaration.of(type()).self.typeAnnotations : typeAnnotations);
    }

    @Substitute
    Constants.Target_ConstantPool getConstantPool() {
        return Constants.Target_ConstantPool.over(
                Declaration.describes(type()) ? Declaration.of(type()).constants : annotationConstants);
    }

    @Alias
    private native AnnotationData createAnnotationData(int redefinitions);

    /**
     * This method and the next avoid {@code Unsafe}, whose use would make the image keep the caches filled at build
     * time.
     */
    @Substitute
    private AnnotationData annotationData() {
        AnnotationData known = annotationData;
        return known != null ? known : (annotationData = createAnnotationData(0));
    }

    @Substitute
    boolean casAnnotationType(AnnotationType expected, AnnotationType replacement) {
        synchronized (AnnotationType.class) {
            boolean matches = annotationType == expected;
            if (matches) {
                annotationType = replacement;
            }
            return matches;
        }
    }

    @Substitute
    URL getResource(String name) {
        String path = resolveName(name);
        Module module = type().getModule();
        if (OpenWorld.isOn() && !Loaders.isBuiltIn(module.getClassLoader())) {
            return DefiningLoaders.resource(module, path, Reflection.getCallerClass());
        }
        boolean isRefused = Resource.mayHide(module, path)
                && !Resource.shows(module, path, Reflection.getCallerClass());
        return isRefused ? null : Resource.url(Resource.first(Resource.moduleOf(type()), path));
    }

    @Substitute
    InputStream getResourceAsStream(String name) {
        String path = resolveName(name);
        Module module = type().getModule();
        if (OpenWorld.isOn() && !Loaders.isBuiltIn(module.getClassLoader())) {
            return DefiningLoaders.openResource(module, path, Reflection.getCallerClass());
        }
        boolean isRefused = Resource.mayHide(module, path)
                && !Resource.shows(module, path, Reflection.getCallerClass());
        return isRefused ? null : Resource.open(Resource.moduleOf(type()), path);
    }

    @Alias
    private native String resolveName(String name);

    @Substitute
    Package getPackage() {
        // The boot loader knows no package of a dynamic module.
        boolean isProxy = proxy != null || OpenWorld.isOn() && Proxy.class.isAssignableFrom(type())
                && TypeTests.isDefined(type());
        boolean isBootProxy = isProxy && getClassLoader() == null && Modifier.isPublic(type().getModifiers());
        return type().isPrimitive() || type().isArray() || isBootProxy ? null : Packages.of(type());
    }

    @Substitute
    @ForceInline
    Module getModule() {
        return hasFixedLoader ? module : proxy.adoptedModule(module);
    }

    @Substitute
    @ForceInline
    ClassLoader getClassLoader() {
        return hasFixedLoader ? classLoader : proxy.adoptedModule(module).getClassLoader();
    }

    @Substitute
    @ForceInline
    ClassLoader getClassLoader0() {
        return getClassLoader();
    }

    @Substitute
    ProtectionDomain getProtectionDomain() {
        return type().getClassLoader() == null || proxy != null ? Loaders.Domains.SYSTEM : Loaders.Domains.APPLICATION;
    }

    @TargetClass(value = Class.class, innerClass = "ReflectionData")
    static final class ReflectionData {
        @Alias
        ReflectionData(int redefinitions) {}
    }

    @TargetClass(value = Class.class, innerClass = "AnnotationData")
    static final class AnnotationData {}

    @TargetClass(className = "sun.reflect.annotation.AnnotationType")
    static final class AnnotationType {}

    @TargetClass(className = "sun.reflect.generics.repository.ClassRepository")
    static final class ClassRepository {}
}
