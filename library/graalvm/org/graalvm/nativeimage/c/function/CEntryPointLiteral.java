package org.graalvm.nativeimage.c.function;

import rimage.rt.Unsupported;
import rimage.rt.foreign.EntryPoint;
import rimage.rt.foreign.Word;

/** The address of a {@link CEntryPoint}, for C to call. */
public final class CEntryPointLiteral<T extends CFunctionPointer> {
    private final EntryPoint entryPoint;

    private CEntryPointLiteral(EntryPoint entryPoint) {
        this.entryPoint = entryPoint;
    }

    /** The compiler replaces each call by one of {@link #select}. */
    public static <T extends CFunctionPointer> CEntryPointLiteral<T> create(Class<?> owner, String name,
            Class<?>... parameters) {
        throw Unsupported.feature("An indirect call of CEntryPointLiteral.create");
    }

    /** The candidates are the entry points whose class and name are constants in the calling method. */
    static CEntryPointLiteral<?> select(Class<?> owner, String name, Class<?>[] parameters, EntryPoint[] candidates) {
        StringBuilder key = new StringBuilder(owner.getName()).append('.').append(name).append('(');
        for (Class<?> parameter : parameters) {
            key.append(parameter.descriptorString());
        }
        key.append(')');
        for (EntryPoint candidate : candidates) {
            if (candidate.key.startsWith(key.toString())) {
                return new CEntryPointLiteral<>(candidate);
            }
        }
        throw new IllegalArgumentException(key + " is no @CEntryPoint, or is not named by constants");
    }

    public T getFunctionPointer() {
        return Word.of(entryPoint.address());
    }
}
