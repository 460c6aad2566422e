package org.graalvm.nativeimage;

import java.io.File;
import java.io.IOException;

/** Requests that a program can make of the runtime. */
public final class VMRuntime {
    private VMRuntime() {}

    /** Writes the live objects in the HPROF format, whatever {@code live} says. An existing file is replaced. */
    public static void dumpHeap(String outputFile, boolean live) throws IOException {
        File file = new File(outputFile);
        if (file.isFile() && !file.delete()) {
            throw new IOException("Cannot replace " + outputFile);
        }
        rimage.rt.platform.Platform.current().dumpHeap(outputFile);
    }
}
