package org.graalvm.nativeimage;

import org.graalvm.word.PointerBase;

/** C's {@code graal_isolatethread_t*}. */
public interface IsolateThread extends PointerBase {}
