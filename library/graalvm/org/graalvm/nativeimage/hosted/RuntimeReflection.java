package org.graalvm.nativeimage.hosted;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import rimage.hosted.Requests;

/** Adds reflection metadata. Every member of a class that is registered in any way can be queried. */
public final class RuntimeReflection {
    private RuntimeReflection() {}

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

    public static void register(boolean isWritable, Field... fields) {
        register(fields);
    }

    public static void register(boolean isWritable, boolean allowsUnsafe, Field... fields) {
        register(fields);
    }

    public static void registerForReflectiveInstantiation(Class<?>... classes) {
        for (Class<?> type : classes) {
            Requests.type(type, ", \"methods\": [{\"name\": \"<init>\", \"parameterTypes\": []}]");
        }
    }

    public static void registerAsQueried(Executable... methods) {
        for (Executable method : methods) {
            register(method.getDeclaringClass());
        }
    }

    public static void registerClassLookup(String name) {
        Requests.type(name, "");
    }

    public static void registerMethodLookup(Class<?> type, String name, Class<?>... parameterTypes) {
        Requests.type(type, "");
    }

    public static void registerConstructorLookup(Class<?> type, Class<?>... parameterTypes) {
        Requests.type(type, "");
    }

    public static void registerFieldLookup(Class<?> type, String name) {
        Requests.type(type, "");
    }

    public static void registerAllFields(Class<?> type) {
        Requests.type(type, ", \"allPublicFields\": true");
    }

    public static void registerAllDeclaredFields(Class<?> type) {
        Requests.type(type, ", \"allDeclaredFields\": true");
    }

    public static void registerAllMethods(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllDeclaredMethods(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllConstructors(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllDeclaredConstructors(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllClasses(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllDeclaredClasses(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllNestMembers(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllPermittedSubclasses(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllRecordComponents(Class<?> type) {
        Requests.type(type, "");
    }

    public static void registerAllSigners(Class<?> type) {
        Requests.type(type, "");
    }
}
