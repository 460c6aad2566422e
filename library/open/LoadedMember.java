package rimage.rt.open;

import java.lang.reflect.Modifier;

/** A field or a method of a {@link LoadedClass}. */
public abstract class LoadedMember {
    final LoadedClass owner;
    public final int flags;
    public final String name;
    public final String descriptor;

    LoadedMember(LoadedClass owner, int flags, String name, String descriptor) {
        this.owner = owner;
        this.flags = flags;
        this.name = name;
        this.descriptor = descriptor;
    }

    /** Whether any of these flags is set. */
    final boolean has(int wanted) {
        return (flags & wanted) != 0;
    }

    final boolean isStatic() {
        return has(Modifier.STATIC);
    }
}
