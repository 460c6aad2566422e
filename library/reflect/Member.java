package rimage.rt.reflect;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.ForceInline;

/** A field, method, constructor or record component, as its class file declares it. */
public class Member {
    public static final int FIELD = 0;
    public static final int METHOD = 1;
    public static final int CONSTRUCTOR = 2;

    public Class<?> owner;
    String name;
    /** A field's type, or a method's result. */
    public Class<?> type;
    public Class<?>[] parameterTypes;
    public Class<?>[] exceptions;
    /** Set, in place of all the types, if one of them cannot be loaded. */
    LinkFailure failure;
    public int modifiers;
    public byte kind;
    Attribute signature;
    Attribute annotations;
    Attribute typeAnnotations;
    Attribute parameterAnnotations;
    Attribute annotationDefault;
    Parameters parameters;

    /** Null, as are the next three, unless that use of the member is registered. */
    private Invoker invoker;
    private Invoker special;
    /** The array that holds a static field. */
    private Object cell;
    private int offset;

    /** The {@code MethodParameters} attribute. */
    static final class Parameters {
        String[] names;
        int[] flags;
    }

    Member(Invoker invoker, int offset) {
        this.invoker = invoker;
        this.offset = offset;
    }

    /** The member with that name and those types that the class itself declares, or null. */
    public static Member find(Class<?> owner, int kind, String name, Class<?> type, Class<?>[] parameterTypes) {
        for (Member member : MemberList.named(owner, kind, name)) {
            if (member.name.equals(name) && member.hasTypes(type, parameterTypes)) {
                return member;
            }
        }
        return null;
    }

    /** Null stands for any types. */
    @ForceInline
    boolean hasTypes(Class<?> wanted, Class<?>[] wantedParameters) {
        return (wanted == null || type == wanted)
                && (wantedParameters == null || Arrays.equals(parameterTypes, wantedParameters));
    }

    /** Throws the JVM's error unless the member's types can be loaded. */
    @ForceInline
    void requireTypes() {
        LinkFailure.check(failure);
    }

    public boolean isStatic() {
        return Modifier.isStatic(modifiers);
    }

    boolean isVolatile() {
        return Modifier.isVolatile(modifiers);
    }

    /** Whether the JDK may rely on the field's value, so that not even {@code setAccessible} lets it change. */
    public boolean isTrustedFinal() {
        return Modifier.isFinal(modifiers) && (isStatic() || owner.isHidden() || owner.isRecord());
    }

    private Invoker compiledInvoker(boolean isSpecial) {
        boolean dispatches = kind == CONSTRUCTOR
                || (modifiers & (Modifier.PRIVATE | Modifier.FINAL | Modifier.STATIC)) == 0;
        if (Builder.isBuilding()) {
            return Reflector.invoker(this, isSpecial && dispatches);
        }
        return isSpecial && dispatches ? special : invoker;
    }

    /** Returns null if the member has only a boxing invoker, or none. */
    public TypedInvoker typedInvoker(boolean isSpecial) {
        return kind != FIELD && compiledInvoker(isSpecial) instanceof TypedInvoker typed ? typed : null;
    }

    /** A special invoker runs this very method or constructor on its receiver. */
    public Invoker invoker(boolean isSpecial) {
        Invoker found = compiledInvoker(isSpecial);
        if (found == null && Declaration.listsMembersOf(owner)) {
            return declared().invoker(isSpecial);
        } else if (found == null) {
            throw Missing.member(this);
        }
        return found;
    }

    /** In an open image, the counterpart of a member that the builder has made, which needs no registration. */
    private Member declared() {
        return find(owner, kind, name, kind == CONSTRUCTOR ? null : type, kind == FIELD ? null : parameterTypes);
    }

    /** With {@link #offset}, where {@code Unsafe} finds a static field. */
    public Object cell() {
        if (Builder.isBuilding()) {
            return Builder.staticCell(owner, name);
        }
        if (offset == 0 && Declaration.listsMembersOf(owner)) {
            return declared().cell();
        }
        offset();
        return cell;
    }

    public long offset() {
        if (Builder.isBuilding()) {
            return isStatic() ? NativeMemory.UNSAFE.arrayBaseOffset(cell().getClass())
                    : Builder.fieldOffset(owner, name);
        }
        if (offset == 0 && Declaration.listsMembersOf(owner) && owner != Class.class) {
            return declared().offset();
        } else if (offset == 0) {
            throw Missing.member(this);
        }
        return offset;
    }
}
