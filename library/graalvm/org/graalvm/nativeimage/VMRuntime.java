package org.graalvm.nativeimage;

import java.io.File;
import java.io.IOException;

/** What a program can ask of the runtime that it is part of. */
public final class VMRuntime {
    private VMRuntime() {}

    /** Writes the live objects in the HPROF format, whatever {@code live} says. It replaces a file that exists. */
    public static void dumpHeap(String outputFile, boolean live) throws IOException {
        File file = new File(outputFile);
        if (file.isFile() && !file.delete()) {
            throw new IOException("Cannot replace " + outputFile);
        }
        rimage.rt.platform.Platform.current().dumpHeap(outputFile);
    }
}
