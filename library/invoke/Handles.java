package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.reflect.Classes;
import rimage.rt.reflect.Member;
import rimage.rt.reflect.Values;

/**
 * Runs method handles. The JDK builds each one as a {@code LambdaForm}, which is interpreted here instead of being
 * compiled to a class. Values are boxed, with every narrow integer as an {@code Integer}.
 */
public final class Handles {
    /** A placeholder for the handles whose form is never interpreted. */
    private static final Target_LambdaForm NO_FORM = (Target_LambdaForm) Builder.allocate(Target_LambdaForm.class);

    private Handles() {}

    /** The compiler turns signature-polymorphic calls into calls of this method and the next three. */
    public static Object invokeExact(MethodHandle handle, MethodType site, Object[] arguments) throws Throwable {
        if (handle.type() != site) {
            throw new WrongMethodTypeException("handle's method type " + handle.type() + " but found " + site);
        }
        return invokeBasic(handle, arguments);
    }

    public static Object invoke(MethodHandle handle, MethodType site, Object[] arguments) throws Throwable {
        return invokeBasic(handle.asType(site), arguments);
    }

    public static Object access(VarHandle handle, String mode, MethodType site, Object[] arguments)
            throws Throwable {
        MethodHandle accessor = handle.toMethodHandle(VarHandle.AccessMode.valueFromMethodName(mode));
        return handle.hasInvokeExactBehavior()
                ? invokeExact(accessor, site, arguments) : invoke(accessor, site, arguments);
    }

    public static Object invokeBasic(MethodHandle handle, Object[] arguments) throws Throwable {
        Object target = Objects.requireNonNull(handle);
        while (target instanceof Target_DelegatingMethodHandle delegating) {
            target = delegating.getTarget();
        }
        if (target instanceof Primitive primitive) {
            return primitive.apply(arguments);
        }
        if (target instanceof Target_DirectMethodHandle direct) {
            return invokeDirect(direct, arguments);
        }
        if (((Target_MethodHandle) target).shortcut != null) {
            return ((Target_MethodHandle) target).shortcut.apply((MethodHandle) target, arguments);
        }
        Target_LambdaForm form = ((Target_MethodHandle) target).form;
        Object[] values = new Object[form.names.length];
        values[0] = target;
        System.arraycopy(arguments, 0, values, 1, arguments.length);
        for (int i = form.arity; i < values.length; i++) {
            Object[] operands = Arrays.copyOf(form.names[i].arguments, form.names[i].arguments.length, Object[].class);
            for (int j = 0; j < operands.length; j++) {
                if (operands[j] instanceof Target_Name name) {
                    operands[j] = values[name.index];
                }
            }
            values[i] = invokeBasic(form.names[i].function.resolvedHandle(), operands);
        }
        return form.result < 0 ? null : values[form.result];
    }

    private static Object invokeDirect(Target_DirectMethodHandle handle, Object[] arguments) throws Throwable {
        MemberNames.Target_MemberName name = handle.member;
        if (name.isField()) {
            return accessField(handle, name, arguments);
        }
        Member member = name.member;
        if (member == null) {
            return invokeBasic((MethodHandle) arguments[0], Arrays.copyOfRange(arguments, 1, arguments.length));
        }
        int first = member.isStatic() || member.kind == Member.CONSTRUCTOR ? 0 : 1;
        Object receiver = first == 0 ? null : Objects.requireNonNull(arguments[0]);
        Object[] converted = new Object[member.parameterTypes.length];
        for (int i = 0; i < converted.length; i++) {
            converted[i] = Values.fromBasic(arguments[first + i], member.parameterTypes[i]);
        }
        boolean isSpecial = (Object) handle instanceof Target_Special;
        return Values.toBasic(member.invoker(isSpecial).invoke(receiver, converted), member.type);
    }

    private static Object accessField(Object handle, MemberNames.Target_MemberName field, Object[] arguments) {
        Object base;
        long offset;
        if (handle instanceof Target_StaticAccessor accessor) {
            Classes.initialize(field.clazz);
            base = accessor.staticBase;
            offset = accessor.staticOffset;
        } else {
            base = Objects.requireNonNull(arguments[0]);
            offset = ((Target_Accessor) handle).fieldOffset;
        }
        Class<?> type = field.getFieldType();
        if (field.isGetter()) {
            return Values.toBasic(Values.read(base, offset, type), type);
        }
        Values.write(base, offset, type, Values.fromBasic(arguments[arguments.length - 1], type));
        return null;
    }

    /** A handle that is implemented in Java. The JDK only ever puts such a handle into a form, or invokes it. */
    abstract static class Primitive extends Target_MethodHandle {
        Primitive(MethodType type) {
            super(type, NO_FORM);
        }

