package rimage.rt.open;

import java.lang.reflect.Modifier;
import rimage.rt.Throw;
import rimage.rt.Unsupported;

/** Access control (JVMS 5.4.4), and the checks on the supertypes of a class that is being defined (JVMS 5.3.5). */
final class Access {
    private Access() {}

    static boolean inSamePackage(Class<?> first, Class<?> second) {
        return first.getClassLoader() == second.getClassLoader()
                && first.getPackageName().equals(second.getPackageName());
    }

    /** A protected nested class is public in its class file. */
    private static boolean isPublic(Class<?> type) {
        return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    /** Returns why the module of {@code user} may not use the public class, or null if it may. */
    private static String moduleFault(Class<?> user, Class<?> type) {
        Module from = user.getModule();
        Module to = type.getModule();
        if (from == to || type.isPrimitive() || from.canRead(to) && to.isExported(type.getPackageName(), from)) {
            return null;
        }
        return "class " + user.getName() + " (in " + from + ") cannot access class " + type.getName() + " (in " + to
                + ") because " + (from.canRead(to) ? to + " does not export " + type.getPackageName() + " to " + from
                        : from + " does not read " + to);
    }

    static void checkClass(Class<?> user, Class<?> type) {
        while (type.isArray()) {
            type = type.getComponentType();
        }
        String fault = isPublic(type) ? moduleFault(user, type) : inSamePackage(user, type) ? null
                : "failed to access class " + type.getName() + " from class " + user.getName() + " ("
                        + Throw.whereabouts(type, user) + ")";
        if (fault != null) {
            throw new IllegalAccessError(fault);
        }
    }

    /** {@code named} is the class that the symbolic reference names. */
    static void checkMember(LoadedClass user, Class<?> named, LoadedMember member) {
        Class<?> owner = member.owner.type;
        if (user.isTrusted || member.has(Modifier.PUBLIC) || member.owner == user) {
            return;
        }
        boolean isInherited = member.has(Modifier.PROTECTED) && owner.isAssignableFrom(user.type)
                && (member.isStatic() || user.type.isAssignableFrom(named) || named.isAssignableFrom(user.type));
        if (member.has(Modifier.PRIVATE)
                ? user.nestHost() == owner.getNestHost() : isInherited || inSamePackage(user.type, owner)) {
            return;
        }
        throw new IllegalAccessError("class " + user.type.getName() + " tried to access "
                + (member.has(Modifier.ABSTRACT) ? "abstract " : "")
                + (member.has(Modifier.PROTECTED) ? "protected " : "")
                + (member.has(Modifier.PRIVATE) ? "private " : "")
                + (member instanceof LoadedField
                        ? "field " + owner.getName() + "." + member.name : "method '" + member + "'")
                + " (" + Throw.whereabouts(user.type, owner) + ")");
    }

    static void checkSupertypes(LoadedClass loaded, Class<?> superclass, Class<?>[] interfaces) {
        String subject = "class " + loaded.type.getName();
        if (superclass.isInterface()) {
            throw new IncompatibleClassChangeError(subject + " has interface " + superclass.getName()
                    + " as super class");
        } else if (Modifier.isFinal(superclass.getModifiers())
                || (headerOf(loaded, superclass).flags & Modifier.FINAL) != 0) {
            throw new IncompatibleClassChangeError(subject + " cannot inherit from final class "
                    + superclass.getName());
        }
        checkSupertype(loaded, superclass);
        for (Class<?> parent : interfaces) {
            if (!parent.isInterface()) {
                throw new IncompatibleClassChangeError(subject + " can not implement " + parent.getName()
                        + ", because it is not an interface (" + Throw.whereabouts(parent) + ")");
            }
            checkSupertype(loaded, parent);
        }
        for (Class<?> next = superclass; next != null; next = next.getSuperclass()) {
            for (LoadedMethod upper : LoadedClass.of(next).methods) {
                LoadedMethod lower = upper.has(Modifier.FINAL) ? loaded.method(upper.name, upper.descriptor) : null;
                if (lower != null && Selection.overrides(lower, upper)) {
                    throw new IncompatibleClassChangeError(
                            subject + " overrides final method " + next.getName() + "." + upper.name
                                    + upper.descriptor);
                }
            }
        }
    }

    /** Compiled code assumes that the runtime's own classes have no other subtypes. */
    private static Header headerOf(LoadedClass loaded, Class<?> supertype) {
        Header header = LoadedClass.of(supertype).header;
        if (header == null) {
            throw Unsupported.feature("Defining " + loaded.type.getName() + ", a subtype of " + supertype.getName()
                    + ", at run time");
        }
        return header;
    }

    private static String placed(Class<?> type) {
        Module module = type.getModule();
        return type.getName() + " is in module '" + (module.isNamed() ? module.getName() : "unnamed module")
                + "' with loader " + Throw.loaderName(type.getClassLoader());
    }

    private static void checkSupertype(LoadedClass loaded, Class<?> supertype) {
        Class<?> type = loaded.type;
        String[] permitted = headerOf(loaded, supertype).permitted;
        if (permitted != null && type.getModule() != supertype.getModule()) {
            throw new IncompatibleClassChangeError("Failed same module check: subclass " + placed(type)
                    + ", and sealed class " + placed(supertype));
        } else if (permitted != null && (type.isHidden()
                || !Descriptors.lists(permitted, loaded.header.name)
                || !isPublic(type) && !inSamePackage(type, supertype))) {
            throw new IncompatibleClassChangeError("Failed listed permitted subclass check: class " + type.getName()
                    + " is not a permitted subclass of " + supertype.getName());
        }
        String role = supertype.isInterface() ? "superinterface" : "superclass";
        String fault = isPublic(supertype) ? moduleFault(type, supertype) : null;
        if (fault != null) {
            throw new IllegalAccessError(role + (supertype.isInterface() ? "" : " access") + " check failed: " + fault);
        } else if (!isPublic(supertype) && !inSamePackage(type, supertype)) {
            throw new IllegalAccessError("class " + type.getName() + " cannot access its " + role + " "
                    + supertype.getName() + " (" + Throw.whereabouts(type, supertype) + ")");
        }
    }
}
