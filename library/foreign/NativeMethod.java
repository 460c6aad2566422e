package rimage.rt.foreign;

import rimage.rt.Builder;

/**
 * Remembers the C function of one native method, for the stub that the compiler writes if registers hold all arguments.
 */
final class NativeMethod {
    private final String key;
    private Binding binding;

    /** The function, for as long as {@link NativeMethods#changes} has that value. */
    private record Binding(long function, int changes) {}

    NativeMethod(String key) {
        this.key = key;
    }

    long function() {
        Builder.refuse("calls a native method");
        Binding known = binding;
        int changes = NativeMethods.changes;
        if (known == null || known.changes != changes) {
            binding = known = new Binding(NativeMethods.function(key), changes);
        }
        Call.prepare();
        return known.function;
    }
}
