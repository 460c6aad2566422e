package rimage.rt.bare;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.WatchService;
import java.util.List;
import rimage.rt.abi.ErrorNumbers;
import rimage.rt.posix.io.IoStatus;

/** Bare metal uses the JDK that was built for Linux. These are its classes that would call Linux's own services. */
final class AbsentLinux {
    private AbsentLinux() {}

    @TargetClass(className = "sun.nio.ch.EPoll")
    static final class Target_EPoll {
        /** The JDK's initializer would ask for the layout of an event. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static int create() throws IOException {
            throw new IOException(Absent.NO_NETWORK);
        }

        @Substitute
        static int ctl(int poll, int operation, int descriptor, int events) {
            return ErrorNumbers.NO_NETWORK;
        }

        @Substitute
        static int wait(int poll, long events, int count, int millis) throws IOException {
            throw new IOException(Absent.NO_NETWORK);
        }
    }

    @TargetClass(className = "sun.nio.ch.EventFD")
    static final class Target_EventFD {
        @Substitute
        private static int eventfd0() throws IOException {
            throw new IOException(Absent.NO_NETWORK);
        }

        @Substitute
        private static int set0(int event) throws IOException {
            throw new IOException(Absent.NO_NETWORK);
        }
    }

    @TargetClass(className = "sun.nio.ch.FileDispatcherImpl")
    static final class Target_FileDispatcherImpl {
        @Substitute
        static void init0() {}

        @Substitute
        static long transferTo0(FileDescriptor from, long position, long count, FileDescriptor to, boolean appends) {
            return IoStatus.UNSUPPORTED_CASE;
        }

        @Substitute
        static long transferFrom0(FileDescriptor from, FileDescriptor to, long position, long count, boolean appends) {
            return IoStatus.UNSUPPORTED_CASE;
        }
    }

    @TargetClass(className = "sun.nio.fs.LinuxNativeDispatcher")
    static final class Target_LinuxNativeDispatcher {
        @Substitute
        private static void init() {}

        @Substitute
        static int posix_fadvise(int descriptor, long offset, long length, int advice) {
            return 0;
        }

        @Substitute
        static int directCopy0(int to, int from, long cancelFlag) {
            return IoStatus.UNSUPPORTED_CASE;
        }
    }

    @TargetClass(className = "sun.nio.fs.LinuxFileSystem")
    static final class Target_LinuxFileSystem {
        @Substitute
        List<Object> getMountEntries(String table) {
            return List.of();
        }

        @Substitute
        WatchService newWatchService() throws IOException {
            throw new IOException(Absent.NO_FILES);
        }
    }

    @TargetClass(className = "jdk.internal.platform.CgroupMetrics")
    static final class Target_CgroupMetrics {
        @Substitute
        private static boolean isUseContainerSupport() {
            return false;
        }
    }
}
