package org.graalvm.nativeimage.c.function;

import org.graalvm.word.PointerBase;

/** The address of a C function. */
public interface CFunctionPointer extends PointerBase {}
