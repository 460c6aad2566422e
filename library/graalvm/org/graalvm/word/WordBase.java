package org.graalvm.word;

/** A value of the size of a pointer. */
public interface WordBase {
    long rawValue();
}
