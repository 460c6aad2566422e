package org.graalvm.nativeimage;

import org.graalvm.word.PointerBase;
import rimage.rt.foreign.Pin;

/** Keeps an object at its address until it is closed. */
public interface PinnedObject extends AutoCloseable {
    static PinnedObject create(Object object) {
        return Pin.of(object);
    }

    @Override
    void close();

    Object getObject();

    PointerBase addressOfObject();

    <T extends PointerBase> T addressOfArrayElement(int index);
}
