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
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Stable;
import rimage.rt.reflect.Member;
import rimage.rt.reflect.Values;

/**
 * Runs method handles. The JDK builds each one as a {@code LambdaForm}, which becomes a {@link Plan} here instead of a
 * class.
 */
public final class Handles {
    /** A placeholder for the handles whose form is never interpreted. */
    private static final Target_LambdaForm NO_FORM = (Target_LambdaForm) Builder.allocate(Target_LambdaForm.class);

    private Handles() {}

    /** A signature-polymorphic call gets its plan from this method or one of the next three. */
    static Plan basic(MethodHandle handle) {
        Plan known = Target_MethodHandle.of(handle).plan;
        return known != null ? known : plan(handle);
    }

    static Plan exact(MethodHandle handle, MethodType site) {
        if (handle.type() != site) {
            throw wrongType(handle, site);
        }
        return basic(handle);
    }

    static Plan adapted(MethodHandle handle, MethodType site) {
        return basic(handle.asType(site));
    }

    static Plan accessor(VarHandle handle, String name, MethodType site) {
        VarHandle.AccessMode mode = VarHandle.AccessMode.valueFromMethodName(name);
        MemberNames.Target_VarHandle variable = (MemberNames.Target_VarHandle) (Object) handle;
        MethodHandle[] known = variable.accessors;
        if (known == null) {
            variable.accessors = known = new MethodHandle[VarHandle.AccessMode.values().length];
        }
        MethodHandle accessor = known[mode.ordinal()];
        if (accessor == null) {
            known[mode.ordinal()] = accessor = handle.toMethodHandle(mode);
        }
        return handle.hasInvokeExactBehavior() ? exact(accessor, site) : adapted(accessor, site);
    }

    @DontInline
    private static Plan plan(MethodHandle handle) {
        return Target_MethodHandle.of(handle).plan = Planner.plan(handle);
    }

    @DontInline
    private static WrongMethodTypeException wrongType(MethodHandle handle, MethodType site) {
        return new WrongMethodTypeException("handle's method type " + handle.type() + " but found " + site);
    }

    /** This method and the next three take boxes, with every narrow integer as an {@code Integer}. */
    public static Object invokeExact(MethodHandle handle, MethodType site, Object[] arguments) throws Throwable {
        return exact(handle, site).runBoxed(site, arguments);
    }

    public static Object invoke(MethodHandle handle, MethodType site, Object[] arguments) throws Throwable {
        return adapted(handle, site).runBoxed(site, arguments);
    }

    public static Object access(VarHandle handle, String mode, MethodType site, Object[] arguments)
            throws Throwable {
        return accessor(handle, mode, site).runBoxed(site, arguments);
    }

    public static Object invokeBasic(MethodHandle handle, Object[] arguments) throws Throwable {
        return basic(handle).runBoxed(handle.type(), arguments);
    }

    static MethodHandle undelegated(MethodHandle handle) {
        while ((Object) handle instanceof Target_DelegatingMethodHandle delegating) {
            handle = delegating.getTarget();
        }
        return handle;
    }

    /** Runs a handle that has no form to interpret. */
    static Object applyBoxed(MethodHandle handle, Object[] arguments) throws Throwable {
        return (Object) handle instanceof Primitive primitive ? primitive.apply(arguments)
                : invokeDirect((Target_DirectMethodHandle) (Object) handle, arguments);
    }

    private static Object invokeDirect(Target_DirectMethodHandle handle, Object[] arguments) throws Throwable {
        Member member = handle.member.member;
        int first = member.isStatic() || member.kind == Member.CONSTRUCTOR ? 0 : 1;
        Object receiver = first == 0 ? null : Objects.requireNonNull(arguments[0]);
        Object[] converted = new Object[member.parameterTypes.length];
        for (int i = 0; i < converted.length; i++) {
            converted[i] = Values.fromBasic(arguments[first + i], member.parameterTypes[i]);
        }
        boolean isSpecial = (Object) handle instanceof Target_Special;
        return member.invoker(isSpecial).invoke(receiver, converted);
    }

    /** A handle that is implemented in Java. The JDK only ever puts such a handle into a form, or invokes it. */
    abstract static class Primitive extends Target_MethodHandle {
        Primitive(MethodType type) {
            super(type, NO_FORM);
        }

        /** Narrow integer arguments arrive as {@code Integer}s. */
        protected abstract Object apply(Object[] arguments);

        /** Returns a step that does the same as {@code boxed}, which calls {@link #apply}. */
        protected Step step(int[] operands, int result, Step boxed) {
            return boxed;
        }
    }

    @TargetClass(MethodHandle.class)
    static class Target_MethodHandle {
        @Alias
        Target_LambdaForm form;

        @Inject
        @Stable
        Plan plan;

        @Alias
        Target_MethodHandle(MethodType type, Target_LambdaForm form) {}

        @ForceInline
        static Target_MethodHandle of(MethodHandle handle) {
            return (Target_MethodHandle) (Object) handle;
        }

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
