package rimage.rt.open;

import java.lang.reflect.Modifier;
import rimage.rt.BuildOptions;
import rimage.rt.annotate.DontInline;
import rimage.rt.foreign.NativeMethods;

/** Calls a native method of a class that was defined at run time. */
final class JniCall {
    static final boolean IS_POSSIBLE = BuildOptions.loadsLibraries();

    private JniCall() {}

    @DontInline
    static void invoke(LoadedMethod method, Frame caller, long[] code, int at) {
        if (!IS_POSSIBLE) {
            return;
        }
        char[] letters = method.letters();
        int first = method.isStatic() ? 0 : 1;
        Object subject = method.isStatic() ? method.owner.type : Thunk.argumentRef(caller, code, at, 0);
        Object[] arguments = new Object[letters.length - 1 - first];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = caller.argument(code, at, first + i, letters[first + i]);
        }
        String key = method.owner.header.name + "." + method.name + method.descriptor;
        synchronized (method.has(Modifier.SYNCHRONIZED) ? subject : arguments) {
            caller.result(code, at, letters[letters.length - 1], NativeMethods.call(key, subject, arguments));
        }
    }
}
