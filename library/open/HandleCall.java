package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Modifier;
import rimage.rt.invoke.Handles;

/** A call of a signature polymorphic method (JVMS 2.9.3), or of a call site's target. */
final class HandleCall extends Routine {
    private static final int VARARGS = 0x80;

    /** The letters of the arguments after the handle, and of the result. A narrow integer counts as an {@code int}. */
    private final char[] letters;
    private final MethodType type;
    private final String name;
    private final boolean isOfVariable;
    /** Null if the handle is the first argument. */
    private final CallSite callSite;

    HandleCall(LoadedClass user, Site site, boolean isOfVariable) {
        this(site, site.name.equals("invokeBasic") ? null : Bootstraps.methodType(user, site.descriptor), isOfVariable,
                null);
    }

    HandleCall(Site site, MethodType type, boolean isOfVariable, CallSite callSite) {
        this.type = type;
        this.isOfVariable = isOfVariable;
        this.callSite = callSite;
        name = site.name;
        letters = Descriptors.letters(site.descriptor, false);
        for (int i = 0; i < letters.length; i++) {
            letters[i] = Descriptors.size(letters[i]) < Integer.BYTES ? 'I' : letters[i];
        }
    }

    static boolean isPolymorphic(LoadedClass user, Class<?> named, String name) {
        for (LoadedMethod method : LoadedClass.of(named).methods) {
            if (method.name.equals(name) && method.has(Modifier.NATIVE) && method.has(VARARGS)) {
                Access.checkMember(user, named, method);
                return true;
            }
        }
        return false;
    }

    @Override
    void invoke(Frame caller, long[] code, int at) {
        int first = callSite == null ? 1 : 0;
        Object[] arguments = new Object[letters.length - 1];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = caller.argument(code, at, first + i, letters[i]);
        }
        Object handle = callSite == null ? Thunk.argumentRef(caller, code, at, 0) : callSite.getTarget();
        try {
            Object result = isOfVariable ? Handles.access((VarHandle) handle, name, type, arguments)
                    : callSite != null || type == null ? Handles.invokeBasic((MethodHandle) handle, arguments)
                    : name.equals("invoke") ? Handles.invoke((MethodHandle) handle, type, arguments)
                    : Handles.invokeExact((MethodHandle) handle, type, arguments);
            caller.result(code, at, letters[arguments.length], result);
        } catch (Throwable thrown) {
            UNSAFE.throwException(thrown);
        }
    }
}
