package rimage.rt.reflect;

import java.lang.reflect.Method;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Reset;

/** A proxy class that the compiler has written. */
final class ProxyClass {
    Class<?> type;
    Class<?>[] interfaces;
    Invoker allocator;
    /** For each of its methods, the declarations that it implements. Handlers get the first. */
    Member[][] declarations;

    @Reset
    private Method[] methods;

    private ProxyClass() {}

    Method method(int index) {
        Method[] known = methods != null ? methods : (methods = new Method[declarations.length]);
        if (known[index] == null) {
            Method method = (Method) (Object) Members.Target_Method.from(declarations[index][0], index).copy();
            NativeMemory.UNSAFE.storeStoreFence();
            known[index] = method;
        }
        return known[index];
    }

    /** Whether every declaration of the method lets it throw that. */
    boolean declares(int index, Throwable thrown) {
        for (Member declaration : declarations[index]) {
            boolean isDeclared = false;
            for (Class<?> exception : declaration.exceptions) {
                isDeclared |= exception.isInstance(thrown);
            }
            if (!isDeclared) {
                return false;
            }
        }
        return true;
    }
}
