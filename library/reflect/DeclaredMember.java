package rimage.rt.reflect;

import java.util.Arrays;
import rimage.rt.open.Invokers;
import rimage.rt.open.LoadedClass;
import rimage.rt.open.LoadedField;
import rimage.rt.open.LoadedMember;
import rimage.rt.open.LoadedMethod;
import rimage.rt.open.Reply;

/** A member of a {@link Declaration}. Its types are loaded only when a lookup concerns it. */
final class DeclaredMember extends Member {
    private final LoadedClass declarer;
    private final LoadedMember loaded;
    private final String descriptor;
    private String[] exceptionNames = {};
    private volatile boolean hasTypes;
    private Invoker virtualCall, specialCall;

    /** {@code loaded} is null for a record component. */
    DeclaredMember(LoadedClass declarer, LoadedMember loaded, int kind, String name, String descriptor) {
        super(null, 0);
        this.declarer = declarer;
        this.loaded = loaded;
        this.descriptor = descriptor;
        this.name = name == null ? null : name.intern();
        this.kind = (byte) (kind == METHOD && name.equals("<init>") ? CONSTRUCTOR : kind);
        owner = declarer.type;
        modifiers = loaded == null ? 0 : loaded.flags;
    }

    Member withAttributes(Reply reply) {
        String generic = reply.text();
        signature = generic == null ? null : Attribute.ofSignature(generic);
        annotations = Attribute.ofBytes(reply.bytes());
        typeAnnotations = Attribute.ofBytes(reply.bytes());
        parameterAnnotations = Attribute.ofBytes(reply.bytes());
        annotationDefault = Attribute.ofBytes(reply.bytes());
        exceptionNames = reply.texts();
        if (reply.flag()) {
            parameters = new Parameters();
            parameters.names = new String[reply.word()];
            parameters.flags = new int[parameters.names.length];
            for (int i = 0; i < parameters.names.length; i++) {
                parameters.names[i] = reply.text();
                parameters.flags[i] = reply.word();
            }
        }
        return this;
    }

    @Override
    void requireTypes() {
        if (hasTypes) {
            return;
        }
        Class<?>[] all = kind == FIELD ? new Class<?>[] {declarer.typeOf(descriptor)} : declarer.typesOf(descriptor);
        Class<?>[] thrown = new Class<?>[exceptionNames.length];
        for (int i = 0; i < thrown.length; i++) {
            thrown[i] = declarer.load(exceptionNames[i]);
        }
        type = all[all.length - 1];
        parameterTypes = Arrays.copyOf(all, all.length - 1);
        exceptions = thrown;
        hasTypes = true;
    }

    @Override
    boolean hasTypes(Class<?> wanted, Class<?>[] wantedParameters) {
        try {
            requireTypes();
        } catch (NoClassDefFoundError absent) {
            return false;
        }
        return super.hasTypes(wanted, wantedParameters);
    }

    @Override
    public Invoker invoker(boolean isSpecial) {
        Invoker known = isSpecial ? specialCall : virtualCall;
        if (known != null) {
            return known;
        }
        known = Invokers.of((LoadedMethod) loaded, isSpecial);
        return isSpecial ? (specialCall = known) : (virtualCall = known);
    }

    @Override
    public Object cell() {
        return ((LoadedField) loaded).cell();
    }

    @Override
    public long offset() {
        return ((LoadedField) loaded).offset;
    }
}
