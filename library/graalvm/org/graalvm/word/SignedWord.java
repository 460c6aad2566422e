package org.graalvm.word;

import rimage.rt.foreign.Word;

/** A signed word, like C's {@code ptrdiff_t}. */
public interface SignedWord extends ComparableWord {
    default SignedWord add(SignedWord other) {
        return Word.of(rawValue() + other.rawValue());
    }

    default SignedWord add(int other) {
        return Word.of(rawValue() + other);
    }

    default SignedWord subtract(SignedWord other) {
        return Word.of(rawValue() - other.rawValue());
    }

    default SignedWord subtract(int other) {
        return Word.of(rawValue() - other);
    }

    default SignedWord multiply(SignedWord other) {
        return Word.of(rawValue() * other.rawValue());
    }

    default SignedWord multiply(int other) {
        return Word.of(rawValue() * other);
    }

    default SignedWord and(SignedWord other) {
        return Word.of(rawValue() & other.rawValue());
    }

    default SignedWord and(int other) {
        return Word.of(rawValue() & other);
    }

    default SignedWord or(SignedWord other) {
        return Word.of(rawValue() | other.rawValue());
    }

    default SignedWord or(int other) {
        return Word.of(rawValue() | other);
    }

    default SignedWord xor(SignedWord other) {
        return Word.of(rawValue() ^ other.rawValue());
    }

    default SignedWord xor(int other) {
        return Word.of(rawValue() ^ other);
    }

    default SignedWord shiftLeft(UnsignedWord other) {
        return Word.of(rawValue() << other.rawValue());
    }

    default SignedWord shiftLeft(int other) {
        return Word.of(rawValue() << other);
    }

    default SignedWord signedDivide(SignedWord other) {
        return Word.of(rawValue() / other.rawValue());
    }

    default SignedWord signedDivide(int other) {
        return Word.of(rawValue() / other);
    }

    default SignedWord signedRemainder(SignedWord other) {
        return Word.of(rawValue() % other.rawValue());
    }

    default SignedWord signedRemainder(int other) {
        return Word.of(rawValue() % other);
    }

    default SignedWord signedShiftRight(UnsignedWord other) {
        return Word.of(rawValue() >> other.rawValue());
    }

    default SignedWord signedShiftRight(int other) {
        return Word.of(rawValue() >> other);
    }

    default SignedWord not() {
        return Word.of(~rawValue());
    }

    default boolean equal(SignedWord other) {
        return rawValue() == other.rawValue();
    }

    default boolean equal(int other) {
        return rawValue() == other;
    }

    default boolean notEqual(SignedWord other) {
        return rawValue() != other.rawValue();
    }

    default boolean notEqual(int other) {
        return rawValue() != other;
    }

    default boolean lessThan(SignedWord other) {
        return rawValue() < other.rawValue();
    }

    default boolean lessThan(int other) {
        return rawValue() < other;
    }

    default boolean lessOrEqual(SignedWord other) {
        return rawValue() <= other.rawValue();
    }

    default boolean lessOrEqual(int other) {
        return rawValue() <= other;
    }

    default boolean greaterThan(SignedWord other) {
        return rawValue() > other.rawValue();
    }

    default boolean greaterThan(int other) {
        return rawValue() > other;
    }

    default boolean greaterOrEqual(SignedWord other) {
        return rawValue() >= other.rawValue();
    }

    default boolean greaterOrEqual(int other) {
        return rawValue() >= other;
    }
}
