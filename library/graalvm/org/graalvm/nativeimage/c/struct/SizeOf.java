package org.graalvm.nativeimage.c.struct;

import org.graalvm.word.PointerBase;
import org.graalvm.word.UnsignedWord;
import rimage.rt.Unsupported;

/** The size of what a pointer points to. The compiler replaces each call whose argument is a class literal. */
public final class SizeOf {
    private SizeOf() {}

    public static int get(Class<? extends PointerBase> type) {
        throw Unsupported.feature("SizeOf with a class that is not a literal");
    }

    public static UnsignedWord unsigned(Class<? extends PointerBase> type) {
        throw Unsupported.feature("SizeOf with a class that is not a literal");
    }
}
