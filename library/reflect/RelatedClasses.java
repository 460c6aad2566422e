package rimage.rt.reflect;

import rimage.rt.Builder;

/** A class's member classes, nest members and permitted subclasses, as reflection lists them. */
final class RelatedClasses {
    Class<?>[] members;
    /** Set if one of the member classes cannot be loaded. */
    LinkFailure memberFailure;
    Class<?>[] nestMembers;
    Class<?>[] permitted;

    private RelatedClasses() {}

    static RelatedClasses of(Class<?> type) {
        if (Builder.isBuilding()) {
            return Reflector.related(type);
        }
        Mirror mirror = Mirror.from(type);
        if (mirror.related == null || !Classes.isVisible(mirror.conditions)) {
            throw Missing.type(type.getTypeName(), "list the classes related to", "");
        }
        return mirror.related;
    }
}
