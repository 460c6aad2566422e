package rimage.rt.reflect;

import rimage.rt.Builder;

/** A class's members of one kind. A list that lacks some knows their names, so no answer is silently short. */
final class MemberList {
    private static final Member[] NONE = {};

    private Member[] members;
    /** The sorted hashes of the names that are left out. */
    private int[] omitted;

    private MemberList() {}

    /** The members that the image has, with at least all those of that name or, for null, all there are. */
    static Member[] named(Class<?> type, int kind, String name) {
        if (type.isPrimitive() || type.isArray()) {
            return NONE;
        }
        MemberList list = of(type, kind);
        if (list == null || (name == null ? list.omitted.length > 0 : Tables.holds(list.omitted, name))) {
            String what = name != null ? name : kind == Member.FIELD ? "the fields" : kind == Member.METHOD ? "the methods" : "the constructors";
            throw Missing.type(type.getTypeName(), "look up " + what + " of", "");
        }
        return list.members;
    }

    /** The methods that the image has, for a caller that has made sure of the ones it needs. */
    static Member[] presentMethods(Class<?> type) {
        MemberList list = type.isPrimitive() || type.isArray() ? null : of(type, Member.METHOD);
        return list == null ? NONE : list.members;
    }

    /** Fails unless the class and all its supertypes have their methods of that name or, for null, all of them. */
    static void requireInheritedMethods(Class<?> type, String name) {
        named(type, Member.METHOD, name);
        for (Class<?> parent : type.getInterfaces()) {
            requireInheritedMethods(parent, name);
        }
        if (type.getSuperclass() != null) {
            requireInheritedMethods(type.getSuperclass(), name);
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
        return kind == Member.FIELD ? mirror.fieldList : kind == Member.METHOD ? mirror.methodList : mirror.constructorList;
    }
}
