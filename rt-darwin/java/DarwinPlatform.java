package rimage.rt.darwin;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.abi.ErrorNumbers;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.process.Environment;

/** The platform on macOS. */
final class DarwinPlatform extends PosixPlatform {
    DarwinPlatform() {
        super("Mac OS X", ".dylib", new DarwinAccounts(), new DarwinHostNames(), new DarwinInterfaces(),
                new DarwinProcesses(), new DarwinResourceUsage(), new DarwinSockets());
    }

    @TargetClass(Platform.class)
    static final class Target_Platform {
        @Substitute
        private static Platform create() {
            return new DarwinPlatform();
        }
    }

    @Override
    public String errorText(int errno) {
        return Errno.textIn(ErrorNumbers.TEXTS, errno);
    }

    @Override
    public boolean hasDesktopSettings() {
        return true;
    }

    @Transition("rt_temporary_folder")
    private static native long temporaryFolder(long buffer, long bytes);

    @Transition("rt_set_link_mode")
    private static native int changeLinkMode(int directory, long path, int mode);

    @Override
    public int setLinkMode(int directory, long path, int mode) {
        return changeLinkMode(directory, path, mode);
    }

    @Transition("rt_real_path")
    private static native int realPath(long path, long buffer);

    @Override
    public String temporaryFolder() {
        long buffer = NativeMemory.buffer();
        boolean isKnown = temporaryFolder(buffer, NativeMemory.BUFFER_SIZE) > 0;
        return isKnown ? NativeMemory.decode(NativeMemory.bytes(buffer)) : "/var/tmp/";
    }

    /** This is HotSpot's path, without the working directory and the user's own extensions. */
    @Override
    public String libraryPath() {
        return Environment.searchPath("DYLD_LIBRARY_PATH", "/Library/Java/Extensions:/usr/lib/java");
    }

    @Override
    public String executable() {
        return DarwinProcesses.ownExecutable();
    }

    /** The system spells the longest prefix that exists, and the rest stays as it is. */
    @Override
    public byte[] asSpelled(byte[] path) {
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
