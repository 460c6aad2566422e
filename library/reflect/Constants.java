package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Type;
import java.util.Arrays;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.open.Reply;

/** The entries of a class's constant pool that its annotations refer to. */
final class Constants {
    /** The constant pool indices, sorted. The other two arrays are parallel to this one. */
    private int[] indices;
    private String[] texts;
    /** A floating-point constant is stored as its bits. */
    private long[] numbers;

    Constants(Reply reply) {
        indices = new int[reply.word()];
        texts = new String[indices.length];
        numbers = new long[indices.length];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = reply.word();
            texts[i] = reply.text();
            numbers[i] = reply.number();
        }
    }

    private int position(int index) {
        int position = Arrays.binarySearch(indices, index);
        if (position < 0) {
            throw new IllegalArgumentException("Wrong type at constant pool index");
        }
        return position;
    }

    @TargetClass(className = "jdk.internal.reflect.ConstantPool")
    static final class Target_ConstantPool {
        @Inject
        private Constants constants;

        @Alias
        Target_ConstantPool() {}

        static Target_ConstantPool over(Constants constants) {
            Target_ConstantPool pool = new Target_ConstantPool();
            pool.constants = constants;
            return pool;
        }

        @Substitute
        String getUTF8At(int index) {
            return constants.texts[constants.position(index)];
        }

        @Substitute
        long getLongAt(int index) {
            return constants.numbers[constants.position(index)];
        }

        @Substitute
        int getIntAt(int index) {
            return (int) getLongAt(index);
        }

        @Substitute
        float getFloatAt(int index) {
            return Float.intBitsToFloat(getIntAt(index));
        }

        @Substitute
        double getDoubleAt(int index) {
            return Double.longBitsToDouble(getLongAt(index));
        }
    }

    @TargetClass(className = "sun.reflect.generics.factory.CoreReflectionFactory")
    static final class Target_CoreReflectionFactory {
        /** Needs no metadata, since the image holds every existing class that its signatures and annotations name. */
        @Substitute
        @ClosedWorldOnly
        Type makeNamedType(String name) {
            Class<?> found = Classes.inImage(name);
            if (found == null) {
                throw new TypeNotPresentException(name, new ClassNotFoundException(name));
            }
            return found;
        }
    }
}
