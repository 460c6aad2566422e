package rimage.rt.open;

import java.lang.reflect.Modifier;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;

/** A method, which runs its compiled code if it has any, and is interpreted otherwise. */
public final class LoadedMethod extends LoadedMember {
    final int index;
    /** Whether stack traces leave the method out. */
    final boolean isHidden;
    /** Calls exactly this method. */
    final Direct direct = new Direct(this);
    /** The place of a method in the tables of {@link Selection}. */
    final int hash;

    /** Null if the method was not compiled. */
    Thunk thunk;
    int entry;
    /** Null until the class is linked, and for a method without bytecode. */
    Body body;

    private char[] letters;
    private long[] template;

    LoadedMethod(LoadedClass owner, int index, int flags, String name, String descriptor, boolean isHidden) {
        super(owner, flags, name, descriptor);
        this.index = index;
        this.isHidden = isHidden;
        hash = 2 * (index + (owner.header == null ? 0 : owner.header.name.hashCode()));
    }

    static LoadedMethod accessor(LoadedClass owner, String descriptor) {
        return new LoadedMethod(owner, 0, Modifier.STATIC, "accessor", descriptor, true);
    }

    static final class Direct extends Routine {
        private final LoadedMethod method;

        Direct(LoadedMethod method) {
            this.method = method;
        }

        @Override
        void invoke(Frame caller, long[] code, int at) {
            method.invoke(caller, code, at);
        }
    }

    @ForceInline
    void invoke(Frame caller, long[] code, int at) {
        if (thunk != null) {
            thunk.call(entry, caller, code, at);
        } else if (body != null || link()) {
            Interpreter.call(this, body, caller, code, at);
        } else {
            JniCall.invoke(this, caller, code, at);
        }
    }

    /** Returns false for a native method that a library may implement. */
    @DontInline
    private boolean link() {
        if (has(Modifier.ABSTRACT)) {
            throw new AbstractMethodError("'" + this + "'");
        } else if (has(Modifier.NATIVE) && JniCall.IS_POSSIBLE && !owner.isTrusted) {
            return false;
        } else if (has(Modifier.NATIVE)) {
            throw new UnsatisfiedLinkError(owner.isTrusted
                    ? Unsupported.feature(toString()).getMessage() : "'" + this + "'");
        }
        owner.link();
        return true;
    }

    boolean isOverridable() {
        return !has(Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL) && name.charAt(0) != '<';
    }

    /** Calls the method as {@code invokevirtual} does. */
    Routine dispatched() {
        return isOverridable() && !Modifier.isFinal(owner.type.getModifiers()) ? new Selection(this) : direct;
    }

    /** See {@link Descriptors#letters}. */
    char[] letters() {
        return letters != null ? letters : (letters = Descriptors.letters(descriptor, !isStatic()));
    }

    /** A call of the method whose arguments are the first registers, and whose result goes to the very first. */
    long[] template() {
        if (template == null) {
            char[] all = letters();
            long[] code = new long[all.length];
            code[0] = Instruction.of(Opcodes.CALL, 0, all.length - 1, 0);
            for (int i = 0; i < all.length - 1; i++) {
                code[i + 1] = all[i] == 'L' ? ~i : i;
            }
            template = code;
        }
        return template;
    }

    @Override
    public String toString() {
        return Descriptors.spell(owner.type.getName() + "." + name, descriptor);
    }
}
