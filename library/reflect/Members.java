package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import jdk.internal.reflect.ConstructorAccessor;
import rimage.rt.annotate.Original;
import rimage.rt.open.LoadedClass;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.TypeTests;

/**
 * Makes the JDK's {@code Field}, {@code Method} and {@code Constructor} objects. Only a root object refers to its
 * {@link Member}, and a copy reaches the member through its root.
 */
public final class Members {
    /** The modifier bits that HotSpot reports (JVMS 4.5 and 4.6). */
    private static final int FIELD_FLAGS = 0x50df;
    private static final int METHOD_FLAGS = 0x1dff;

    private Members() {}

    static <T> T[] reflect(Member[] members, boolean publicOnly, T[] empty) {
        Object[] found = Arrays.copyOf(empty, members.length);
        int count = 0;
        for (Member member : members) {
            if (!publicOnly || Modifier.isPublic(member.modifiers)) {
                member.requireTypes();
                found[count] = empty instanceof Field[] ? Target_Field.from(member, count)
                        : empty instanceof Method[] ? Target_Method.from(member, count)
                        : Target_Constructor.from(member, count);
                count++;
            }
        }
        T[] result = Arrays.copyOf(empty, count);
        System.arraycopy(found, 0, result, 0, count);
        return result;
    }

    public static Member of(Field field) {
        Target_Field self = (Target_Field) (Object) field;
        return self.root == null ? self.member : self.root.member;
    }

    public static Member of(Executable executable) {
        if ((Object) executable instanceof Target_Method method) {
            return method.root == null ? method.member : method.root.member;
        }
        Target_Constructor constructor = (Target_Constructor) (Object) executable;
        return constructor.root == null ? constructor.member : constructor.root.member;
    }

    @TargetClass(Field.class)
    static final class Target_Field {
        @Inject
        Member member;

        @Alias
        Target_Field root;

        @Alias
        Target_Field(Class<?> owner, String name, Class<?> type, int modifiers, boolean trustedFinal, int slot,
                String signature, byte[] annotations) {}

        static Target_Field from(Member member, int slot) {
            Target_Field field = new Target_Field(member.owner, member.name, member.type,
                    member.modifiers & FIELD_FLAGS, member.isTrustedFinal(), slot, null, null);
            field.member = member;
            return field;
        }

        /**
         * This method and the next read the member's attributes on demand, so that an image that never calls them omits
         * the classes that those attributes name.
         */
        @Substitute
        private String getGenericSignature() {
            return Attribute.signature(of((Field) (Object) this).signature);
        }

        @Substitute
        private Map<Class<? extends Annotation>, Annotation> declaredAnnotations() {
            Map<Class<? extends Annotation>, Annotation> known = declaredAnnotations;
            if (known == null) {
                Member self = of((Field) (Object) this);
                known = root != null ? root.declaredAnnotations()
                        : Target_AnnotationParser.parseAnnotations(Attribute.bytes(self.annotations),
                                Mirror.from(self.owner).getConstantPool(), self.owner);
                declaredAnnotations = known;
            }
            return known;
        }

        @Alias
        private Map<Class<? extends Annotation>, Annotation> declaredAnnotations;

        @Substitute
        private byte[] getTypeAnnotationBytes0() {
            return Attribute.bytes(of((Field) (Object) this).typeAnnotations);
        }
    }

    @TargetClass(className = "sun.reflect.annotation.AnnotationParser")
    static final class Target_AnnotationParser {
        @Alias
        static native Map<Class<? extends Annotation>, Annotation> parseAnnotations(byte[] bytes,
                Constants.Target_ConstantPool pool, Class<?> container);
    }

    @TargetClass(Executable.class)
    static class Target_Executable {
        @Alias
        native Annotation[][] sharedGetParameterAnnotations(Class<?>[] parameterTypes, byte[] bytes);

        @Substitute
        private Target_Parameter[] getParameters0() {
            Member.Parameters declared = of((Executable) (Object) this).parameters;
            if (declared == null) {
                return null;
            }
            Target_Parameter[] parameters = new Target_Parameter[declared.names.length];
            for (int i = 0; i < parameters.length; i++) {
                parameters[i] = new Target_Parameter(declared.names[i], declared.flags[i], this, i);
            }
            return parameters;
        }

        @Substitute
        byte[] getTypeAnnotationBytes0() {
            return Attribute.bytes(of((Executable) (Object) this).typeAnnotations);
        }
    }

    @TargetClass(className = "java.lang.reflect.Parameter")
    static final class Target_Parameter {
        @Alias
        Target_Parameter(String name, int modifiers, Target_Executable executable, int index) {}
    }

