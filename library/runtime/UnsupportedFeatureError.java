package rimage.rt;

/** The program uses something that works on a JVM, and that rimage lacks. */
public final class UnsupportedFeatureError extends Error {
    private static final long serialVersionUID = 1;

    public UnsupportedFeatureError(String message) {
        super(message);
    }
}
