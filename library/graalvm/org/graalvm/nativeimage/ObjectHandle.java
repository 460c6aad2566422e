package org.graalvm.nativeimage;

import org.graalvm.word.ComparableWord;

/** An opaque handle that C holds in place of an object. */
public interface ObjectHandle extends ComparableWord {}
