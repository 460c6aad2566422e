package org.graalvm.nativeimage;

import rimage.rt.Builder;

/** Tells a program whether it runs in the builder or in an image. */
public final class ImageInfo {
    public static final String PROPERTY_IMAGE_CODE_KEY = "org.graalvm.nativeimage.imagecode";
    public static final String PROPERTY_IMAGE_CODE_VALUE_BUILDTIME = "buildtime";
    public static final String PROPERTY_IMAGE_CODE_VALUE_RUNTIME = "runtime";
    public static final String PROPERTY_IMAGE_KIND_KEY = "org.graalvm.nativeimage.kind";
    public static final String PROPERTY_IMAGE_KIND_VALUE_SHARED_LIBRARY = "shared";
    public static final String PROPERTY_IMAGE_KIND_VALUE_EXECUTABLE = "executable";

    private ImageInfo() {}

    public static boolean inImageCode() {
        return true;
    }

    public static boolean inImageRuntimeCode() {
        return !inImageBuildtimeCode();
    }

    public static boolean inImageBuildtimeCode() {
        Builder.requireBoot("asks whether it runs at build time");
        return Builder.isBuilding();
    }

    public static boolean isExecutable() {
        return true;
    }

    public static boolean isSharedLibrary() {
        return false;
    }
}
