package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import rimage.rt.annotate.Original;

/**
 * Makes a lenient image report a field or constructor without metadata as absent. The JDK searches the list of all
 * members, which would throw an error, so these substitutes first look for the one name.
 */
@TargetClass(Class.class)
final class Probes {
    @Original("getField")
    private native Field findField(String name) throws NoSuchFieldException;

    @Original("getDeclaredField")
    private native Field findDeclaredField(String name) throws NoSuchFieldException;

    @Original("getConstructor0")
    private native Constructor<?> findConstructor(Class<?>[] parameterTypes, int which) throws NoSuchMethodException;

    @Substitute
    Field getField(String name) throws NoSuchFieldException {
        if (Missing.IS_LENIENT && name != null) {
            MemberList.requireInherited((Class<?>) (Object) this, Member.FIELD, name);
        }
        return findField(name);
    }

    @Substitute
    Field getDeclaredField(String name) throws NoSuchFieldException {
        if (Missing.IS_LENIENT && name != null) {
            MemberList.named((Class<?>) (Object) this, Member.FIELD, name);
        }
        return findDeclaredField(name);
    }

    @Substitute
    private Constructor<?> getConstructor0(Class<?>[] parameterTypes, int which) throws NoSuchMethodException {
        if (Missing.IS_LENIENT) {
            MemberList.named((Class<?>) (Object) this, Member.CONSTRUCTOR, "<init>");
        }
        return findConstructor(parameterTypes, which);
    }
}
