package rimage.rt.invoke;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/** A method handle that another area of the runtime implements. */
public abstract class Shortcut extends Handles.Primitive {
    protected Shortcut(MethodType type) {
        super(type);
    }

    /** Returns a handle that the JDK can adapt, and that calls this one. */
    public final MethodHandle adaptable() {
        return (MethodHandle) (Object) Species.Target_BoundMethodHandle.makeReinvoker((MethodHandle) (Object) this);
    }
}
