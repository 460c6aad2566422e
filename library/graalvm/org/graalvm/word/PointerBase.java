package org.graalvm.word;

/** The supertype of all pointers. */
public interface PointerBase extends ComparableWord {
    default boolean isNull() {
        return rawValue() == 0;
    }

    default boolean isNonNull() {
        return rawValue() != 0;
    }
}
