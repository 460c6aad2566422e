package rimage.rt.reflect;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.graalvm.nativeimage.MissingReflectionRegistrationError;
import rimage.rt.annotate.DontInline;
import rimage.rt.lang.Frames;
import rimage.rt.open.Namespace;
import rimage.rt.open.OpenWorld;

/** A method or a field as JNI uses it: found by its descriptor, and with no access check. */
public final class NativeMember {
    private final Member member;
    public final String descriptor;

    private NativeMember(Member member) {
        this.member = member;
        this.descriptor = descriptorOf(member);
    }

    private static String descriptorOf(Member member) {
        if (member.kind == Member.FIELD) {
            return member.type.descriptorString();
        }
        StringBuilder text = new StringBuilder("(");
        for (Class<?> type : member.parameterTypes) {
            text.append(type.descriptorString());
        }
        return text.append(')').append(member.kind == Member.CONSTRUCTOR ? "V" : member.type.descriptorString())
                .toString();
    }

    public static NativeMember of(Object reflected) {
        return new NativeMember(reflected instanceof Field field
                ? Members.of(field) : Members.of((Executable) reflected));
    }

    /** Finds and initializes a class, given its internal name. */
    public static Class<?> findClass(String name) {
        ClassLoader loader = OpenWorld.isOn() ? Frames.latestApplicationLoader() : null;
        Class<?> found = name.indexOf('.') >= 0 ? null
                : loader != null ? Namespace.require(loader, name) : Classes.find(name.replace('/', '.'));
        if (found == null) {
            throw new NoClassDefFoundError(name);
        }
        Classes.initializeIfAble(found);
        return found;
    }

    public static Object allocate(Class<?> type) throws InstantiationException {
        return Classes.allocate(type);
    }

    /** Finds a member, or returns null if neither the class nor a supertype has it. */
    public static NativeMember find(Class<?> owner, String name, String descriptor, boolean isStatic) {
        Classes.initializeIfAble(owner);
        int kind = name.equals("<init>") ? Member.CONSTRUCTOR
                : descriptor.startsWith("(") ? Member.METHOD : Member.FIELD;
        Member found = kind == Member.CONSTRUCTOR ? declared(owner, kind, name, descriptor)
                : inherited(owner, kind, name, descriptor, kind == Member.METHOD && !isStatic);
        return found == null || found.isStatic() != isStatic ? null : new NativeMember(found);
    }

    /** False only if the image has metadata for the class's methods, and no native method matches. */
    public static boolean mayBeNative(Class<?> owner, String name, String descriptor) {
        try {
            Member found = declared(owner, Member.METHOD, name, descriptor);
            return found != null && Modifier.isNative(found.modifiers);
        } catch (MissingReflectionRegistrationError unknown) {
            return true;
        }
    }

    private static Member declared(Class<?> owner, int kind, String name, String descriptor) {
        for (Member member : MemberList.named(owner, kind, name)) {
            if (member.name.equals(name) && member.failure == null && member.hasTypes(null, null)
                    && descriptorOf(member).equals(descriptor)) {
                return member;
            }
        }
        return null;
    }

    /**
     * Searches the supertypes. A virtual call selects the override itself, so a supertype's method will do for a class
     * that has no metadata.
     */
    private static Member inherited(Class<?> owner, int kind, String name, String descriptor, boolean isVirtual) {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> next = owner; next != null; next = next.isInterface() ? Object.class : next.getSuperclass()) {
            types.add(next);
        }
        Error missing = null;
        for (int i = 0; i < types.size(); i++) {
            try {
                Member found = declared(types.get(i), kind, name, descriptor);
                if (found != null) {
                    return found;
                }
            } catch (MissingReflectionRegistrationError unknown) {
                if (!isVirtual) {
                    throw unknown;
                }
                missing = missing == null ? unknown : missing;
            }
            for (Class<?> parent : types.get(i).getInterfaces()) {
                types.add(parent);
            }
        }
        if (missing != null) {
            throw missing;
        }
        return null;
    }

    /** Returns an object that is identical for all instances that stand for the same member. */
    public Object identity() {
        return member;
    }

    /** Calls the method. A constructor is run on the existing receiver. */
    public Object invoke(Object receiver, Object[] arguments) throws Throwable {
        return member.kind == Member.CONSTRUCTOR ? invokeSpecial(receiver, arguments)
                : member.invoker(false).invoke(receiver, arguments);
    }

    @DontInline
    public Object invokeSpecial(Object receiver, Object[] arguments) throws Throwable {
        return member.invoker(true).invoke(receiver, arguments);
    }

    public Object construct(Class<?> type, Object[] arguments) throws Throwable {
        if (type == member.owner && !Modifier.isAbstract(type.getModifiers())) {
            return member.invoker(false).invoke(null, arguments);
        }
        Object instance = allocate(type);
        invokeSpecial(instance, arguments);
        return instance;
    }

    private Object base(Object holder) {
        return member.isStatic() ? member.cell() : member.owner.cast(Objects.requireNonNull(holder));
    }

    public Object get(Object holder) {
        return Values.read(base(holder), member.offset(), member.type);
    }

    /** Checks the value's type, since compiled code relies on a field's declared type. */
    public void set(Object holder, Object value) {
        Values.write(member.isVolatile(), base(holder), member.offset(), member.type,
                member.type.isPrimitive() ? value : member.type.cast(value));
    }

    public Object reflected() {
        return member.kind == Member.FIELD ? Members.Target_Field.from(member, 0)
                : member.kind == Member.METHOD ? Members.Target_Method.from(member, 0)
                : Members.Target_Constructor.from(member, 0);
    }
}
