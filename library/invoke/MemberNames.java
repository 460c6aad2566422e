package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.function.Supplier;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.reflect.Member;
import rimage.rt.reflect.Members;

/** Resolves the members that method handles and variable handles name, as the JVM does (JVMS 5.4.3). */
final class MemberNames {
    /** The bits of {@code MemberName.flags} above the modifiers. */
    private static final int IS_METHOD = 0x10000;
    private static final int IS_CONSTRUCTOR = 0x20000;
    private static final int IS_FIELD = 0x40000;
    private static final int TRUSTED_FINAL = 0x200000;
    private static final int KIND_SHIFT = 24;

    /** Reference kinds (JVMS 5.4.3.5). */
    private static final int GET_FIELD = 1;
    private static final int GET_STATIC = 2;
    private static final int PUT_FIELD = 3;
    private static final int INVOKE_VIRTUAL = 5;
    private static final int INVOKE_STATIC = 6;
    private static final int INVOKE_SPECIAL = 7;
    private static final int INVOKE_INTERFACE = 9;

    private MemberNames() {}

    private static Member findField(Class<?> owner, String name, Class<?> type) {
        Member found = Member.find(owner, Member.FIELD, name, type, null);
        for (Class<?> parent : owner.getInterfaces()) {
            found = found != null ? found : findField(parent, name, type);
        }
        return found != null || owner.getSuperclass() == null ? found : findField(owner.getSuperclass(), name, type);
    }

    private static Member findMethod(Class<?> owner, String name, MethodType type) {
        for (Class<?> next = owner; next != null; next = next.isInterface() ? Object.class : next.getSuperclass()) {
            Member found = Member.find(next, Member.METHOD, name, type.returnType(), type.parameterArray());
            if (found != null) {
                return found;
            }
        }
        return findInInterfaces(owner, name, type, null);
    }

    /** Returns the most specific method among {@code best} and those that the class inherits from interfaces. */
    private static Member findInInterfaces(Class<?> owner, String name, MethodType type, Member best) {
        for (Class<?> parent : owner.getInterfaces()) {
            Member found = Member.find(parent, Member.METHOD, name, type.returnType(), type.parameterArray());
            boolean isInherited = found != null && (found.modifiers & (Modifier.STATIC | Modifier.PRIVATE)) == 0;
            best = findInInterfaces(parent, name, type,
                    isInherited && (best == null || best.owner.isAssignableFrom(parent)) ? found : best);
        }
        return owner.getSuperclass() == null ? best : findInInterfaces(owner.getSuperclass(), name, type, best);
    }

    /** Marks the name as resolved to the member. {@code wanted} is the reference kind that was asked for, or 0. */
    private static Target_MemberName link(Target_MemberName name, Member member, int wanted) {
        int flags;
        if (member.kind == Member.FIELD) {
            int kind = (member.isStatic() ? GET_STATIC : GET_FIELD) + (wanted >= PUT_FIELD ? PUT_FIELD - GET_FIELD : 0);
            flags = IS_FIELD | (member.isTrustedFinal() ? TRUSTED_FINAL : 0) | kind << KIND_SHIFT;
        } else if (member.kind == Member.CONSTRUCTOR) {
            flags = IS_CONSTRUCTOR | INVOKE_SPECIAL << KIND_SHIFT;
        } else {
            int kind = member.isStatic() ? INVOKE_STATIC : wanted != 0 ? wanted
                    : member.owner.isInterface() ? INVOKE_INTERFACE : INVOKE_VIRTUAL;
            flags = IS_METHOD | kind << KIND_SHIFT;
        }
        name.clazz = member.owner;
        name.flags = flags | member.modifiers;
        name.member = member;
        return name;
    }

    @TargetClass(className = "java.lang.invoke.MemberName")
    static final class Target_MemberName {
        /** Null for {@code MethodHandle.invokeBasic}, which has every type. */
        @Inject
        Member member;

        @Alias
        Class<?> clazz;

        @Alias
        String name;

        @Alias
        int flags;

        @Alias
        native boolean isField();

        @Alias
        native boolean isGetter();

        @Alias
        native byte getReferenceKind();

        @Alias
        native Class<?> getFieldType();

