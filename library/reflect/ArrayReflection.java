package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import rimage.rt.ArrayAccess;
import rimage.rt.Intrinsics;
import rimage.rt.Unsupported;
import rimage.rt.lang.Target_Class;
import rimage.rt.open.Definition;
import rimage.rt.open.OpenWorld;

/** Implements {@code java.lang.reflect.Array}, and the parts of {@code Arrays} that would otherwise call it. */
public final class ArrayReflection {
    private static final int MAX_DIMENSIONS = 255;

    private ArrayReflection() {}

    static Class<?> arrayClass(Class<?> component) {
        if (component == void.class) {
            throw new IllegalArgumentException();
        }
        Class<?> arrayClass = Target_Class.of(component).arrayClass;
        if (arrayClass == null && OpenWorld.isOn()) {
            return Definition.arrayOf(component);
        } else if (arrayClass == null) {
            throw Unsupported.feature("Making the array type " + component.getTypeName() + "[] by reflection");
        }
        return arrayClass;
    }

    public static Object newNested(Class<?> arrayClass, int[] lengths, int level) {
        Object array = ArrayAccess.allocate(arrayClass, lengths[level]);
        for (int i = 0; level + 1 < lengths.length && i < lengths[level]; i++) {
            ((Object[]) array)[i] = newNested(arrayClass.getComponentType(), lengths, level + 1);
        }
        return array;
    }

    static Class<?> componentOf(Object array) {
        Class<?> component = array.getClass().getComponentType();
        if (component == null) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return component;
    }

    /** Checks the array and the index, in HotSpot's order, and returns the array. */
    static Object checked(Object array, int index) {
        componentOf(array);
        if (index < 0 || index >= Intrinsics.arrayLength(array)) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return array;
    }

    static Object primitives(Object array, int index) {
        if (!componentOf(array).isPrimitive()) {
            throw new IllegalArgumentException("Argument is not an array of primitive type");
        }
        return checked(array, index);
    }

    static IllegalArgumentException mismatch() {
        return new IllegalArgumentException("argument type mismatch");
    }

    /** Each accessor handles its own type, and delegates other types to its neighbour in the order of widening. */
    @TargetClass(Array.class)
    static final class Target_Array {
        @Substitute
        private static Object newArray(Class<?> component, int length) {
            Objects.requireNonNull(component);
            return ArrayAccess.allocate(arrayClass(component), length);
        }

        @Substitute
        private static Object multiNewArray(Class<?> component, int[] lengths) {
            Class<?> arrayClass = Objects.requireNonNull(component);
            if (lengths.length == 0 || lengths.length > MAX_DIMENSIONS) {
                throw new IllegalArgumentException("Wrong number of dimensions");
            }
            for (int length : lengths) {
                if (length < 0) {
                    throw new NegativeArraySizeException(Integer.toString(length));
                }
                arrayClass = arrayClass(arrayClass);
            }
            return newNested(arrayClass, lengths, 0);
        }

        @Substitute
        static int getLength(Object array) {
            componentOf(array);
            return Intrinsics.arrayLength(array);
        }

        @Substitute
        static Object get(Object array, int index) {
            return switch (checked(array, index)) {
                case boolean[] values -> (Object) values[index];
                case byte[] values -> (Object) values[index];
                case char[] values -> (Object) values[index];
                case short[] values -> (Object) values[index];
                case int[] values -> (Object) values[index];
                case long[] values -> (Object) values[index];
                case float[] values -> (Object) values[index];
                case double[] values -> (Object) values[index];
                default -> ((Object[]) array)[index];
            };
        }

        @Substitute
        static boolean getBoolean(Object array, int index) {
            if (primitives(array, index) instanceof boolean[] values) {
                return values[index];
            }
            throw mismatch();
        }

        @Substitute
        static byte getByte(Object array, int index) {
            if (primitives(array, index) instanceof byte[] values) {
                return values[index];
            }
            throw mismatch();
        }

        @Substitute
        static char getChar(Object array, int index) {
            if (primitives(array, index) instanceof char[] values) {
                return values[index];
            }
            throw mismatch();
        }

        @Substitute
        static short getShort(Object array, int index) {
            return primitives(array, index) instanceof short[] values ? values[index] : getByte(array, index);
        }

