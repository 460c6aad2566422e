package rimage.rt.posix;

/** Linux's names, and its ways with files. */
public final class OperatingSystem {
    public static final String NAME = "Linux";
    public static final String LIBRARY_SUFFIX = ".so";
    static final boolean LINKS_HAVE_MODES = false;

    private OperatingSystem() {}

    public static String temporaryFolder() {
        return "/tmp";
    }

    static int setLinkMode(int directory, long path, int mode) {
        return -Errno.ENOTSUP;
    }

    /** A resolved path with each name as the file system spells it. */
    static byte[] asSpelled(byte[] path) {
        return path;
    }
}
