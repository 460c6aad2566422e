package rimage.rt;

/** Operations of the compiler's IR that Java has no syntax for. None checks its arguments. */
public final class Intrinsics {
    private Intrinsics() {}

    public static native Object newArray(Class<?> arrayClass, int length);

    public static native int arrayLength(Object array);

    public static native Object shallowCopy(Object original);

    /** Both arguments must be reference types. */
    public static native boolean isSubtype(Class<?> sub, Class<?> sup);
}