        @Substitute
        static int getInt(Object array, int index) {
            if (primitives(array, index) instanceof int[] values) {
                return values[index];
            }
            return array instanceof char[] values ? values[index] : getShort(array, index);
        }

        @Substitute
        static long getLong(Object array, int index) {
            return primitives(array, index) instanceof long[] values ? values[index] : getInt(array, index);
        }

        @Substitute
        static float getFloat(Object array, int index) {
            return primitives(array, index) instanceof float[] values ? values[index] : getLong(array, index);
        }

        @Substitute
        static double getDouble(Object array, int index) {
            if (primitives(array, index) instanceof double[] values) {
                return values[index];
            }
            return array instanceof float[] values ? values[index] : (double) getLong(array, index);
        }

        @Substitute
        static void set(Object array, int index, Object value) {
            Class<?> component = componentOf(array);
            if (!component.isPrimitive()) {
                checked(array, index);
                if (value != null && !component.isInstance(value)) {
                    throw new IllegalArgumentException("array element type mismatch");
                }
                ((Object[]) array)[index] = value;
                return;
            }
            switch (value) {
                case Boolean boxed -> setBoolean(array, index, boxed);
                case Byte boxed -> setByte(array, index, boxed);
                case Character boxed -> setChar(array, index, boxed);
                case Short boxed -> setShort(array, index, boxed);
                case Integer boxed -> setInt(array, index, boxed);
                case Long boxed -> setLong(array, index, boxed);
                case Float boxed -> setFloat(array, index, boxed);
                case Double boxed -> setDouble(array, index, boxed);
                case null -> throw new IllegalArgumentException();
                default -> throw mismatch();
            }
        }

        @Substitute
        static void setBoolean(Object array, int index, boolean value) {
            if (!(primitives(array, index) instanceof boolean[] values)) {
                throw mismatch();
            }
            values[index] = value;
        }

        @Substitute
        static void setByte(Object array, int index, byte value) {
            if (primitives(array, index) instanceof byte[] values) {
                values[index] = value;
            } else {
                setShort(array, index, value);
            }
        }

        @Substitute
        static void setChar(Object array, int index, char value) {
            if (primitives(array, index) instanceof char[] values) {
                values[index] = value;
            } else {
                setInt(array, index, value);
            }
        }

        @Substitute
        static void setShort(Object array, int index, short value) {
            if (primitives(array, index) instanceof short[] values) {
                values[index] = value;
            } else {
                setInt(array, index, value);
            }
        }

        @Substitute
        static void setInt(Object array, int index, int value) {
            if (primitives(array, index) instanceof int[] values) {
                values[index] = value;
            } else {
                setLong(array, index, value);
            }
        }

        @Substitute
        static void setLong(Object array, int index, long value) {
            if (primitives(array, index) instanceof long[] values) {
                values[index] = value;
            } else if (array instanceof float[] values) {
                values[index] = value;
            } else {
                setDouble(array, index, value);
            }
        }

        @Substitute
        static void setFloat(Object array, int index, float value) {
            if (primitives(array, index) instanceof float[] values) {
                values[index] = value;
            } else {
                setDouble(array, index, value);
            }
        }

        @Substitute
        static void setDouble(Object array, int index, double value) {
            if (!(primitives(array, index) instanceof double[] values)) {
                throw mismatch();
            }
            values[index] = value;
        }
    }

    /**
     * These methods allocate from the array's class. The originals use its component type, which would make the image
     * hold an array type for every class.
     */
    @TargetClass(Arrays.class)
    static final class Target_Arrays {
        @Substitute
        static Object[] copyOf(Object[] original, int length, Class<?> type) {
            Object[] copy = newObjectArray(type, length);
            System.arraycopy(original, 0, copy, 0, Math.min(original.length, length));
            return copy;
        }

        @Substitute
        static Object[] copyOfRange(Object[] original, int from, int to, Class<?> type) {
            int length = to - from;
            if (length < 0) {
                throw new IllegalArgumentException(from + " > " + to);
            }
            Object[] copy = newObjectArray(type, length);
            System.arraycopy(original, from, copy, 0, Math.min(original.length - from, length));
            return copy;
        }

        private static Object[] newObjectArray(Class<?> type, int length) {
            if (type == Object[].class) {
                return new Object[length];
            }
            Objects.requireNonNull(type.getComponentType());
            return (Object[]) ArrayAccess.allocate(type, length);
        }
    }
}
