package rimage.rt;

import rimage.rt.annotate.DontInline;

/** Ends a path into the class library. Nothing behind a throw of this reaches the image. */
public final class Unsupported {
    private Unsupported() {}

    @DontInline
    public static Error feature(String what) {
        Builder.requireBoot("uses a feature that rimage does not support");
        return new UnsupportedFeatureError(what.concat(" is not supported by rimage"));
    }

    /** For what an image could do, had it been built with the option. */
    @DontInline
    public static Error without(String what, String option) {
        Builder.requireBoot("uses data that the image may lack");
        return new UnsupportedFeatureError(what + " needs data that this image lacks: build it with " + option);
    }

    /** For what needs something outside the image, which an option of the run names. */
    @DontInline
    public static Error unlessRunWith(String what, String option) {
        Builder.requireBoot("uses data that the image lacks");
        return new UnsupportedFeatureError(what + " needs data that no image has: run it with " + option);
    }
}
