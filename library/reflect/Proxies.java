package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.Objects;
import rimage.rt.annotate.Original;
import rimage.rt.loaders.Loaders;
import rimage.rt.open.OpenWorld;

/** Implements {@code java.lang.reflect.Proxy} with proxy classes that the compiler has generated. */
final class Proxies {
    /** The kinds of class loader. A list of interfaces has one proxy class for each kind, in its own dynamic module. */
    private static final int APPLICATION = 0, PLATFORM = 1, BOOT = 2, CUSTOM = 3;

    private Proxies() {}

    /** Every method of a proxy class calls this. */
    static Object dispatch(Proxy proxy, int index, Object[] arguments) throws Throwable {
        ProxyClass type = Mirror.from(proxy.getClass()).proxy;
        try {
            return ((Target_Proxy) (Object) proxy).h
                    .invoke(proxy, type.method(index), arguments.length == 0 ? null : arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw type.declares(index, checked) ? checked : new UndeclaredThrowableException(checked);
        }
    }

    /** In an open image, returns null if the JDK must generate the class. */
    private static ProxyClass find(ClassLoader loader, Class<?>[] interfaces) {
        if (OpenWorld.isOn()) {
            return Loaders.isBuiltIn(loader) ? ProxyClass.inImage(homeOf(loader), interfaces) : null;
        }
        validate(loader, interfaces);
        if (!Loaders.isBuiltIn(loader)) {
            return ProxyClass.adopt(CUSTOM, loader, interfaces);
        }
        return ProxyClass.of(homeOf(loader), interfaces);
    }

    private static int homeOf(ClassLoader loader) {
        return loader == null ? BOOT : loader.getParent() == null ? PLATFORM : APPLICATION;
    }

    /** Throws the JDK's exception if the loader cannot have a proxy class for these interfaces. */
    private static void validate(ClassLoader loader, Class<?>[] interfaces) {
        for (int i = 0; i < interfaces.length; i++) {
            String name = interfaces[i].getName();
            if (!interfaces[i].isInterface()) {
                throw new IllegalArgumentException(name + " is not an interface");
            }
            if (interfaces[i].isSealed()) {
                throw new IllegalArgumentException(name + " is a sealed interface");
            }
            if (!sees(loader, interfaces[i])) {
                throw new IllegalArgumentException(name + " referenced from a method is not visible from class loader: "
                        + (loader == null ? "null" : ((Loaders.Target_ClassLoader) (Object) loader).nameAndId));
            }
            if (Arrays.asList(interfaces).indexOf(interfaces[i]) < i) {
                throw new IllegalArgumentException("repeated interface: " + name);
            }
        }
        String home = null;
        for (Class<?> type : interfaces) {
            if (!Modifier.isPublic(type.getModifiers())) {
                if (home != null && !home.equals(type.getPackageName())) {
                    throw new IllegalArgumentException("cannot have non-public interfaces in different packages");
                }
                if (type.getClassLoader() != loader) {
                    throw new IllegalArgumentException("non-public interface is not defined by the given loader");
                }
                home = type.getPackageName();
            }
        }
    }

    private static boolean sees(ClassLoader loader, Class<?> type) {
        if (Loaders.isBuiltIn(loader)) {
            return Classes.isSeenBy(loader, type);
        }
        try {
            return loader.loadClass(type.getName()) == type;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    @TargetClass(Proxy.class)
    static final class Target_Proxy {
        @Alias
        InvocationHandler h;

        @Original("newProxyInstance")
        private static native Object ofGeneratedClass(ClassLoader loader, Class<?>[] interfaces, InvocationHandler h);

        @Original("getProxyClass")
        private static native Class<?> generatedClass(ClassLoader loader, Class<?>[] interfaces);

        @Original("isProxyClass")
        private static native boolean isGenerated(Class<?> type);

        @Substitute
        static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
            Objects.requireNonNull(handler);
            ProxyClass compiled = find(loader, interfaces);
            if (OpenWorld.isOn() && compiled == null) {
                return ofGeneratedClass(loader, interfaces, handler);
            }
            Target_Proxy proxy = (Target_Proxy) compiled.allocator.run();
            proxy.h = handler;
            return proxy;
        }

        @Substitute
        static Class<?> getProxyClass(ClassLoader loader, Class<?>[] interfaces) {
            ProxyClass compiled = find(loader, interfaces);
            return OpenWorld.isOn() && compiled == null ? generatedClass(loader, interfaces) : compiled.type;
        }

        @Substitute
        static boolean isProxyClass(Class<?> type) {
            return Mirror.from(type).proxy != null || OpenWorld.isOn() && isGenerated(type);
        }

        @Substitute
        static Object invokeDefault(Object proxy, Method method, Object[] arguments, Class<?> caller) throws Throwable {
            if (!isProxyClass(proxy.getClass())) {
                throw new IllegalArgumentException("'proxy' is not a proxy instance");
            }
            if (!method.isDefault()) {
                throw new IllegalArgumentException("\"" + method + "\" is not a default method");
            }
            if (!method.getDeclaringClass().isInstance(proxy)) {
                throw new IllegalArgumentException("Can't invoke method: " + method);
            }
            Member member = Members.of(method);
            return member.invoker(true).invoke(proxy, Accessors.converted(member, arguments));
        }
    }
}