        @Alias
        native MethodType getMethodType();
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleNatives")
    static final class Target_MethodHandleNatives {
        @Alias
        static native MethodHandle linkMethodHandleConstant(Class<?> caller, int kind, Class<?> owner, String name,
                Object type);

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static void init(Target_MemberName name, Object reflected) {
            link(name, reflected instanceof Field field ? Members.of(field) : Members.of((Executable) reflected), 0);
        }

        @Substitute
        static void expand(Target_MemberName name) {}

        @Substitute
        static Target_MemberName resolve(Target_MemberName name, Class<?> caller, int modes, boolean speculative) {
            int kind = name.getReferenceKind();
            if (name.clazz == MethodHandle.class && name.name.equals("invokeBasic")) {
                name.flags |= Modifier.FINAL | Modifier.NATIVE;
                return name;
            }
            Member member = name.isField() ? findField(name.clazz, name.name, name.getFieldType())
                    : name.name.equals("<init>") ? Member.find(name.clazz, Member.CONSTRUCTOR, name.name, null,
                            name.getMethodType().parameterArray())
                    : findMethod(name.clazz, name.name, name.getMethodType());
            if (member == null && speculative) {
                return null;
            } else if (member == null) {
                throw name.isField() ? new NoSuchFieldError(name.name) : new NoSuchMethodError(name.name);
            } else if (member.kind == Member.METHOD && member.isStatic() != (kind == INVOKE_STATIC)) {
                throw new IncompatibleClassChangeError("Expected " + (member.isStatic() ? "instance not " : "")
                        + "static method " + name.name);
            }
            return link(name, member, kind);
        }

        @Substitute
        static long objectFieldOffset(Target_MemberName field) {
            return field.member.offset();
        }

        @Substitute
        static long staticFieldOffset(Target_MemberName field) {
            return field.member.offset();
        }

        @Substitute
        static Object staticFieldBase(Target_MemberName field) {
            return field.member.cell();
        }

        /** No caller is bound to a handle: a caller-sensitive method sees its invoker as the caller. */
        @Substitute
        static boolean isCallerSensitive(Target_MemberName member) {
            return false;
        }

        @Substitute
        static void setCallSiteTargetNormal(Target_CallSite site, MethodHandle target) {
            setCallSiteTargetVolatile(site, target);
        }

        @Substitute
        static void setCallSiteTargetVolatile(Target_CallSite site, MethodHandle target) {
            NativeMemory.UNSAFE.putReferenceVolatile(site, Target_CallSite.getTargetOffset(), target);
        }
    }

    @TargetClass(CallSite.class)
    static final class Target_CallSite {
        @Alias
        static native long getTargetOffset();

        @Alias
        static native CallSite makeSite(MethodHandle bootstrap, String name, MethodType type, Object info,
                Class<?> caller);
    }

    @TargetClass(VarHandle.class)
    static final class Target_VarHandle {
        /** The result of {@code toMethodHandle} for each access mode. */
        @Inject
        MethodHandle[] accessors;

        /** The original prepares the linking of call sites, which the compiler does instead. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}
    }

    @TargetClass(className = "java.lang.invoke.LazyInitializingVarHandle")
    static final class Target_LazyInitializingVarHandle {
        @Alias
        private boolean initialized;

        @Alias
        private Class<?> refc;

        /**
         * Initializes the field's class. It is set if the handle was made at build time, so the class needs no
         * metadata.
         */
        @Inject
        Supplier<?> initializer;

        @Substitute
        private void initialize() {
            if (initializer != null) {
                initializer.get();
            } else {
                NativeMemory.UNSAFE.ensureClassInitialized(refc);
            }
            initialized = true;
        }
    }

    @TargetClass(className = "java.lang.invoke.VarHandles")
    static final class Target_VarHandles {
        /** Every new handle passes through here. The original only serves the JDK's own tests. */
        @Substitute
        private static VarHandle maybeAdapt(VarHandle handle) {
            if (Builder.isBuilding() && (Object) handle instanceof Target_LazyInitializingVarHandle lazy) {
                lazy.initializer = Builder.initializer(lazy.refc);
            }
            return handle;
        }
    }

    @TargetClass(className = "sun.invoke.util.VerifyAccess")
    static final class Target_VerifyAccess {
        /** An image has one class of each name. */
        @Substitute
        @ClosedWorldOnly
        static boolean ensureTypeVisible(Class<?> type, Class<?> from) {
            return true;
        }
    }
}
