package org.graalvm.nativeimage.hosted;

import java.util.HashSet;
import rimage.hosted.Requests;

/** Lets the image write and read instances of classes. */
public final class RuntimeSerialization {
    private RuntimeSerialization() {}

    public static void register(Class<?>... classes) {
        for (Class<?> type : classes) {
            Requests.type(type, Requests.SERIALIZABLE);
        }
    }

    public static void registerIncludingAssociatedClasses(Class<?> type) {
        Requests.associatedClasses(type, new HashSet<>());
    }

    public static void registerWithTargetConstructorClass(Class<?> type, Class<?> base) {
        Requests.type(type, Requests.SERIALIZABLE + ", \"customTargetConstructorClass\": " + Requests.name(base));
    }

    public static void registerLambdaCapturingClass(Class<?> type) {
        Requests.entry("{\"lambda\": {\"declaringClass\": " + Requests.name(type) + "}}", Requests.SERIALIZABLE);
    }

    public static void registerProxyClass(Class<?>... interfaces) {
        Requests.proxy(interfaces, Requests.SERIALIZABLE);
    }
}
