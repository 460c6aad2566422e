package rimage.rt.reflect;

import rimage.rt.NativeMemory;

/** Runs one method, constructor, allocation or initialization. The compiler writes a subclass for each. */
public abstract class Invoker {
    protected Invoker() {}

    /** Each argument must be an instance of its parameter's type, or of that type's wrapper. */
    public abstract Object invoke(Object receiver, Object[] arguments) throws Throwable;

    /** Runs an invoker that takes no arguments. A checked exception propagates undeclared, as it would from the JVM. */
    final Object run() {
        try {
            return invoke(null, null);
        } catch (Throwable thrown) {
            NativeMemory.UNSAFE.throwException(thrown);
            return null;
        }
    }
}
