package rimage.rt.foreign;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import rimage.rt.Builder;
import rimage.rt.Stack;
import rimage.rt.Words;
import rimage.rt.lang.SystemProperties;

/** The libraries that {@code System.load} and {@code System.loadLibrary} have loaded. All class loaders share them. */
public final class JniLibraries {
    private static final Set<String> LOADED = new HashSet<>();
    private static volatile long[] handles = {};

    private JniLibraries() {}

    /** Loads a library by a name such as {@code z}. A statically linked library defines {@code JNI_OnLoad_z}. */
    public static void load(String name) {
        leaveToRunTime();
        long onLoad = Symbols.linked("JNI_OnLoad_".concat(name));
        if (Native.HAS_LINKED && onLoad != 0) {
            start(name, 0, onLoad);
        } else if (Native.LOADS_LIBRARIES) {
            search(name);
        } else {
            throw Symbols.cannotLoad(name);
        }
    }

    /** Defers the running initializer to run time, unless the image can load no library and so would fail there too. */
    private static void leaveToRunTime() {
        if (Native.LOADS_LIBRARIES || Native.HAS_LINKED) {
            Builder.refuse("loads a native library");
        }
    }

    private static void search(String name) {
        String path = System.getProperty("java.library.path", "");
        String fileName = System.mapLibraryName(name);
        File beside = Native.IS_APPLE
                ? null : new File(canonical(new File("/proc/self/exe")).getParentFile(), fileName);
        boolean isBeside = beside != null && beside.exists();
        // A library beside the executable takes precedence over those on the default path.
        boolean skipsPath = isBeside && path.equals(SystemProperties.ofTheRun("java.library.path"));
        for (String folder : Words.of(skipsPath ? "" : path, File.pathSeparatorChar)) {
            if (new File(folder, fileName).exists()) {
                load(new File(folder, fileName));
                return;
            }
        }
        if (isBeside) {
            load(beside);
            return;
        }
        long library;
        try {
            library = Symbols.open(fileName);
        } catch (UnsatisfiedLinkError cause) {
            throw (Error) new UnsatisfiedLinkError("no " + name + " in java.library.path: " + path).initCause(cause);
        }
        start(fileName, library, Symbols.inLibrary(library, "JNI_OnLoad"));
    }

    private static File canonical(File file) {
        try {
            return file.getCanonicalFile();
        } catch (IOException unknown) {
            return file.getAbsoluteFile();
        }
    }

    public static void load(File file) {
        leaveToRunTime();
        if (!Native.LOADS_LIBRARIES) {
            throw Symbols.cannotLoad(file);
        } else if (!file.exists()) {
            throw new UnsatisfiedLinkError("Can't load library: " + file);
        }
        String path = canonical(file).getPath();
        long library = Symbols.open(path);
        start(path, library, Symbols.inLibrary(library, "JNI_OnLoad"));
    }

    /**
     * Runs {@code JNI_OnLoad} once. Each library has its own lock, since that function may wait for a thread that loads
     * another library.
     */
    private static void start(String name, long library, long onLoad) {
        String identity = (library == 0 ? name : Long.toString(library)).concat(" (a native library)").intern();
        synchronized (identity) {
            if (!mark(identity, true)) {
                return;
            }
            try {
                int version = onLoad == 0 ? 0 : runOnLoad(onLoad);
                if (onLoad != 0 && !Jni.isSupported(version)) {
                    throw new UnsatisfiedLinkError("unsupported JNI version 0x" + Integer.toHexString(version)
                            + " required by " + name);
                }
            } catch (Throwable failure) {
                mark(identity, false);
                throw failure;
            }
            if (library != 0) {
                add(library);
            }
        }
    }

    private static int runOnLoad(long function) {
        long machine = Jni.machine();
        Stack.pin();
        JniThread thread = JniThread.current();
        int outer = thread.enter();
        try {
            int version = (int) Call.invoke(function, machine, 0);
            thread.throwPending();
            return version;
        } finally {
            thread.leave(outer);
            Stack.unpin();
        }
    }

    private static synchronized boolean mark(String identity, boolean isLoaded) {
        return isLoaded ? LOADED.add(identity) : LOADED.remove(identity);
    }

    private static synchronized void add(long library) {
        long[] more = Arrays.copyOf(handles, handles.length + 1);
        more[handles.length] = library;
        handles = more;
    }

    /** Returns the address of a symbol in the linked objects or the loaded libraries, or 0. */
    static long find(String symbol) {
        long found = Symbols.linked(symbol);
        for (long library : handles) {
            found = found != 0 ? found : Symbols.inLibrary(library, symbol);
        }
        return found;
    }
}
