package org.graalvm.nativeimage.hosted;

/** Computes what the image holds in a field. */
public interface FieldValueTransformer {
    /** The receiver is null for a static field. A primitive is boxed. */
    Object transform(Object receiver, Object originalValue);

    default boolean isAvailable() {
        return true;
    }
}
