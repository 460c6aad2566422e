package org.graalvm.nativeimage.hosted;

import rimage.hosted.Requests;

/**
 * Does what {@code --initialize-at-build-time} and {@code --initialize-at-run-time} do. It must be called before the
 * analysis.
 */
public final class RuntimeClassInitialization {
    private RuntimeClassInitialization() {}

    public static void initializeAtBuildTime(Class<?>... classes) {
        for (Class<?> type : classes) {
            Requests.choose(type.getName(), true);
        }
    }

    public static void initializeAtBuildTime(String... packages) {
        for (String name : packages) {
            Requests.choose(name, true);
        }
    }

    public static void initializeAtRunTime(Class<?>... classes) {
        for (Class<?> type : classes) {
            Requests.choose(type.getName(), false);
        }
    }

    public static void initializeAtRunTime(String... packages) {
        for (String name : packages) {
            Requests.choose(name, false);
        }
    }
}
