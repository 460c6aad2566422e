package rimage.rt.invoke;

import java.lang.invoke.MethodHandle;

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
}
