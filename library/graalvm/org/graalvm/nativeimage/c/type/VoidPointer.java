package org.graalvm.nativeimage.c.type;

import org.graalvm.word.PointerBase;

/** C's {@code void*}. */
public interface VoidPointer extends PointerBase {}
