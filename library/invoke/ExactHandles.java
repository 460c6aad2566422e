package rimage.rt.invoke;

import java.lang.invoke.VarHandle;

/** The check that a {@code VarHandle} made by {@code withInvokeExactBehavior} makes at each access. */
public final class ExactHandles {
    private ExactHandles() {}

    /** Whether an access mode has exactly this descriptor. The builder folds the call for a constant handle. */
    public static boolean hasType(VarHandle handle, String mode, String descriptor) {
        return handle.accessModeType(VarHandle.AccessMode.valueFromMethodName(mode)).descriptorString()
                .equals(descriptor);
    }
}
