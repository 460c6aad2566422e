package rimage.rt.reflect;

import rimage.rt.NativeMemory;

/** Runs one method, constructor, allocation or initialization. The compiler writes a subclass for each. */
public abstract class Invoker {
    private Invoker() {}

    /** Each argument is an instance of its parameter's type or of that type's wrapper. */
    public abstract Object invoke(Object receiver, Object[] arguments) throws Throwable;

    /** For an invoker that takes nothing. A checked exception leaves it as it would leave the JVM. */
    final Object run() {
        try {
            return invoke(null, null);
        } catch (Throwable thrown) {
            NativeMemory.UNSAFE.throwException(thrown);
            return null;
        }
    }
}
