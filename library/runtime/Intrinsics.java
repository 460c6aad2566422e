package rimage.rt;

/** Operations of the compiler's IR that Java has no syntax for. None checks its arguments. */
public final class Intrinsics {
    private Intrinsics() {}

    public static native Object newArray(Class<?> arrayClass, int length);

    /** Allocates an instance without initializing its class. Only an open image has this operation. */
    public static native Object newInstance(Class<?> type);

    public static native int arrayLength(Object array);

    public static native Object shallowCopy(Object original);

    /** Both arguments must be reference types. */
    public static native boolean isSubtype(Class<?> sub, Class<?> sup);
}
