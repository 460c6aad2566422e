package rimage.rt.open;

import java.io.Serializable;
import rimage.rt.Intrinsics;
import rimage.rt.Throw;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.lang.Target_Class;
import rimage.rt.reflect.RunTimeMirror;

/** Type tests for all types. Compiled code calls them where its own tests, which know only the image's, have failed. */
public final class TypeTests {
    private TypeTests() {}

    /** Whether the type was defined at run time. */
    @ForceInline
    @NoStackCheck
    public static boolean isDefined(Class<?> type) {
        return Target_Class.of(type).typeNumber > Target_Class.of(Defined.class).typeNumber;
    }

    /** The one method in which {@link Intrinsics#isSubtype} is not replaced by a call of this method. */
    @DontInline
    @NoStackCheck
    static boolean isSubtype(Class<?> sub, Class<?> sup) {
        while (isDefined(sub) || isDefined(sup)) {
            Class<?>[] supertypes = RunTimeMirror.view(sub).supertypes;
            if (sub == sup) {
                return true;
            } else if (supertypes != null) {
                for (Class<?> supertype : supertypes) {
                    if (supertype == sup) {
                        return true;
                    }
                }
                return false;
            } else if (!sub.isArray() || !sup.isArray()) {
                return sub.isArray() && (sup == Object.class || sup == Cloneable.class || sup == Serializable.class);
            }
            sub = sub.getComponentType();
            sup = sup.getComponentType();
            if (sub.isPrimitive() || sup.isPrimitive()) {
                return false;
            }
        }
        return Intrinsics.isSubtype(sub, sup);
    }

    /** The object is not null, here and in the next two. */
    @NoStackCheck
    static boolean isInstance(Object object, Class<?> type) {
        return isSubtype(object.getClass(), type);
    }

    static void checkCast(Object object, Class<?> type) {
        if (!isInstance(object, type)) {
            Throw.classCast(object, type);
        }
    }

    static void checkImplements(Object object, Class<?> type) {
        if (!isInstance(object, type)) {
            Throw.notImplemented(object, type);
        }
    }

    static void checkStore(Object array, Object value) {
        Class<?> component = array.getClass().getComponentType();
        if (value != null && value.getClass() != component && !isInstance(value, component)) {
            Throw.arrayStore(value);
        }
    }
}
