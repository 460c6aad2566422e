package com.oracle.svm.core.heap;

import rimage.api.References;

/** The part of GraalVM's class by which a program handles references itself. */
public final class Heap {
    private static final Heap INSTANCE = new Heap();

    private Heap() {}

    public static Heap getHeap() {
        return INSTANCE;
    }

    public void doReferenceHandling() {
        References.handlePending();
    }
}
