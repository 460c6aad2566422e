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
}
