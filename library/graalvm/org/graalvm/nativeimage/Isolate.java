package org.graalvm.nativeimage;

import org.graalvm.word.PointerBase;

/** C's {@code graal_isolate_t*}. */
public interface Isolate extends PointerBase {}
