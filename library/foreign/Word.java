package rimage.rt.foreign;

import org.graalvm.word.WordBase;

/**
 * A word or pointer of GraalVM's API, which there is no object. The compiler makes this class implement all their
 * types, whose default methods do the work.
 */
public final class Word implements WordBase {
    private final long bits;

    private Word(long bits) {
        this.bits = bits;
    }

    @SuppressWarnings("unchecked")
    public static <T extends WordBase> T of(long bits) {
        return (T) new Word(bits);
    }

    /** A field of a word type is null until it is set. */
    public static long bitsOf(WordBase word) {
        return word == null ? 0 : word.rawValue();
    }

    @Override
    public long rawValue() {
        return bits;
    }

    /** These two have defaults in both the signed and the unsigned type. */
    public boolean equal(int other) {
        return bits == other;
    }

    public boolean notEqual(int other) {
        return bits != other;
    }

    static Object toJava(long bits, char kind) {
        return kind == 'L' ? new Word(bits) : Kinds.box(bits, kind);
    }

    static long toC(Object value, char kind) {
        return kind == 'L' ? bitsOf((WordBase) value) : Kinds.unbox(value);
    }
}
