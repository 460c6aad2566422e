package org.graalvm.nativeimage;

/** The class path could have answered a lookup, but the image was built without metadata for it. */
public final class MissingReflectionRegistrationError extends Error {
    private static final long serialVersionUID = 1;

    public MissingReflectionRegistrationError(String message) {
        super(message);
    }
}
