package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.function.Supplier;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.annotate.BuildTimeOnly;
import rimage.rt.annotate.RunTimeOnly;

/**
 * Fields found by name, at build time only: enough for {@code Unsafe} offsets, field updaters and variable handles.
 * The compiler runs such a look-up when its arguments are constants.
 */
final class Members {
    private Members() {}

    /** As the JVM resolves a field (JVMS 5.4.3.2); null if there is none. */
    static Class<?> ownerOf(Class<?> type, String name, Class<?> fieldType) {
        if (Builder.fieldModifiers(type, name) >= 0 && Builder.fieldType(type, name) == fieldType) {
            return type;
        }
        for (Class<?> parent : type.getInterfaces()) {
            Class<?> owner = ownerOf(parent, name, fieldType);
            if (owner != null) {
                return owner;
            }
        }
        return type.getSuperclass() == null ? null : ownerOf(type.getSuperclass(), name, fieldType);
    }

    @TargetClass(Class.class)
    static final class Target_ClassFields {
        @Substitute
        @BuildTimeOnly
        Target_Field getDeclaredField(String name) throws NoSuchFieldException {
            Class<?> owner = (Class<?>) (Object) this;
            int modifiers = Builder.fieldModifiers(owner, name);
            if (modifiers < 0) {
                throw new NoSuchFieldException(name);
            }
            Class<?> type = Builder.fieldType(owner, name);
            return new Target_Field(owner, name.intern(), type, modifiers, false, 0, null, null);
        }
    }

    @TargetClass(Field.class)
    static final class Target_Field {
        @Alias
        Target_Field(Class<?> owner, String name, Class<?> type, int modifiers, boolean trustedFinal, int slot,
                String signature, byte[] annotations) {}

        @Substitute
        Type getGenericType() {
            throw Unsupported.feature("Reflection on the generic type of a field");
        }

        @Substitute
        private Map<Class<? extends Annotation>, Annotation> declaredAnnotations() {
            throw Unsupported.feature("Reflection on the annotations of a field");
        }

        @Substitute
        private Target_FieldAccessor acquireFieldAccessor() {
            throw Unsupported.feature("Reflective access to a field");
        }

        @Substitute
        private Target_FieldAccessor acquireOverrideFieldAccessor() {
            return acquireFieldAccessor();
        }
    }

    @TargetClass(className = "jdk.internal.reflect.FieldAccessor")
    static final class Target_FieldAccessor {}

    @TargetClass(className = "jdk.internal.reflect.Reflection")
    static final class Target_Reflection {
        @Substitute
        static boolean areNestMates(Class<?> first, Class<?> second) {
            return first.getNestHost() == second.getNestHost();
        }

        /** A nested class's own flags make it public if it is declared protected. */
        @Substitute
        static int getClassAccessFlags(Class<?> type) {
            int modifiers = type.getModifiers();
            int flags = modifiers & ~(Modifier.PRIVATE | Modifier.PROTECTED | Modifier.STATIC);
            return Modifier.isProtected(modifiers) ? flags | Modifier.PUBLIC : flags;
        }
    }

    @TargetClass(className = "java.lang.invoke.MemberName")
    static final class Target_MemberName {
        @Alias
        Class<?> clazz;

        @Alias
        String name;

        @Alias
        int flags;

        @Alias
        native boolean isField();

        @Alias
        native Class<?> getFieldType();
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleNatives")
    static final class Target_MethodHandleNatives {
        @Substitute
        private static void registerNatives() {}

        @Substitute
        static Target_MemberName resolve(Target_MemberName member, Class<?> caller, int modes, boolean speculative) {
            if (!Builder.isBuilding() || !member.isField()) {
                throw Unsupported.feature("A method handle");
            }
            Class<?> owner = ownerOf(member.clazz, member.name, member.getFieldType());
            if (owner == null) {
                throw new NoSuchFieldError(member.name);
            }
            int modifiers = Builder.fieldModifiers(owner, member.name);
            member.clazz = owner;
            member.flags = member.flags & ~0xffff | modifiers;
            return member;
        }

        @Substitute
        @BuildTimeOnly
        static long objectFieldOffset(Target_MemberName member) {
            return Builder.fieldOffset(member.clazz, member.name);
        }

        @Substitute
        @BuildTimeOnly
        static Object staticFieldBase(Target_MemberName member) {
            return Builder.staticCell(member.clazz, member.name);
        }

        @Substitute
        @BuildTimeOnly
        static long staticFieldOffset(Target_MemberName member) {
            return NativeMemory.UNSAFE.arrayBaseOffset(staticFieldBase(member).getClass());
        }
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleStatics")
    static final class Target_MethodHandleStatics {
        @Alias
        static Unsafe UNSAFE;

        /** The rest are properties that tune the generation of classes. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            UNSAFE = Unsafe.getUnsafe();
        }
    }

    @TargetClass(VarHandle.class)
    static final class Target_VarHandle {
        /** It prepares the linking of call sites, which the compiler does instead. */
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

        /** At run time only a constant class can be initialized, and the handle need not be a constant. */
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
        /** Every new handle passes here. The original only serves the JDK's own tests. */
        @Substitute
        private static VarHandle maybeAdapt(VarHandle handle) {
            if (Builder.isBuilding() && (Object) handle instanceof Target_LazyInitializingVarHandle lazy) {
                lazy.initializer = Builder.initializer(lazy.refc);
            }
            return handle;
        }
    }

    @TargetClass(MethodHandles.Lookup.class)
    static final class Target_Lookup {
        @Substitute
        @RunTimeOnly
        Target_MemberName resolveOrFail(byte kind, Class<?> owner, String name, Class<?> type) {
            throw Unsupported.feature("A handle for a field that is not named by constants (" + name + ")");
        }

        @Substitute
        Target_MemberName resolveOrFail(byte kind, Class<?> owner, String name, java.lang.invoke.MethodType type) {
            throw Unsupported.feature("A method handle (" + name + ")");
        }
    }

    @TargetClass(className = "sun.invoke.util.VerifyAccess")
    static final class Target_VerifyAccess {
        /** An image has one class of each name. */
        @Substitute
        static boolean ensureTypeVisible(Class<?> type, Class<?> from) {
            return true;
        }
    }
}
