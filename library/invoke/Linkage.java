package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/**
 * The outcome of the bootstrap method of one call site or dynamic constant. Threads may race to run the method, and the
 * first to finish wins.
 */
public final class Linkage {
    private Object value;
    private LinkageError failure;
    private volatile boolean isDecided;

    boolean isPending() {
        return !isDecided;
    }

    /**
     * Runs the bootstrap method. {@code type} is a call site's {@code MethodType} or a constant's {@code Class}. A
     * linkage error is remembered, and any other exception propagates.
     */
    public void link(MethodHandle bootstrap, Class<?> caller, String name, Object type, Object[] arguments) {
        try {
            decide(type instanceof MethodType signature
                    ? MemberNames.Target_CallSite.makeSite(bootstrap, name, signature, arguments, caller)
                    : Target_ConstantBootstraps.makeConstant(bootstrap, name, (Class<?>) type, arguments, caller),
                    null);
        } catch (LinkageError error) {
            decide(null, error);
        }
    }

    private synchronized void decide(Object value, LinkageError failure) {
        if (!isDecided) {
            this.value = value;
            this.failure = failure;
            isDecided = true;
        }
    }

    public Object value() {
        if (failure != null) {
            throw failure;
        }
        return value;
    }

    MethodHandle target() {
        return ((CallSite) value()).getTarget();
    }

    @TargetClass(ConstantBootstraps.class)
    static final class Target_ConstantBootstraps {
        @Alias
        static native Object makeConstant(MethodHandle bootstrap, String name, Class<?> type, Object info,
                Class<?> caller);
    }
}
