package rimage.rt.open;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import rimage.rt.lang.Target_Class;
import rimage.rt.reflect.ArrayReflection;

/** Resolves sites (JVMS 5.4.3), with the linking exceptions of chapter 6. */
final class Resolution {
    private Resolution() {}

    /** Returns what an instruction needs of the site, after initializing the class that it must. */
    static Object link(LoadedClass user, int number) {
        Object link = user.links[number];
        if (link != null) {
            return link;
        }
        Site site = user.sites[number];
        link = resolve(user, site);
        Class<?> needed = site.kind == Site.NEW ? (Class<?>) link : null;
        if (link instanceof LoadedMember member) {
            needed = member.owner.type;
            link = member instanceof LoadedField field ? field.cell() : ((LoadedMethod) member).direct;
        }
        if (needed != null) {
            Initialization.ensure(needed);
        }
        if (needed == null || Target_Class.of(needed).initialized) {
            user.links[number] = link;
        }
        return link;
    }

    /** The first outcome of a site holds for all threads. */
    static Object resolve(LoadedClass user, Site site) {
        if (site.outcome == null) {
            Object outcome;
            try {
                outcome = resolveAfresh(user, site);
            } catch (LinkageError failure) {
                outcome = failure;
            }
            synchronized (site) {
                site.outcome = site.outcome == null ? outcome : site.outcome;
            }
        }
        if (site.outcome instanceof LinkageError failure) {
            throw failure;
        }
        return site.outcome;
    }

    private static Object resolveAfresh(LoadedClass user, Site site) {
        return switch (site.kind) {
            case Site.STRING -> site.owner.intern();
            case Site.CLASS -> resolveClass(user, site.owner);
            case Site.FIELD -> resolveField(user, site);
            case Site.METHOD -> resolveMethod(user, site);
            case Site.NESTED_ARRAYS -> new NestedArrays(resolveClass(user, site.owner));
            case Site.NEW -> {
                Class<?> type = resolveClass(user, site.owner);
                if (Modifier.isAbstract(type.getModifiers()) || type.isInterface()) {
                    throw new InstantiationError(type.getName());
                } else if (type == Class.class || LoadedClass.of(type).header == null) {
                    throw new IllegalAccessError(type.getName());
                }
                yield type;
            }
            default -> Bootstraps.resolve(user, site);
        };
    }

    static Class<?> resolveClass(LoadedClass user, String name) {
        Class<?> type = user.load(name);
        if (!user.isTrusted) {
            Access.checkClass(user.type, type);
        }
        return type;
    }

    static LoadedField findField(Class<?> type, String name, String descriptor) {
        LoadedField found = LoadedClass.of(type).field(name, descriptor);
        for (Class<?> parent : type.getInterfaces()) {
            found = found != null ? found : findField(parent, name, descriptor);
        }
        return found != null || type.getSuperclass() == null
                ? found : findField(type.getSuperclass(), name, descriptor);
    }

    private static LoadedField resolveField(LoadedClass user, Site site) {
        Class<?> named = resolveClass(user, site.owner);
        LoadedField field = findField(named, site.name, site.descriptor);
        if (field == null) {
            throw new NoSuchFieldError("Class " + named.getName() + " does not have member field '"
                    + Descriptors.spell(site.descriptor) + " " + site.name + "'");
        }
        Access.checkMember(user, named, field);
        String described = (site.has(Site.STATIC) ? "static " : "non-static ") + "field " + named.getName() + "."
                + site.name;
        if (field.isStatic() != site.has(Site.STATIC)) {
            throw new IncompatibleClassChangeError("Expected " + described);
        } else if (site.has(Site.WRITES) && field.has(Modifier.FINAL)
                && (field.owner != user || site.has(Site.OUTSIDE_INITIALIZER) && user.header.version >= 53)) {
            throw new IllegalAccessError("Update to " + described.replace(" field ", " final field ")
                    + " attempted from a different " + (field.owner == user ? "method than the initializer method"
                            : "class (" + user.type.getName() + ") than the field's declaring class"));
        }
        Namespace.constrain(user.type, field.owner.type, site.descriptor);
        return field;
    }

