package rimage.rt.reflect;

import java.lang.reflect.Method;
import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Reset;
import rimage.rt.loaders.Loaders;
import rimage.rt.loaders.Modules;

/** Describes a proxy class that the compiler has generated. */
final class ProxyClass {
    Class<?> type;
    /** The kind of loader that the class is for, as {@link Proxies} numbers them. */
    private byte home;
    private Class<?>[] interfaces;
    Invoker allocator;
    /** For each proxy method, the interface methods that it implements. The invocation handler is given the first. */
    Member[][] declarations;

    @Reset
    private Method[] methods;

    /** The dynamic module of the loader that has adopted the class, or null. */
    private volatile Module adopted;

    private ProxyClass() {}

    static ProxyClass of(int home, Class<?>[] interfaces) {
        if (Builder.isBuilding()) {
            return Reflector.proxy(home, interfaces);
        }
        ProxyClass found = inImage(home, interfaces);
        if (found == null) {
            throw Missing.proxy(interfaces);
        }
        return found;
    }

    @ForceInline
    static ProxyClass inImage(int home, Class<?>[] interfaces) {
        for (ProxyClass proxy : Tables.proxies) {
            if (proxy.home == home && Arrays.equals(proxy.interfaces, interfaces)
                    && Classes.isVisible(Mirror.from(proxy.type).conditions)) {
                return proxy;
            }
        }
        return null;
    }

    /**
     * Finds the proxy class for a loader that the program has made. All such loaders share the class, and it belongs to
     * the first. The builder generates these classes only if this method is reachable.
     */
    @DontInline
    static synchronized ProxyClass adopt(int home, ClassLoader loader, Class<?>[] interfaces) {
        ProxyClass proxy = of(home, interfaces);
        Loaders.Target_ClassLoader owner = (Loaders.Target_ClassLoader) (Object) loader;
        if (proxy.adopted == null) {
            if (owner.proxyModule == null) {
                owner.proxyModule = Modules.copyFor(loader, proxy.type.getModule());
            }
            proxy.adopted = owner.proxyModule;
        }
        return proxy;
    }

    Module adoptedModule(Module otherwise) {
        Module known = adopted;
        return known != null ? known : otherwise;
    }

    @ForceInline
    Method method(int index) {
        Method[] known = methods;
        Method method = known != null ? known[index] : null;
        return method != null ? method : makeMethod(index);
    }

    @DontInline
    private Method makeMethod(int index) {
        Method[] known = methods != null ? methods : (methods = new Method[declarations.length]);
        Method method = (Method) (Object) Members.Target_Method.from(declarations[index][0], index).copy();
        NativeMemory.UNSAFE.storeStoreFence();
        return known[index] = method;
    }

    /** Whether every declaration of the method allows it to throw this exception. */
    boolean declares(int index, Throwable thrown) {
        for (Member declaration : declarations[index]) {
            boolean isDeclared = false;
            for (Class<?> exception : declaration.exceptions) {
                isDeclared |= exception.isInstance(thrown);
            }
            if (!isDeclared) {
                return false;
            }
        }
        return true;
    }
}
