package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * Resolves the {@code MethodHandle} constants of class files. Each kind has a method of its own, from whose constant
 * arguments the build learns what to register.
 */
public final class HandleConstants {
    private HandleConstants() {}

    public static MethodHandle method(Class<?> caller, int kind, Class<?> owner, String name, Object type) {
        return MemberNames.Target_MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, type);
    }

    public static MethodHandle special(Class<?> caller, int kind, Class<?> owner, String name, Object type) {
        return MemberNames.Target_MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, type);
    }

    public static MethodHandle constructor(Class<?> caller, int kind, Class<?> owner, String name, Object type) {
        return MemberNames.Target_MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, type);
    }

    public static MethodHandle field(Class<?> caller, int kind, Class<?> owner, String name, Object type) {
        return MemberNames.Target_MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, type);
    }

    /** Returns the lookup that a bootstrap method gets for a site in this class. */
    public static MethodHandles.Lookup lookupIn(Class<?> caller) {
        return (MethodHandles.Lookup) (Object) new Target_Lookup(caller);
    }

    @TargetClass(MethodHandles.Lookup.class)
    static final class Target_Lookup {
        @Alias
        Target_Lookup(Class<?> caller) {}
    }
}
