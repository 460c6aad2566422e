package org.graalvm.nativeimage.hosted;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;

/** Adds entries as {@code jni-config.json} does. JNI and reflection share the same metadata. */
public final class RuntimeJNIAccess {
    private RuntimeJNIAccess() {}

    public static void register(Class<?>... classes) {
        RuntimeReflection.register(classes);
    }

    public static void register(Executable... methods) {
        RuntimeReflection.register(methods);
    }

    public static void register(Field... fields) {
        RuntimeReflection.register(fields);
    }
}
