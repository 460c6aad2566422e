package rimage.rt.reflect;

import rimage.rt.loaders.ServiceProvider;
import rimage.rt.resources.Resource;

/** What build-time code asks of the builder, which answers from the whole class path. */
public final class Reflector {
    private Reflector() {}

    static native MemberList members(Class<?> type, int kind);

    static native RelatedClasses related(Class<?> type);

    static native Invoker invoker(Member member, boolean special);

    /** Null unless the list is valid. */
    static native ProxyClass proxy(int home, Class<?>[] interfaces);

    /** From that module or, for null, the class path. Null if there is no such file. */
    public static native byte[] resource(String module, String name);

    /** Every file of that name. */
    public static native Resource[] resources(String name);

    /** Null if there are none. */
    public static native ServiceProvider[] providers(Class<?> service);
}
