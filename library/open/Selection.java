package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import rimage.rt.Throw;
import rimage.rt.annotate.DontInline;
import rimage.rt.reflect.RunTimeMirror;

/**
 * A virtual or interface call (JVMS 5.4.6). The receiver's class remembers the choice, and the call does not, so that a
 * caller keeps no other loader's class alive.
 */
final class Selection extends Routine {
    private final LoadedMethod resolved;
    private final int hash;

    Selection(LoadedMethod resolved) {
        this.resolved = resolved;
        hash = resolved.hash;
    }

    @Override
    void invoke(Frame caller, long[] code, int at) {
        Object receiver = Thunk.argumentRef(caller, code, at, 0);
        LoadedMethod[] table = RunTimeMirror.view(receiver.getClass()).selections;
        long slot = table == null ? 0 : hash & table.length - 1;
        boolean isFirst = table != null && Instruction.get(table, slot) == resolved;
        (isFirst ? (LoadedMethod) Instruction.get(table, slot + 1) : selected(receiver)).invoke(caller, code, at);
    }

    @DontInline
    private LoadedMethod selected(Object receiver) {
        LoadedMethod[] table = RunTimeMirror.view(receiver.getClass()).selections;
        LoadedMethod known = table == null ? null : table[slotIn(table, resolved) + 1];
        return known != null ? known : selectAndRemember(receiver);
    }

    /** Returns the slot that holds the method, or else a free one. */
    private static int slotIn(LoadedMethod[] table, LoadedMethod key) {
        int slot = key.hash & table.length - 1;
        while (table[slot] != key && table[slot] != null) {
            slot = slot + 2 & table.length - 1;
        }
        return slot;
    }

    /** A table never changes once it is in use. */
    @DontInline
    private LoadedMethod selectAndRemember(Object receiver) {
        if (!resolved.owner.type.isInstance(receiver)) {
            Throw.notImplemented(receiver, resolved.owner.type);
        }
        RunTimeMirror mirror = RunTimeMirror.view(receiver.getClass());
        LoadedMethod selected = select(receiver.getClass());
        Namespace.constrain(resolved.owner.type, selected.owner.type, resolved.descriptor);
        LoadedMethod[] old = mirror.selections == null ? new LoadedMethod[0] : mirror.selections;
        int count = 1;
        for (int slot = 0; slot < old.length; slot += 2) {
            count += old[slot] == null ? 0 : 1;
        }
        LoadedMethod[] table = new LoadedMethod[8 * Integer.highestOneBit(count)];
        for (int slot = 0; slot <= old.length; slot += 2) {
            LoadedMethod key = slot < old.length ? old[slot] : resolved;
            if (key != null) {
                int free = slotIn(table, key);
                table[free] = key;
                table[free + 1] = slot < old.length ? old[slot + 1] : selected;
            }
        }
        UNSAFE.storeStoreFence();
        mirror.selections = table;
        return selected;
    }

    private LoadedMethod select(Class<?> receiver) {
        if (resolved.has(Modifier.PRIVATE)) {
            return resolved;
        }
        for (Class<?> next = receiver; next != null; next = next.getSuperclass()) {
            LoadedMethod found = LoadedClass.of(next).method(resolved.name, resolved.descriptor);
            if (found == null || !overrides(found, resolved)) {
                continue;
            } else if (resolved.owner.type.isInterface() && !found.has(Modifier.PUBLIC) && found.owner.header != null) {
                throw new IllegalAccessError("'" + Descriptors.spell(receiver.getName() + "." + found.name,
                        found.descriptor) + "'");
            } else if (found.has(Modifier.ABSTRACT)) {
                throw notImplemented(receiver, found);
            }
            return found;
        }
        LoadedMethod only = null;
        for (LoadedMethod found : maximallySpecific(receiver, resolved.name, resolved.descriptor)) {
            if (!found.has(Modifier.ABSTRACT) && only != null) {
                throw new IncompatibleClassChangeError("Conflicting default methods: "
                        + only.owner.header.name + "." + only.name + " " + found.owner.header.name + "." + found.name);
            }
            only = found.has(Modifier.ABSTRACT) ? only : found;
        }
        if (only == null) {
            throw notImplemented(receiver, resolved);
        }
        return only;
    }

    /** Whether {@code lower} overrides {@code upper}, which has the same name and descriptor (JVMS 5.4.5). */
    static boolean overrides(LoadedMethod lower, LoadedMethod upper) {
        Class<?> top = upper.owner.type;
        if (lower.has(Modifier.PRIVATE | Modifier.STATIC) || upper.has(Modifier.PRIVATE | Modifier.STATIC)) {
            return false;
        } else if (upper.has(Modifier.PUBLIC | Modifier.PROTECTED) || lower.owner.header == null
                || Access.inSamePackage(lower.owner.type, top)) {
            return true;
        }
        for (Class<?> next = lower.owner.type.getSuperclass(); next != top && next != null; next =
                next.getSuperclass()) {
            LoadedMethod middle = LoadedClass.of(next).method(upper.name, upper.descriptor);
            if (middle != null && overrides(lower, middle) && overrides(middle, upper)) {
                return true;
            }
        }
        return false;
    }

    static ArrayList<LoadedMethod> maximallySpecific(Class<?> type, String name, String descriptor) {
        ArrayList<LoadedMethod> found = new ArrayList<>();
        for (Class<?> parent : Definition.supertypes(type.getSuperclass(), type.getInterfaces())) {
            LoadedMethod method = parent.isInterface() ? LoadedClass.of(parent).method(name, descriptor) : null;
            boolean isWanted = method != null && !method.has(Modifier.PRIVATE | Modifier.STATIC);
            for (int i = found.size() - 1; isWanted && i >= 0; i--) {
                isWanted = !parent.isAssignableFrom(found.get(i).owner.type);
                if (found.get(i).owner.type.isAssignableFrom(parent)) {
                    found.remove(i);
                }
            }
            if (isWanted) {
                found.add(method);
            }
        }
        return found;
    }

    private AbstractMethodError notImplemented(Class<?> receiver, LoadedMethod selected) {
        Class<?> owner = resolved.owner.type;
        return new AbstractMethodError("Receiver class " + receiver.getName()
                + " does not define or inherit an implementation of the resolved method '"
                + (resolved.has(Modifier.ABSTRACT) ? "abstract " : "")
                + Descriptors.spell(resolved.name, resolved.descriptor) + "' of "
                + (owner.isInterface() ? "interface " : Modifier.isAbstract(owner.getModifiers())
                ? "abstract class " : "class ")
                + owner.getName() + "." + (selected == resolved
                ? "" : " Selected method is 'abstract " + selected + "'."));
    }
}