    @TargetClass(Method.class)
    static final class Target_Method extends Target_Executable {
        @Inject
        Member member;

        @Alias
        Target_Method root;

        @Alias
        Target_Method(Class<?> owner, String name, Class<?>[] parameterTypes, Class<?> result, Class<?>[] exceptions,
                int modifiers, int slot, String signature, byte[] annotations, byte[] parameterAnnotations,
                byte[] annotationDefault) {}

        @Alias
        native Target_Method copy();

        static Target_Method from(Member member, int slot) {
            Target_Method method = new Target_Method(member.owner, member.name, member.parameterTypes, member.type,
                    member.exceptions, member.modifiers & METHOD_FLAGS, slot, null, null, null,
                    Attribute.bytes(member.annotationDefault));
            method.member = member;
            return method;
        }

        @Substitute
        private String getGenericSignature() {
            return Attribute.signature(of((Executable) (Object) this).signature);
        }

        @Substitute
        byte[] getAnnotationBytes() {
            return Attribute.bytes(of((Executable) (Object) this).annotations);
        }

        @Substitute
        Annotation[][] getParameterAnnotations() {
            Member self = of((Executable) (Object) this);
            return sharedGetParameterAnnotations(self.parameterTypes, Attribute.bytes(self.parameterAnnotations));
        }

        /** No caller is passed along: a caller-sensitive method sees its invoker as the caller. */
        @Substitute
        private boolean isCallerSensitive() {
            return false;
        }
    }

    @TargetClass(Constructor.class)
    static final class Target_Constructor extends Target_Executable {
        @Inject
        Member member;

        @Alias
        Target_Constructor root;

        @Alias
        ConstructorAccessor constructorAccessor;

        @Alias
        Target_Constructor(Class<?> owner, Class<?>[] parameterTypes, Class<?>[] exceptions, int modifiers, int slot,
                String signature, byte[] annotations, byte[] parameterAnnotations) {}

        static Target_Constructor from(Member member, int slot) {
            Target_Constructor constructor = new Target_Constructor(member.owner, member.parameterTypes,
                    member.exceptions, member.modifiers & METHOD_FLAGS, slot, null, null, null);
            constructor.member = member;
            return constructor;
        }

        @Substitute
        private String getSignature() {
            return Attribute.signature(of((Executable) (Object) this).signature);
        }

        @Substitute
        boolean hasGenericInformation() {
            return getSignature() != null;
        }

        @Substitute
        byte[] getAnnotationBytes() {
            return Attribute.bytes(of((Executable) (Object) this).annotations);
        }

        @Substitute
        Annotation[][] getParameterAnnotations() {
            Member self = of((Executable) (Object) this);
            return sharedGetParameterAnnotations(self.parameterTypes, Attribute.bytes(self.parameterAnnotations));
        }
    }

    @TargetClass(className = "java.lang.reflect.RecordComponent")
    static final class Target_RecordComponent {
        @Alias
        private Class<?> clazz;

        @Alias
        private String name;

        @Alias
        private Class<?> type;

        @Alias
        private String signature;

        @Alias
        private byte[] annotations;

        @Alias
        private byte[] typeAnnotations;

        @Alias
        Target_RecordComponent() {}

        static Target_RecordComponent from(Member member) {
            member.requireTypes();
            Target_RecordComponent component = new Target_RecordComponent();
            component.clazz = member.owner;
            component.name = member.name;
            component.type = member.type;
            component.signature = Attribute.signature(member.signature);
            component.annotations = Attribute.bytes(member.annotations);
            component.typeAnnotations = Attribute.bytes(member.typeAnnotations);
            return component;
        }

        @Substitute
        Target_Method getAccessor() {
            Member accessor = Member.find(clazz, Member.METHOD, name, type, new Class<?>[0]);
            return accessor == null ? null : Target_Method.from(accessor, 0).copy();
        }
    }

    @TargetClass(className = "java.io.ObjectStreamClass")
    static final class Target_ObjectStreamClass {
        @Substitute
        private static void initNative() {}

        @Original("computeDefaultSUID")
        private static native long hashOfDeclaration(Class<?> type);

        @Substitute
        private static boolean hasStaticInitializer(Class<?> type) {
            return OpenWorld.isOn() && LoadedClass.of(Classes.initialize(type)).method("<clinit>", "()V") != null;
        }

        @Substitute
        private static long computeDefaultSUID(Class<?> type) {
            if (OpenWorld.isOn() && TypeTests.isDefined(type)) {
                return hashOfDeclaration(type);
            }
            // On HotSpot, the search for a static initializer also runs it.
            Classes.initializeIfAble(type);
            return Proxy.isProxyClass(type) ? 0 : Mirror.from(type).defaultSerialId;
        }
    }
}
