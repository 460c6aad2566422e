package org.graalvm.nativeimage.hosted;

import java.lang.invoke.MethodHandle;

/** Accepts and ignores registrations of foreign calls, since an image can make calls of any shape. */
public final class RuntimeForeignAccess {
    private RuntimeForeignAccess() {}

    public static void registerForDowncall(Object descriptor, Object... options) {}

    public static void registerForUpcall(Object descriptor, Object... options) {}

    public static void registerForDirectUpcall(MethodHandle target, Object descriptor, Object... options) {}
}
