package rimage.rt.reflect;

import rimage.rt.NativeMemory;

/** The error, found by the builder, that prevents the loading of a class that reflection needs. */
public final class LinkFailure {
    /** Calls the method of {@code rimage.rt.Throw} that throws this kind of error. */
    private Invoker thrower;
    private String message;

    private LinkFailure() {}

    /** Throws the error that a JVM would throw, unless the failure is null. */
    public static void check(LinkFailure failure) {
        if (failure != null) {
            try {
                failure.thrower.invoke(null, new Object[] {failure.message});
            } catch (Throwable thrown) {
                NativeMemory.UNSAFE.throwException(thrown);
            }
        }
    }
}
