package rimage.rt;

import rimage.rt.annotate.DontInline;

/**
 * Makes the errors for unsupported features. A substitute that throws one keeps the original's code out of the image.
 */
public final class Unsupported {
    private Unsupported() {}

    @DontInline
    public static Error feature(String what) {
        Builder.requireBoot("uses a feature that rimage does not support");
        return new UnsupportedFeatureError(what.concat(" is not supported by rimage"));
    }

    @DontInline
    public static Error inClosedImage(String what) {
        Builder.requireBoot("defines a class");
        return new UnsupportedFeatureError(what.concat(" needs an open image: build it with --open-world=yes"));
    }

    /** Makes the error for a feature that the image would have if it had been built with the option. */
    @DontInline
    public static Error without(String what, String option) {
        Builder.requireBoot("uses data that the image may lack");
        return new UnsupportedFeatureError(what + " needs data that this image lacks: build it with " + option);
    }

    /** Makes the error for a feature that needs files outside the image, which a run-time option must name. */
    @DontInline
    public static Error unlessRunWith(String what, String option) {
        Builder.requireBoot("uses data that the image lacks");
        return new UnsupportedFeatureError(what + " needs data that no image has: run it with " + option);
    }
}
