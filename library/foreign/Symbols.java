package rimage.rt.foreign;

import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.Stack;

/** Finds C's functions and variables: in the objects given at link time, and through the dynamic linker. */
public final class Symbols {
    private static final long RTLD_DEFAULT = Native.IS_APPLE ? -2 : 0;
    private static final int RTLD_LAZY = 1;

    /** The handle of glibc's {@code libm}, which the JDK's default lookup includes. */
    private static volatile long mathematics;

    private Symbols() {}

    /** Finds a statically linked symbol. Like the next three methods, it returns 0 if there is no such symbol. */
    static long linked(String name) {
        int index = Native.HAS_LINKED ? Arrays.binarySearch(Native.LINKED, name) : -1;
        return Native.HAS_LINKED && index >= 0 ? Native.linkedSymbol(index) : 0;
    }

    static long inLibrary(long library, String name) {
        if (!Native.LOADS_LIBRARIES) {
            return 0;
        }
        Builder.refuse("looks for a native symbol");
        long text = Texts.toC(NativeMemory.encode(name));
        try {
            return Call.invoke(Native.symbolFinder(), library, text);
        } finally {
            Imports.free(text);
        }
    }

    static long ofProcess(String name) {
        return inLibrary(RTLD_DEFAULT, name);
    }

    static long standard(String name) {
        long found = linked(name);
        found = found != 0 ? found : ofProcess(name);
        if (found != 0 || !Native.LOADS_LIBRARIES || Native.IS_APPLE) {
            return found;
        }
        if (mathematics == 0) {
            mathematics = open("libm.so.6");
        }
        return inLibrary(mathematics, name);
    }

    /** Gives the library's handle, or throws {@code UnsatisfiedLinkError}. */
    static long open(String path) {
        if (!Native.LOADS_LIBRARIES) {
            throw cannotLoad(path);
        }
        // Look up both functions first, since a lookup would clear the error that dlerror reports.
        long open = ofProcess("dlopen");
        long error = ofProcess("dlerror");
        long text = Texts.toC(NativeMemory.encode(path));
        Stack.pin();
        try {
            long library = Call.invoke(open, text, RTLD_LAZY);
            if (library == 0) {
                throw new UnsatisfiedLinkError(path + ": "
                        + NativeMemory.decode(NativeMemory.bytes(Call.invoke(error, 0, 0))));
            }
            return library;
        } finally {
            Stack.unpin();
            Imports.free(text);
        }
    }

    static void close(long library) {
        Call.invoke(ofProcess("dlclose"), library, 0);
    }

    /** A jar's native library is left out of an image that cannot load it, and no metadata would help. */
    public static void refuseIfLibrary(String resource) {
        if (!Native.LOADS_LIBRARIES && (resource.endsWith(".so") || resource.contains(".so."))) {
            throw cannotLoad(resource);
        }
    }

    static Error cannotLoad(Object library) {
        return new UnsatisfiedLinkError("A static image cannot load the native library " + library + ": " + Native.FIX);
    }
}
