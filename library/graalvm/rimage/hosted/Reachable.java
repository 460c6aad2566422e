package rimage.hosted;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;

/** Queries of what the reachability analysis has found so far. The builder implements the native methods. */
final class Reachable {
    private Reachable() {}

    static native boolean hasClass(Class<?> type);

    /** The descriptor is null for a field. */
    private static native boolean hasMember(Class<?> owner, String name, String descriptor);

    /** Returns the reachable subtypes, including the base itself, in name order. */
    static native Class<?>[] subtypes(Class<?> base);

    /** Returns the instances in the order in which they were reached, leaving out the first {@code skipped}. */
    static native Object[] instances(Class<?> type, int skipped);

    static boolean has(Object element) {
        return switch (element) {
            case Class<?> type -> hasClass(type);
            case Field field -> hasMember(field.getDeclaringClass(), field.getName(), null);
            case Method method -> has(method, method.getName(), method.getReturnType());
            case Constructor<?> constructor -> has(constructor, "<init>", void.class);
            default -> throw new IllegalArgumentException(element + " is no class, field, method or constructor");
        };
    }

    private static boolean has(Executable method, String name, Class<?> result) {
        StringBuilder descriptor = new StringBuilder("(");
        for (Class<?> parameter : method.getParameterTypes()) {
            descriptor.append(parameter.descriptorString());
        }
        return hasMember(method.getDeclaringClass(), name, descriptor + ")" + result.descriptorString());
    }

    /** Returns the reachable overrides, including the base itself if it is reachable. */
    static Set<Executable> overrides(Executable base) {
        Set<Executable> found = new LinkedHashSet<>();
        if (has(base)) {
            found.add(base);
        }
        if (base instanceof Method && (base.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0) {
            for (Class<?> subtype : subtypes(base.getDeclaringClass())) {
                for (Method method : subtype.getDeclaredMethods()) {
                    if (method.getName().equals(base.getName())
                            && Arrays.equals(method.getParameterTypes(), base.getParameterTypes()) && has(method)) {
                        found.add(method);
                    }
                }
            }
        }
        return found;
    }
}
