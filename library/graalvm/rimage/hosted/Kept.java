package rimage.hosted;

/** The builder treats this class as chosen for build time, so what its fields reach is checked and kept. */
public final class Kept {
    /** Keys and values by turns, or null. */
    public static Object[] singletons;

    /** The last result of a transformer or of the object replacers. */
    static Object result;

    private Kept() {}
}
