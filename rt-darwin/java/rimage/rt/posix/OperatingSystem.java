package rimage.rt.posix;

import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** The names of macOS, and its ways with files. */
public final class OperatingSystem {
    public static final String NAME = "Mac OS X";
    public static final String LIBRARY_SUFFIX = ".dylib";
    static final boolean LINKS_HAVE_MODES = true;

    private OperatingSystem() {}

    @Transition("rt_temporary_folder")
    private static native long temporaryFolder(long buffer, long bytes);

    @Transition("rt_set_link_mode")
    static native int setLinkMode(int directory, long path, int mode);

    @Transition("rt_real_path")
    private static native int realPath(long path, long buffer);

    /** The user's own. */
    public static String temporaryFolder() {
        long buffer = NativeMemory.buffer();
        boolean isKnown = temporaryFolder(buffer, NativeMemory.BUFFER_SIZE) > 0;
        return isKnown ? NativeMemory.decode(NativeMemory.bytes(buffer)) : "/var/tmp/";
    }

    /** HotSpot's, without the working directory and the user's own extensions. */
    public static String libraryPath() {
        return Environment.searchPath("DYLD_LIBRARY_PATH", "/Library/Java/Extensions:/usr/lib/java");
    }

    static String ownExecutable() {
        return ProcessTable.ownExecutable();
    }

    /** A resolved path with each name that exists as the file system spells it, which usually ignores case. */
    static byte[] asSpelled(byte[] path) {
        long buffer = NativeMemory.buffer();
        for (int end = Builder.isBuilding() ? 0 : path.length; end > 1; end--) {
            if (end == path.length || path[end] == '/') {
                try (CString start = new CString(Arrays.copyOf(path, end))) {
                    if (realPath(start.address, buffer) == 0) {
                        byte[] real = NativeMemory.bytes(buffer);
                        byte[] whole = Arrays.copyOf(real, real.length + path.length - end);
                        System.arraycopy(path, end, whole, real.length, path.length - end);
                        return whole;
                    }
                }
            }
        }
        return path;
    }
}
