package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/** The outcome of one call site's or dynamic constant's bootstrap method. Threads may race to run it, and the first wins. */
public final class Linkage {
    private Object value;
    private LinkageError failure;
    private volatile boolean isDecided;

    boolean isPending() {
        return !isDecided;
    }

    /** The type is a call site's {@code MethodType} or a constant's {@code Class}. Only a linkage error is kept. */
    void link(MethodHandle bootstrap, Class<?> caller, String name, Object type, Object[] arguments) {
        try {
            decide(type instanceof MethodType signature
                    ? MemberNames.Target_CallSite.makeSite(bootstrap, name, signature, arguments, caller)
                    : Target_ConstantBootstraps.makeConstant(bootstrap, name, (Class<?>) type, arguments, caller), null);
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

    Object value() {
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
        static native Object makeConstant(MethodHandle bootstrap, String name, Class<?> type, Object info, Class<?> caller);
    }
}
