package org.graalvm.nativeimage;

import org.graalvm.word.PointerBase;
import rimage.rt.Unsupported;

/**
 * Native memory that lasts until the calling method ends. The compiler replaces each call, and a class must be a
 * literal.
 */
public final class StackValue {
    private StackValue() {}

    public static <T extends PointerBase> T get(Class<T> type) {
        throw Unsupported.feature("StackValue with a class that is not a literal");
    }

    public static <T extends PointerBase> T get(int count, Class<T> type) {
        throw Unsupported.feature("StackValue with a class that is not a literal");
    }

    public static <T extends PointerBase> T get(int size) {
        throw Unsupported.feature("An indirect call of StackValue");
    }

    public static <T extends PointerBase> T get(int count, int size) {
        throw Unsupported.feature("An indirect call of StackValue");
    }
}
