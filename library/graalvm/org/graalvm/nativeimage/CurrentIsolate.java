package org.graalvm.nativeimage;

import rimage.rt.threads.NativeThreads;
import rimage.rt.foreign.CFunctions;
import rimage.rt.foreign.Word;

/** The handles of the only isolate and of the calling thread. */
public final class CurrentIsolate {
    private CurrentIsolate() {}

    public static Isolate getIsolate() {
        return Word.of(CFunctions.isolate());
    }

    public static IsolateThread getCurrentThread() {
        return Word.of(NativeThreads.handle());
    }
}
