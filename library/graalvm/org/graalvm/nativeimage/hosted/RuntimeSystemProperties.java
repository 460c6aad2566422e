package org.graalvm.nativeimage.hosted;

import rimage.hosted.Requests;

/** Gives the image a system property, as {@code -D} does. */
public final class RuntimeSystemProperties {
    private RuntimeSystemProperties() {}

    public static void register(String key, String value) {
        Requests.property(key, value);
    }
}
