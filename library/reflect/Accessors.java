package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.FieldAccessor;
import jdk.internal.reflect.MethodAccessor;
import rimage.rt.Builder;
import rimage.rt.Kinds;
import rimage.rt.annotate.Reset;
import rimage.rt.annotate.RunTimeOnly;
import rimage.rt.lang.Frames;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.TypeTests;

/**
 * Implements {@code Method.invoke} and {@code Constructor.newInstance} with compiled invokers, in place of the JDK's
 * method handles.
 */
final class Accessors {
    private Accessors() {}

    /** Checks the arguments, and widens each primitive to its parameter's type. */
    static Object[] converted(Member member, Object[] arguments) {
        Class<?>[] types = member.parameterTypes;
        int count = arguments == null ? 0 : arguments.length;
        if (count != types.length) {
            throw new IllegalArgumentException("wrong number of arguments: " + count + " expected: " + types.length);
        }
        Object[] converted = new Object[count];
        for (int i = 0; i < count; i++) {
            Object argument = arguments[i];
            if (!Values.fits(argument, types[i])) {
                throw new IllegalArgumentException("argument type mismatch");
            }
            converted[i] = Values.widen(argument, types[i]);
        }
        return converted;
    }

    private static Object call(Invoker invoker, Object receiver, Object[] arguments) throws InvocationTargetException {
        try {
            return invoker.invoke(receiver, arguments);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    private record OfMethod(Member member) implements MethodAccessor {
        @Override
        public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
            if (member.isStatic()) {
                Classes.initializeIfAble(member.owner);
            } else if (!member.owner.isAssignableFrom(receiver.getClass())) {
                throw new IllegalArgumentException(
                        "object of type " + receiver.getClass().getName() + " is not an instance of "
                        + member.owner.getName());
            }
            return call(member.invoker(false), receiver, converted(member, arguments));
        }

        @Override
        public Object invoke(Object receiver, Object[] arguments, Class<?> caller) throws InvocationTargetException {
            return invoke(receiver, arguments);
        }
    }

    private record OfConstructor(Member member) implements ConstructorAccessor {
        @Override
        public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
            if (Modifier.isAbstract(member.owner.getModifiers())) {
                throw new InstantiationException();
            }
            Classes.initializeIfAble(member.owner);
            return call(member.invoker(false), null, converted(member, arguments));
        }
    }

    /** Makes an instance of a class by running the constructor of a superclass, as serialization does. */
    private record ForSerialization(Class<?> type, Member member) implements ConstructorAccessor {
        @Override
        public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
            Object instance = Classes.allocate(type);
            if (member.owner != Object.class) {
                call(member.invoker(true), instance, converted(member, arguments));
            }
            return instance;
        }
    }

    @TargetClass(className = "jdk.internal.reflect.ReflectionFactory")
    static final class Target_ReflectionFactory {
        @Substitute
        MethodAccessor newMethodAccessor(Method method, boolean callerSensitive) {
            return new OfMethod(Members.of(method));
        }

        @Substitute
        ConstructorAccessor newConstructorAccessor(Constructor<?> constructor) {
            return new OfConstructor(Members.of(constructor));
        }

        @Substitute
        FieldAccessor newFieldAccessor(Field field, boolean override) {
            Member member = Members.of(field);
            return new FieldAccess(member, Kinds.of(member.type),
                    Modifier.isFinal(member.modifiers) && (!override || member.isTrustedFinal()));
        }

        @Substitute
        private Constructor<?> generateConstructor(Class<?> type, Constructor<?> inherited) {
            if (!inherited.getDeclaringClass().isAssignableFrom(type)) {
                throw new UnsupportedOperationException(inherited + " not a superclass of " + type.getName());
            }
            Member member = Members.of(inherited);
            Members.Target_Constructor constructor = Members.Target_Constructor.from(member, 0);
            constructor.constructorAccessor = new ForSerialization(type, member);
            ((Target_AccessibleObject) (Object) constructor).override = true;
            return (Constructor<?>) (Object) constructor;
        }
    }

    @TargetClass(java.lang.reflect.AccessibleObject.class)
    static final class Target_AccessibleObject {
        @Alias
        boolean override;

        /** The last caller that has had access, whatever the target. */
        @Inject
        @Reset
        Class<?> admitted;

        /** The original caches its last caller in weak references, which would start the reference handler thread. */
        @Substitute
        final boolean verifyAccess(Class<?> caller, Class<?> owner, Class<?> target, int modifiers) {
            if (!Builder.isBuilding() && caller == admitted) {
                return true;
            }
            boolean hasAccess = jdk.internal.reflect.Reflection.verifyMemberAccess(caller, owner, target, modifiers);
            if (hasAccess && !Builder.isBuilding() && !Modifier.isProtected(modifiers)
                    && !(OpenWorld.isOn() && TypeTests.isDefined(caller))) {
                admitted = caller;
            }
            return hasAccess;
        }
    }

    @TargetClass(className = "jdk.internal.reflect.Reflection")
    static final class Target_Reflection {
        @Substitute
        static boolean areNestMates(Class<?> first, Class<?> second) {
            return first.getNestHost() == second.getNestHost();
        }

        /** Returns the flags of the class file's header, in which a protected nested class is public. */
        @Substitute
        static int getClassAccessFlags(Class<?> type) {
            int modifiers = type.getModifiers();
            int flags = modifiers & ~(Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC);
            return Modifier.isProtected(modifiers) ? flags | Modifier.PUBLIC : flags;
        }

        /**
         * The fallback that walks the stack. The compiler resolves most calls of this method at the caller's call site.
         */
        @Substitute
        @RunTimeOnly
        static Class<?> getCallerClass() {
            return Frames.caller("jdk.internal.reflect.Reflection");
        }
    }

    @TargetClass(className = "jdk.internal.misc.VM")
    static final class Target_VM {
        /** The JDK makes a new accessor for each call until this returns true. */
        @Substitute
        static boolean isJavaLangInvokeInited() {
            return true;
        }
    }
}
