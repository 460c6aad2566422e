package org.graalvm.nativeimage.hosted;

import java.lang.invoke.MethodHandle;

/** An image can make foreign calls of any shape, so there is nothing to register. */
public final class RuntimeForeignAccess {
    private RuntimeForeignAccess() {}

    public static void registerForDowncall(Object descriptor, Object... options) {}

    public static void registerForUpcall(Object descriptor, Object... options) {}

    public static void registerForDirectUpcall(MethodHandle target, Object descriptor, Object... options) {}
}
