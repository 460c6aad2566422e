package org.graalvm.word;

import rimage.rt.foreign.Word;

/** A word that can be tested for equality. */
public interface ComparableWord extends WordBase {
    default boolean equal(ComparableWord other) {
        return rawValue() == Word.bitsOf(other);
    }

    default boolean notEqual(ComparableWord other) {
        return rawValue() != Word.bitsOf(other);
    }
}
