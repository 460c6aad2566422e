package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.MethodHandle;
import rimage.rt.reflect.Values;

/**
 * A direct implementation of a chain of method handle adapters, which saves {@link Handles} from interpreting their
 * forms.
 */
public abstract class Shortcut {
    protected Shortcut() {}

    /** Narrow integer arguments arrive as {@code Integer}s. The result is boxed in its own type's wrapper. */
    protected abstract Object invoke(Object[] arguments);

    final Object apply(MethodHandle handle, Object[] arguments) {
        return Values.toBasic(invoke(arguments), handle.type().returnType());
    }

    /**
     * Attaches this shortcut to a new handle that has the same behaviour. The handle is returned in a wrapper, so that
     * adapters call it rather than copy its form.
     */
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
