package rimage.rt.reflect;

import rimage.rt.NativeMemory;

/** Why a class that reflection needs cannot be loaded, as the builder found. */
public final class LinkFailure {
    /** Calls the method of {@code rimage.rt.Throw} for the kind of error. */
    private Invoker thrower;
    private String message;

    private LinkFailure() {}

    /** Throws what a JVM would, unless the failure is null. */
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
