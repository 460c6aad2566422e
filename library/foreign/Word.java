package rimage.rt.foreign;

import org.graalvm.word.WordBase;
import rimage.rt.Kinds;

/**
 * A word or pointer of GraalVM's API. GraalVM treats words as primitives, but here they are boxed: the compiler makes
 * this class implement all word types, whose default methods do the work.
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

    /** Treats null as zero, since a field of a word type is null until it is set. */
    public static long bitsOf(WordBase word) {
        return word == null ? 0 : word.rawValue();
    }

    @Override
    public long rawValue() {
        return bits;
    }

    /**
     * The signed and the unsigned word type both have defaults for this method and the next, so they must be
     * overridden.
     */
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
