package rimage.rt.bare;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.util.Map;
import rimage.rt.Builder;
import rimage.rt.abi.ErrorNumbers;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.posix.Errno;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.monitoring.ResourceUsage;
import rimage.rt.posix.net.SocketBehavior;

/**
 * The platform on bare metal.
 *
 * <p>The JDK's classes for files and sockets expect POSIX, so this platform builds on that layer. Its imports fail at
 * run time, and the JDK throws its usual exceptions. At build time the compiler answers them, so an initializer that is
 * chosen to run then can read files.
 */
final class BarePlatform extends PosixPlatform {
    BarePlatform(Absent absent) {
        super("Linux", ".so", absent, absent, absent, absent, new ResourceUsage(), new SocketBehavior());
    }

    @TargetClass(Platform.class)
    static final class Target_Platform {
        @Substitute
        private static Platform create() {
            return new BarePlatform(new Absent());
        }
    }

    /** The JDK must take the board for Linux, whose class library it is, but a program must not. */
    @Override
    public void addConstantProperties(Map<String, String> properties) {
        super.addConstantProperties(properties);
        properties.put("os.name", "none");
    }

    @Override
    public String errorText(int errno) {
        if (Builder.isBuilding()) {
            return Errno.textIn(ErrorNumbers.BUILD_TIME_TEXTS, errno);
        }
        return switch (errno) {
            case Errno.EBADF -> "Bad file descriptor";
            case ErrorNumbers.ESPIPE -> "Illegal seek";
            case ErrorNumbers.NO_NETWORK -> Absent.NO_NETWORK;
            case ErrorNumbers.NO_PROCESSES -> Absent.NO_PROCESSES;
            default -> Absent.NO_FILES;
        };
    }

    @Override
    public String libraryPath() {
        return "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";
    }

    @Override
    public String executable() {
        return null;
    }

    /** Without this check, creating the pipes would fail first, with a message about files. */
    @Override
    public void checkHasProcesses() throws IOException {
        throw new IOException(Absent.NO_PROCESSES);
    }

    /** No signal ever arrives, so no thread has to wait for one. */
    @Override
    public void handleSignals() {
        Builder.requireBoot("handles signals");
    }

    /** The scheduler has no identifiers for its threads. */
    @Override
    public boolean timesOtherThreads() {
        return false;
    }

    @Override
    public boolean heapHoldsFreeMemory() {
        return true;
    }

    /** Another thread may take the room first, so callers loop. */
    @Override
    public boolean makeRoom(long bytes) {
        return !Builder.isBuilding() && shrinkHeap(bytes) != 0;
    }

    @Override
    public boolean isManagedMemory(long address, long bytes) {
        return isManaged(address, bytes);
    }

    @Transition("rt_make_room")
    private static native int shrinkHeap(long bytes);

    @Leaf("rt_is_managed")
    private static native boolean isManaged(long address, long bytes);
}
