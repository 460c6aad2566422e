package org.graalvm.nativeimage.hosted;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import rimage.hosted.Requests;

/** Adds entries as {@code jni-config.json} does. */
public final class RuntimeJNIAccess {
    private RuntimeJNIAccess() {}

    public static void register(Class<?>... classes) {
        for (Class<?> type : classes) {
            Requests.type(type, "");
        }
    }

    public static void register(Executable... methods) {
        for (Executable method : methods) {
            Requests.method(method);
        }
    }

    public static void register(Field... fields) {
        for (Field field : fields) {
            Requests.field(field);
        }
    }
}
