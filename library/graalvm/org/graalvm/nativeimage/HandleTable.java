package org.graalvm.nativeimage;

import rimage.rt.foreign.Slots;
import rimage.rt.foreign.Word;

/** Implements {@code ObjectHandles}. A handle is an index into the table plus one, so that 0 stands for null. */
final class HandleTable implements ObjectHandles {
    static final ObjectHandles GLOBAL = new HandleTable();

    private final Slots slots = new Slots();

    @Override
    public ObjectHandle create(Object object) {
        return Word.of(object == null ? 0 : slots.add(object) + 1);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T get(ObjectHandle handle) {
        Object object = slots.get((int) Word.bitsOf(handle) - 1);
        if (object == null && Word.bitsOf(handle) != 0) {
            throw new IllegalArgumentException("Invalid handle");
        }
        return (T) object;
    }

    @Override
    public void destroy(ObjectHandle handle) {
        slots.remove((int) Word.bitsOf(handle) - 1);
    }
}
