package rimage.rt;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.annotate.Unfolded;
import rimage.rt.lang.Target_Class;

/**
 * Allocates, accesses and copies arrays whose type is not known statically. The offsets are those of
 * {@code rt-core/abi}.
 */
public final class ArrayAccess {
    private static final int REFERENCE_SIZE = 4;

    private ArrayAccess() {}

    @ForceInline
    public static int baseOffset(int elementSize) {
        return elementSize == 8 ? 16 : 12;
    }

    @ForceInline
    @NoStackCheck
    public static Object getUnchecked(Object[] array, int index) {
        return UNSAFE.getReference(array, baseOffset(REFERENCE_SIZE) + (long) index * REFERENCE_SIZE);
    }

    @ForceInline
    @NoStackCheck
    public static void setUnchecked(Object[] array, int index, Object value) {
        UNSAFE.putReference(array, baseOffset(REFERENCE_SIZE) + (long) index * REFERENCE_SIZE, value);
    }

    @ForceInline
    public static Object allocate(Class<?> arrayClass, int length) {
        if (length < 0) {
            Throw.negativeSize(length);
        }
        return Intrinsics.newArray(arrayClass, length);
    }

    /** Implements {@code System.arraycopy}. The analysis usually knows the types, and keeps only one of the calls. */
    @ForceInline
    public static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        if (from instanceof byte[] source && to instanceof byte[] target) {
            copyBytes(length, source, fromIndex, target, toIndex);
        } else {
            copyAny(from, fromIndex, to, toIndex, length);
        }
    }

    /** Most copies are parts of strings, and so short that the call of the Rust runtime would be their main cost. */
    @DontInline
    @Unfolded
    @NoStackCheck
    private static void copyBytes(int length, byte[] from, int fromIndex, byte[] to, int toIndex) {
        long source = baseOffset(1) + (long) fromIndex;
        long target = baseOffset(1) + (long) toIndex;
        if (!fits(from, fromIndex, to, toIndex, length)) {
            throw outOfBounds(from, fromIndex, to, toIndex, length);
        } else if (length > 2 * Long.BYTES || Builder.isBuilding()) {
            Imports.copy(from, source, to, target, length);
        } else if (length >= Long.BYTES) {
            long last = UNSAFE.getLong(from, source + length - Long.BYTES);
            UNSAFE.putLong(to, target, UNSAFE.getLong(from, source));
            UNSAFE.putLong(to, target + length - Long.BYTES, last);
        } else if (length >= Integer.BYTES) {
            int last = UNSAFE.getInt(from, source + length - Integer.BYTES);
            UNSAFE.putInt(to, target, UNSAFE.getInt(from, source));
            UNSAFE.putInt(to, target + length - Integer.BYTES, last);
        } else if (length > 0) {
            byte middle = UNSAFE.getByte(from, source + (length >> 1));
            byte last = UNSAFE.getByte(from, source + length - 1);
            UNSAFE.putByte(to, target, UNSAFE.getByte(from, source));
            UNSAFE.putByte(to, target + (length >> 1), middle);
            UNSAFE.putByte(to, target + length - 1, last);
        }
    }

    /** Where the compiler knows the types, only the range check and the copy remain. */
    @ForceInline
    private static void copyAny(Object from, int fromIndex, Object to, int toIndex, int length) {
        Class<?> type = from.getClass();
        if ((type == to.getClass() && type.isArray() || to.getClass() == Object[].class && from instanceof Object[])
                && fits(from, fromIndex, to, toIndex, length)) {
            move(to.getClass(), from, fromIndex, to, toIndex, length);
        } else {
            copyChecked(from, fromIndex, to, toIndex, length);
        }
    }

    @ForceInline
    private static boolean fits(Object from, int fromIndex, Object to, int toIndex, int length) {
        // If neither operand is negative, a difference cannot overflow; if one is, the first test fails.
        int fromRoom = Intrinsics.arrayLength(from) - length;
        int toRoom = Intrinsics.arrayLength(to) - length;
        return (fromIndex | toIndex | length) >= 0 && fromIndex <= fromRoom && toIndex <= toRoom;
    }

    @ForceInline
    private static void move(Class<?> type, Object from, int fromIndex, Object to, int toIndex, int length) {
        long size = Target_Class.of(type).elementSize;
        long base = baseOffset((int) size);
        if (type.getComponentType().isPrimitive()) {
            Imports.copy(from, base + fromIndex * size, to, base + toIndex * size, length * size);
        } else {
            Imports.copyReferences(from, base + fromIndex * size, to, base + toIndex * size, length * size);
        }
    }

    @DontInline
    private static void copyChecked(Object from, int fromIndex, Object to, int toIndex, int length) {
        Class<?> source = from.getClass().getComponentType();
        Class<?> target = to.getClass().getComponentType();
        if (source == null || target == null) {
            throw notAnArray(source == null ? "source" : "destination", source == null ? from : to);
        }
        if (source != target && (source.isPrimitive() || target.isPrimitive())) {
            throw mismatch(kind(source), kind(target));
        }
        if (!fits(from, fromIndex, to, toIndex, length)) {
            throw outOfBounds(from, fromIndex, to, toIndex, length);
        }
        if (target.isAssignableFrom(source)) {
            move(from.getClass(), from, fromIndex, to, toIndex, length);
            return;
        }
        for (int i = 0; i < length; i++) {
            Object element = getUnchecked((Object[]) from, fromIndex + i);
            if (element != null && !target.isInstance(element)) {
                throw source.isAssignableFrom(target) ? badElement(source, target)
                        : mismatch(source.getName(), target.getName());
            }
            setUnchecked((Object[]) to, toIndex + i, element);
        }
    }

    private static String kind(Class<?> component) {
        return component.isPrimitive() ? component.getName() : "object array";
    }

    private static RuntimeException notAnArray(String role, Object object) {
        return new ArrayStoreException(
                "arraycopy: " + role + " type " + object.getClass().getName() + " is not an array");
    }

    private static RuntimeException mismatch(String source, String target) {
        return new ArrayStoreException("arraycopy: type mismatch: can not copy " + source + "[] into " + target + "[]");
    }

    private static RuntimeException badElement(Class<?> source, Class<?> target) {
        return new ArrayStoreException("arraycopy: element type mismatch: can not cast one of the elements of "
                + source.getName() + "[] to the type of the destination array, " + target.getName());
    }

    private static RuntimeException outOfBounds(Object from, int fromIndex, Object to, int toIndex, int length) {
        String problem;
        if (fromIndex < 0) {
            problem = outside("source index ", fromIndex, from);
        } else if (toIndex < 0) {
            problem = outside("destination index ", toIndex, to);
        } else if (length < 0) {
            problem = "length " + length + " is negative";
        } else if (fromIndex > Intrinsics.arrayLength(from) - length) {
            problem = outside("last source index ", (long) fromIndex + length, from);
        } else {
            problem = outside("last destination index ", (long) toIndex + length, to);
        }
        return new ArrayIndexOutOfBoundsException("arraycopy: " + problem);
    }

    private static String outside(String what, long index, Object array) {
        return what + index + " out of bounds for " + kind(array.getClass().getComponentType())
                + "[" + Intrinsics.arrayLength(array) + "]";
    }
}
