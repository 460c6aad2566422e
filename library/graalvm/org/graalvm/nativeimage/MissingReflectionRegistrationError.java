package org.graalvm.nativeimage;

/** Thrown by a reflective lookup that the class path could have answered, but for which the image has no metadata. */
public final class MissingReflectionRegistrationError extends Error {
    private static final long serialVersionUID = 1;

    public MissingReflectionRegistrationError(String message) {
        super(message);
    }
}
