package rimage.rt.reflect;

import rimage.rt.loaders.ServiceProvider;
import rimage.rt.resources.Resource;

/** Reflection for build-time code. The builder implements these methods from the whole class path, with no metadata. */
public final class Reflector {
    private Reflector() {}

    static native MemberList members(Class<?> type, int kind);

    static native RelatedClasses related(Class<?> type);

    static native Invoker invoker(Member member, boolean special);

    /** Returns null if the list of interfaces is invalid. */
    static native ProxyClass proxy(int home, Class<?>[] interfaces);

    /**
     * Reads a file of the module, or of the class path if {@code module} is null. Returns null if there is no such
     * file.
     */
    public static native byte[] resource(String module, String name);

    /** Returns every file of this name. */
    public static native Resource[] resources(String name);

    /** Returns null if the service has no providers. */
    public static native ServiceProvider[] providers(Class<?> service);
}
