package org.graalvm.nativeimage;

import java.util.Arrays;
import java.util.Objects;
import rimage.hosted.Kept;
import rimage.rt.Builder;

/** Objects that build-time code stores under a class. With a constant key, the image holds only that object. */
public final class ImageSingletons {
    private ImageSingletons() {}

    public static <T> void add(Class<T> key, T value) {
        Builder.requireBoot("adds an image singleton");
        if (!Builder.isBuilding()) {
            throw new IllegalStateException("ImageSingletons.add works only while the image is built");
        }
        if (contains(key)) {
            throw new IllegalStateException("ImageSingletons already has " + key.getName());
        }
        Kept.singletons = Arrays.copyOf(Kept.singletons == null ? new Object[0] : Kept.singletons, count() + 2);
        Kept.singletons[count() - 2] = key;
        Kept.singletons[count() - 1] = key.cast(Objects.requireNonNull(value));
    }

    public static <T> T lookup(Class<T> key) {
        Object value = find(key);
        if (value == null) {
            throw new Error("ImageSingletons does not have " + key.getName());
        }
        return key.cast(value);
    }

    public static boolean contains(Class<?> key) {
        return find(key) != null;
    }

    private static int count() {
        return Kept.singletons == null ? 0 : Kept.singletons.length;
    }

    private static Object find(Class<?> key) {
        for (int i = 0; i < count(); i += 2) {
            if (Kept.singletons[i] == key) {
                return Kept.singletons[i + 1];
            }
        }
        return null;
    }
}
