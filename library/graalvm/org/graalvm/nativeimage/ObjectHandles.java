package org.graalvm.nativeimage;

/** Lets C hold objects. The handle of null is 0. */
public interface ObjectHandles {
    static ObjectHandles getGlobal() {
        return HandleTable.GLOBAL;
    }

    static ObjectHandles create() {
        return new HandleTable();
    }

    ObjectHandle create(Object object);

    <T> T get(ObjectHandle handle);

    void destroy(ObjectHandle handle);
}