        abstract Object apply(Object[] arguments);
    }

    @TargetClass(MethodHandle.class)
    static class Target_MethodHandle {
        @Alias
        Target_LambdaForm form;

        @Inject
        Shortcut shortcut;

        @Alias
        Target_MethodHandle(MethodType type, Target_LambdaForm form) {}

        @Substitute
        void maybeCustomize() {}

        /** The original goes through two more adapters. */
        @Substitute
        Object invokeWithArguments(Object[] arguments) throws Throwable {
            Object[] all = arguments == null ? new Object[0] : arguments;
            return invoke((MethodHandle) (Object) this, MethodType.genericMethodType(all.length), all);
        }

        /** All classes stay loaded, so no soft reference is needed. */
        @Substitute
        @ClosedWorldOnly
        private boolean isSafeToCache(MethodType type) {
            return true;
        }
    }

    @TargetClass(className = "java.lang.invoke.LambdaForm")
    static final class Target_LambdaForm {
        @Alias
        int arity;

        @Alias
        int result;

        @Alias
        Target_Name[] names;

        @Substitute
        void prepare() {}

        @Substitute
        void compileToBytecode() {}
    }

    @TargetClass(className = "java.lang.invoke.LambdaForm$Name")
    static final class Target_Name {
        @Alias
        short index;

        @Alias
        Target_NamedFunction function;

        @Alias
        Object[] arguments;
    }

    @TargetClass(className = "java.lang.invoke.LambdaForm$NamedFunction")
    static final class Target_NamedFunction {
        @Alias
        Target_NamedFunction(MethodHandle handle) {}

        @Alias
        native MethodHandle resolvedHandle();
    }

    @TargetClass(className = "java.lang.invoke.DelegatingMethodHandle")
    static final class Target_DelegatingMethodHandle {
        @Alias
        native MethodHandle getTarget();

        @Substitute
        private static Target_LambdaForm chooseDelegatingForm(MethodHandle target) {
            return NO_FORM;
        }
    }

    @TargetClass(className = "java.lang.invoke.DirectMethodHandle")
    static final class Target_DirectMethodHandle {
        @Alias
        MemberNames.Target_MemberName member;

        /** The original prepares the forms of direct handles, which are not used here. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        private static Target_LambdaForm preparedLambdaForm(MemberNames.Target_MemberName method,
                boolean adaptToSpecialInterface) {
            return NO_FORM;
        }

        /** Initializes a static field's class now, since a handle in the image heap cannot initialize it later. */
        @Substitute
        private static Target_LambdaForm preparedFieldLambdaForm(MemberNames.Target_MemberName field) {
            if (Builder.isBuilding() && Modifier.isStatic(field.flags)) {
                Builder.initialize(field.clazz);
            }
            return NO_FORM;
        }
    }

    @TargetClass(className = "java.lang.invoke.DirectMethodHandle$Special")
    static final class Target_Special {}

    @TargetClass(className = "java.lang.invoke.DirectMethodHandle$Accessor")
    static final class Target_Accessor {
        @Alias
        int fieldOffset;
    }

    @TargetClass(className = "java.lang.invoke.DirectMethodHandle$StaticAccessor")
    static final class Target_StaticAccessor {
        @Alias
        Object staticBase;

        @Alias
        long staticOffset;
    }

    @TargetClass(className = "java.lang.invoke.VarHandles")
    static final class Target_ThrownTypes {
        /**
         * Returns null if the types are unknown. The original looks the method up by reflection, which would need
         * metadata.
         */
        @Substitute
        static Class<?>[] exceptionTypes(MethodHandle handle) {
            if ((Object) handle instanceof Target_DelegatingMethodHandle delegating) {
                return exceptionTypes(delegating.getTarget());
            } else if ((Object) handle instanceof Target_DirectMethodHandle direct && direct.member.member != null) {
                return direct.member.isField() ? new Class<?>[0] : direct.member.member.exceptions.clone();
            }
            return null;
        }
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleImpl")
    static final class Target_MethodHandleImpl {
        /** The wrapper only steers HotSpot's inlining. */
        @Substitute
        static MethodHandle makeBlockInliningWrapper(MethodHandle target) {
            return target;
        }
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleStatics")
    static final class Target_MethodHandleStatics {
        @Alias
        static Unsafe UNSAFE;

        @Alias
        static int MAX_ARITY;

        /** The original also reads properties that tune the generation of classes, which an image does not do. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            UNSAFE = Unsafe.getUnsafe();
            MAX_ARITY = 255;
        }

        @Substitute
        static boolean debugEnabled() {
            return false;
        }
    }
}
