package rimage.hosted;

/**
 * Roots for the objects that features put in the image. The builder treats this class as explicitly initialized at
 * build time, so the objects that its fields reach are checked and kept.
 */
public final class Kept {
    /** The image singletons as alternating keys and values, or null. */
    public static Object[] singletons;

    /** The last result of a transformer or of the object replacers. */
    static Object result;

    private Kept() {}
}
