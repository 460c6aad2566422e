package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.MethodHandle;
import rimage.rt.reflect.Values;

/** Does directly what a chain of adapters would do, and so spares {@link Handles} their forms. */
public abstract class Shortcut {
    protected Shortcut() {}

    /** Narrow integers come as {@code Integer}s. The result is in its type's own wrapper. */
    protected abstract Object invoke(Object[] arguments);

    final Object apply(MethodHandle handle, Object[] arguments) {
        return Values.toBasic(invoke(arguments), handle.type().returnType());
    }

    /** The handle is a new one that does the same. Adapters call the result, where they would copy the handle's form. */
    public final MethodHandle inPlaceOf(MethodHandle handle) {
        ((Handles.Target_MethodHandle) (Object) handle).shortcut = this;
        return (MethodHandle) (Object) new Target_IntrinsicMethodHandle(handle, Target_Intrinsic.NONE);
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleImpl$IntrinsicMethodHandle")
    static final class Target_IntrinsicMethodHandle {
        @Alias
        Target_IntrinsicMethodHandle(MethodHandle target, Target_Intrinsic name) {}
    }

    @TargetClass(className = "java.lang.invoke.MethodHandleImpl$Intrinsic")
    static final class Target_Intrinsic {
        @Alias
        static Target_Intrinsic NONE;
    }
}
