package rimage.rt.reflect;

import java.util.ArrayList;
import rimage.rt.Builder;
import rimage.rt.open.LoadedClass;
import rimage.rt.open.OpenWorld;

/** A class's members of one kind. A list that lacks some knows their names, so no answer is silently short. */
final class MemberList {
    private static final Member[] NONE = {};

    private Member[] members;
    /** The sorted hashes of the names that are left out, or null if none is. */
    private int[] omitted;
    /** Those are among the members all the same, and only a lookup by name fails. */
    private boolean isWhole;

    /**
     * If this is set, it holds the members that {@link #members} lacks, in the format that the compiler's
     * {@code packed.rs} describes. The arrays may then be null, or shorter than the list.
     */
    private volatile String packed;
    private Class<?>[] types;
    private Invoker[] invokers;
    private int[] offsets;

    private MemberList() {}

    private Member[] members(Class<?> owner, int kind) {
        if (packed != null) {
            unpack(owner, kind);
        }
        return members;
    }

    private synchronized void unpack(Class<?> owner, int kind) {
        String text = packed;
        if (text == null) {
            return;
        }
        ArrayList<Member> list = new ArrayList<>();
        for (int i = 0, at = 0; at < text.length(); i++) {
            Member member = new Member(invokers != null && i < invokers.length ? invokers[i] : null,
                    offsets != null && i < offsets.length ? offsets[i] : 0);
            member.owner = owner;
            member.kind = (byte) kind;
            member.modifiers = text.charAt(at) << 8 | text.charAt(at + 1);
            at += 2;
            member.name = text.substring(at + 1, at += 1 + text.charAt(at)).intern();
            member.signature = Attribute.ofSignature(signature(text, at + 1, at += 1 + text.charAt(at)));
            Class<?>[] all = types(text, at + 1, at += 1 + text.charAt(at));
            member.exceptions = types(text, at + 1, at += 1 + text.charAt(at));
            if (members != null && i < members.length && members[i] != null) {
                member = members[i];
            } else {
                member.type = all[all.length - 1];
                member.parameterTypes = new Class<?>[all.length - 1];
                System.arraycopy(all, 0, member.parameterTypes, 0, all.length - 1);
            }
            list.add(member);
        }
        members = list.toArray(new Member[list.size()]);
        packed = null;
    }

    private String signature(String text, int start, int end) {
        StringBuilder signature = new StringBuilder();
        for (int at = start; at < end; at++) {
            if (text.charAt(at) == 1) {
                signature.append(types[text.charAt(++at)].getName().replace('.', '/'));
            } else {
                signature.append(text.charAt(at));
            }
        }
        return signature.toString();
    }

    private Class<?>[] types(String indices, int start, int end) {
        Class<?>[] found = new Class<?>[end - start];
        for (int i = 0; i < found.length; i++) {
            found[i] = types[indices.charAt(start + i)];
        }
        return found;
    }

    /** The members that the image has, with at least all those of that name or, for null, all there are. */
    static Member[] named(Class<?> type, int kind, String name) {
        if (type.isPrimitive() || type.isArray()) {
            return NONE;
        }
        // The image lays out Class anew, so the offsets that its class file implies are wrong.
        if (Declaration.listsMembersOf(type) && (type != Class.class || kind != Member.FIELD)) {
            return Declaration.of(type).members(kind);
        }
        MemberList list = of(type, kind);
        if (OpenWorld.isOn() && list == null) {
            return Declaration.visibleMembers(type, kind);
        }
        if (list == null || list.omitted != null && (name == null ? !list.isWhole : Tables.holds(list.omitted, name))) {
            String what = name != null ? name : kind == Member.FIELD ? "the fields"
                    : kind == Member.METHOD ? "the methods" : "the constructors";
            Error missing = Missing.type(type.getTypeName(), "look up " + what + " of", "");
            if (!Missing.IS_LENIENT || name == null) {
                throw missing;
            }
            Missing.warnOfType("a list of members", type.getTypeName());
            throw MemberList.<Error>asAbsent(kind, missing.getMessage());
        }
        return list.members(type, kind);
    }

    /** Throws what the JDK's lookups by name declare. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T asAbsent(int kind, String message) throws T {
        throw (T) (kind == Member.FIELD ? new NoSuchFieldException(message) : new NoSuchMethodException(message));
    }

    /** The methods that the image has, for a caller that has made sure of the ones it needs. */
    static Member[] presentMethods(Class<?> type) {
        if (OpenWorld.isOn() && (LoadedClass.hasFile(type) || of(type, Member.METHOD) == null)) {
            return named(type, Member.METHOD, null);
        }
        MemberList list = type.isPrimitive() || type.isArray() ? null : of(type, Member.METHOD);
        return list == null ? NONE : list.members(type, Member.METHOD);
    }

    /** Fails unless the class and all its supertypes have their members of that name or, for null, all of them. */
    static void requireInherited(Class<?> type, int kind, String name) {
        named(type, kind, name);
        for (Class<?> parent : type.getInterfaces()) {
            requireInherited(parent, kind, name);
        }
        if (type.getSuperclass() != null) {
            requireInherited(type.getSuperclass(), kind, name);
        }
    }

    private static MemberList of(Class<?> type, int kind) {
        if (Builder.isBuilding()) {
            return Reflector.members(type, kind);
        }
        Mirror mirror = Mirror.from(type);
        if (!Classes.isVisible(mirror.conditions)) {
            return null;
        }
        return kind == Member.FIELD ? mirror.fieldList
                : kind == Member.METHOD ? mirror.methodList : mirror.constructorList;
    }
}
