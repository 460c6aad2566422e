package org.graalvm.nativeimage;

import org.graalvm.word.ComparableWord;

/** What C holds in place of an object. */
public interface ObjectHandle extends ComparableWord {}
