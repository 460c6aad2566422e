package rimage.hosted;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Set;
import rimage.rt.Builder;
import rimage.rt.reflect.Missing;

/** Passes the registrations of build-time code to the builder. Most are encoded as reachability metadata. */
public final class Requests {
    public static final String SERIALIZABLE = ", \"serializable\": true";

    private Requests() {}

    /** The argument is a whole {@code reachability-metadata.json} document. */
    private static native void addMetadata(String json);

    private static native void addContents(String name, byte[] contents);

    private static native void addChoice(String name, boolean isForBuildTime);

    private static native void addProperty(String key, String value);

    private static native void addExcludedProvider(String name);

    private static boolean isBuilding() {
        if (!Builder.isBuilding()) {
            throw new IllegalStateException("org.graalvm.nativeimage.hosted works only while the image is built");
        }
        return true;
    }

    public static void choose(String name, boolean isForBuildTime) {
        if (isBuilding()) {
            addChoice(name, isForBuildTime);
            // On GraalVM the empty name covers the JDK too, so the image keeps the build's own log manager.
            if (name.isEmpty() && isForBuildTime && System.getProperty("java.util.logging.manager") != null) {
                addChoice("java.util.logging.LogManager", true);
            }
        }
    }

    public static void property(String key, String value) {
        if (isBuilding()) {
            addProperty(key, value);
        }
    }

    public static void excludeProvider(String name) {
        if (isBuilding()) {
            addExcludedProvider(name);
        }
    }

    public static void contents(String name, byte[] contents) {
        if (isBuilding()) {
            addContents(name, contents);
        }
    }

    public static void resource(Module module, String kind, String name) {
        String extra = module == null || !module.isNamed() ? "" : ", \"module\": " + Missing.quoted(module.getName());
        if (isBuilding()) {
            addMetadata("{\"resources\": [{\"" + kind + "\": " + Missing.quoted(name) + extra + "}]}");
        }
    }

    /** Adds a reflection entry. {@code extra} holds further JSON members, each preceded by a comma. */
    public static void entry(String type, String extra) {
        if (isBuilding()) {
            addMetadata("{\"reflection\": [{\"type\": " + type + extra + "}]}");
        }
    }

    public static String name(Class<?> type) {
        return Missing.quoted(type.getTypeName());
    }

    public static void type(String name, String extra) {
        entry(Missing.quoted(name), extra);
    }

    public static void type(Class<?> type, String extra) {
        if (Proxy.isProxyClass(type)) {
            proxy(type.getInterfaces(), extra);
        } else {
            entry(name(type), extra);
        }
    }

    public static void proxy(Class<?>[] interfaces, String extra) {
        entry("{\"proxy\": " + Missing.names(interfaces) + "}", extra);
    }

    public static void method(Executable method) {
        String name = Missing.quoted(method instanceof Constructor ? "<init>" : method.getName());
        String parameters = Missing.names(method.getParameterTypes());
        type(method.getDeclaringClass(),
                ", \"methods\": [{\"name\": " + name + ", \"parameterTypes\": " + parameters + "}]");
    }

    public static void field(Field field) {
        type(field.getDeclaringClass(), ", \"fields\": [{\"name\": " + Missing.quoted(field.getName()) + "}]");
    }

    /** Registers the class for serialization and, recursively, the declared types of its serialized fields. */
    public static void associatedClasses(Class<?> type, Set<Class<?>> seen) {
        if (type == null || !Serializable.class.isAssignableFrom(type) || !seen.add(type)) {
            return;
        }
        type(type, SERIALIZABLE);
        associatedClasses(type.isArray() ? type.getComponentType() : type.getSuperclass(), seen);
        for (Field field : type.getDeclaredFields()) {
            if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                associatedClasses(field.getType(), seen);
            }
        }
    }
}
