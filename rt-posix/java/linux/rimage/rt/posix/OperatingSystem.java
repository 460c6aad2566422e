package rimage.rt.posix;

import rimage.rt.NativeMemory;

/** Linux's names, and its ways with files. */
public final class OperatingSystem {
    public static final String NAME = "Linux";
    public static final String LIBRARY_SUFFIX = ".so";
    static final boolean LINKS_HAVE_MODES = false;

    private OperatingSystem() {}

    public static String temporaryFolder() {
        return "/tmp";
    }

    /** HotSpot's. */
    public static String libraryPath() {
        return Environment.searchPath("LD_LIBRARY_PATH", "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib");
    }

    static String ownExecutable() {
        return executable("/proc/self");
    }

    /** Of the process with that folder under {@code /proc}. Null unless the caller may see it. */
    static String executable(String folder) {
        try (CString path = new CString(folder + "/exe")) {
            long buffer = NativeMemory.buffer();
            long length = Posix.readLink(path.address, buffer, NativeMemory.BUFFER_SIZE);
            return length < 0 ? null : NativeMemory.decode(NativeMemory.bytes(buffer, (int) length));
        }
    }

    static int setLinkMode(int directory, long path, int mode) {
        return -Errno.ENOTSUP;
    }

    /** A resolved path with each name as the file system spells it. */
    static byte[] asSpelled(byte[] path) {
        return path;
    }
}