    static LoadedMethod findMethod(Class<?> type, String name, String descriptor) {
        for (Class<?> next = type; next != null; next = next.isInterface() ? Object.class : next.getSuperclass()) {
            LoadedMethod found = LoadedClass.of(next).method(name, descriptor);
            // An interface inherits only the public instance methods of Object.
            if (name.equals("<init>") || found != null
                    && (!type.isInterface() || next == type || found.has(Modifier.PUBLIC) && !found.isStatic())) {
                return found;
            }
        }
        ArrayList<LoadedMethod> candidates = Selection.maximallySpecific(type, name, descriptor);
        for (LoadedMethod candidate : candidates) {
            if (!candidate.has(Modifier.ABSTRACT)) {
                return candidate;
            }
        }
        return candidates.isEmpty() ? null : candidates.getFirst();
    }

    /** Returns a static method itself, and for any other the {@link Routine} to call. */
    private static Object resolveMethod(LoadedClass user, Site site) {
        Class<?> named = resolveClass(user, site.owner);
        int kind = site.referenceKind();
        if (kind == Site.INVOKE_VIRTUAL && (named == MethodHandle.class || named == VarHandle.class)
                && HandleCall.isPolymorphic(user, named, site.name)) {
            return new HandleCall(user, site, named == VarHandle.class);
        }
        String spelled = "'" + Descriptors.spell(named.getName() + "." + site.name, site.descriptor) + "'";
        if (named.isInterface() != site.has(Site.IN_INTERFACE)) {
            throw new IncompatibleClassChangeError(switch (kind) {
                case Site.INVOKE_VIRTUAL -> "Found interface " + named.getName() + ", but class was expected";
                case Site.INVOKE_INTERFACE -> "Found class " + named.getName() + ", but interface was expected";
                default -> "Method " + spelled + " must be " + (named.isInterface() ? "Interface" : "")
                        + "Methodref constant";
            });
        }
        LoadedMethod method = findMethod(named, site.name, site.descriptor);
        if (method == null) {
            throw new NoSuchMethodError(spelled);
        } else if (!named.isArray() || !site.name.equals("clone")) {
            Access.checkMember(user, named, method);
        }
        if (method.isStatic() != (kind == Site.INVOKE_STATIC)) {
            throw new IncompatibleClassChangeError((kind == Site.INVOKE_STATIC ? "Expected static"
                    : kind == Site.INVOKE_VIRTUAL ? "Expecting non-static" : "Expected instance not static")
                    + " method '" + method + "'");
        }
        Namespace.constrain(user.type, method.owner.type, site.descriptor);
        return switch (kind) {
            case Site.INVOKE_STATIC -> method;
            case Site.INVOKE_SPECIAL -> special(user, named, method);
            // The verifier has not proved that the receiver implements the interface, so even a private method is
            // selected.
            default -> method.owner.type.isInterface() ? new Selection(method) : method.dispatched();
        };
    }

    /** A {@code super} call starts at the direct superclass, whichever class it names. */
    private static Routine special(LoadedClass user, Class<?> named, LoadedMethod resolved) {
        if (resolved.name.equals("<init>") || named == user.type || named.isInterface()) {
            return resolved.direct;
        }
        LoadedMethod selected = findMethod(user.type.isInterface() ? named : user.type.getSuperclass(), resolved.name,
                resolved.descriptor);
        if (selected == null || selected.isStatic()) {
            return resolved.direct;
        }
        Namespace.constrain(user.type, selected.owner.type, resolved.descriptor);
        return selected.direct;
    }

    private static final class NestedArrays extends Routine {
        private final Class<?> type;

        NestedArrays(Class<?> type) {
            this.type = type;
        }

        @Override
        void invoke(Frame caller, long[] code, int at) {
            int[] lengths = new int[(int) Instruction.b(code[at])];
            for (int i = 0; i < lengths.length; i++) {
                lengths[i] = Thunk.argumentInt(caller, code, at, i);
                if (lengths[i] < 0) {
                    throw new NegativeArraySizeException(Integer.toString(lengths[i]));
                }
            }
            Thunk.resultRef(caller, code, at, ArrayReflection.newNested(type, lengths, 0));
        }
    }
}
