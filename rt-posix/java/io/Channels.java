package rimage.rt.posix.io;

import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import rimage.rt.NativeMemory;
import rimage.rt.platform.Platform;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.net.Sockets;

/** The natives that all kinds of channel share. */
public final class Channels {
    private Channels() {}

    /** Packs the two descriptors that a call has stored at this address. The first becomes the upper half. */
    static long pair(long address) {
        return (long) NativeMemory.UNSAFE.getInt(address) << Integer.SIZE
                | NativeMemory.UNSAFE.getInt(address + Integer.BYTES);
    }

    public static void close(int descriptor) throws IOException {
        int result = descriptor == -1 ? 0 : Posix.close(descriptor);
        // A connection that the peer has reset is closed all the same.
        Errno.check(result == -Errno.ECONNRESET || result == -Errno.EINTR ? 0 : result);
    }

    @TargetClass(className = "sun.nio.ch.IOUtil")
    static final class Target_IOUtil {
        private static final int DRAIN_SIZE = 128;

        @Substitute
        static void initIDs() {}

        /** Nothing in the JDK calls it. */
        @Delete
        static native boolean randomBytes(byte[] bytes);

        @Substitute
        static int fdVal(Target_FileDescriptor descriptor) {
            return descriptor.fd;
        }

        @Substitute
        static void setfdVal(Target_FileDescriptor descriptor, int value) {
            descriptor.fd = value;
        }

        @Substitute
        static void configureBlocking(Target_FileDescriptor descriptor, boolean isBlocking) throws IOException {
            Errno.check(Posix.setBlocking(descriptor.fd, isBlocking));
        }

        @Substitute
        static long makePipe(boolean isBlocking) throws IOException {
            long buffer = NativeMemory.buffer();
            Errno.check(Posix.pipe(buffer));
            long ends = pair(buffer);
            Posix.setBlocking((int) ends, isBlocking);
            Posix.setBlocking((int) (ends >>> Integer.SIZE), isBlocking);
            return ends;
        }

        @Substitute
        static int write1(int descriptor, byte value) throws IOException {
            long buffer = NativeMemory.buffer();
            NativeMemory.UNSAFE.putByte(buffer, value);
            return (int) IoStatus.of(Posix.writeOnce(descriptor, buffer, 1));
        }

        /** Reads everything that is available, and returns whether there was anything. */
        @Substitute
        static boolean drain(int descriptor) throws IOException {
            for (boolean hadAny = false; ; hadAny = true) {
                long count = IoStatus.of(Posix.read(descriptor, NativeMemory.buffer(), DRAIN_SIZE));
                if (count < DRAIN_SIZE) {
                    return hadAny || count > 0;
                }
            }
        }

        @Substitute
        static int drain1(int descriptor) throws IOException {
            long count = IoStatus.of(Posix.readOnce(descriptor, NativeMemory.buffer(), 1));
            return count == IoStatus.UNAVAILABLE ? 0 : (int) count;
        }

        @Substitute
        static int fdLimit() {
            return Posix.descriptorLimit();
        }

        @Substitute
        static int iovMax() {
            return 1024;
        }

        @Substitute
        static long writevMax() {
            return Integer.MAX_VALUE;
        }
    }

    @TargetClass(Thread.class)
    static final class Target_KernelThread {
        /** Zero until the thread first blocks on a channel. */
        @Inject
        int channelThreadId;
    }

    /** This class lets one platform thread wake another that is blocked on a channel. */
    @TargetClass(className = "sun.nio.ch.NativeThread")
    static final class Target_NativeThread {
        @Substitute
        private static void init() {}

        @Substitute
        private static boolean supportPendingSignals0() {
            return false;
        }

        @Substitute
        private static long current0() {
            Target_KernelThread thread = (Target_KernelThread) (Object) Thread.currentThread();
            if (thread.channelThreadId == 0) {
                thread.channelThreadId = Platform.kernelThreadId();
            }
            return thread.channelThreadId;
        }

        @Substitute
        private static void signal0(long thread) {
            Posix.wakeThread((int) thread);
        }
    }

    @TargetClass(className = "sun.nio.ch.UnixDispatcher")
    static final class Target_UnixDispatcher {
        /**
         * A socket without a peer. It is duplicated over a channel that is closing, so that a late call on it returns
         * at once.
         */
        @Inject
        private static int deadSocket;

        @Substitute
        static void init() throws IOException {
            long buffer = NativeMemory.buffer();
            Errno.check(Sockets.pair(Sockets.AF_UNIX, Sockets.SOCK_STREAM, buffer));
            long ends = pair(buffer);
            deadSocket = (int) ends;
            Posix.close((int) (ends >>> Integer.SIZE));
        }

        @Substitute
        private static void preClose0(Target_FileDescriptor descriptor) throws IOException {
            Errno.check(Posix.duplicate(deadSocket, descriptor.fd));
        }

        @Substitute
        private static void close0(Target_FileDescriptor descriptor) throws IOException {
            Channels.close(descriptor.fd);
        }
    }

    @TargetClass(className = "sun.nio.ch.PollSelectorImpl")
    static final class Target_PollSelectorImpl {
        @Substitute
        private static int poll(long descriptors, int count, int millis) throws IOException {
            return (int) IoStatus.of(Posix.poll(descriptors, count, millis));
        }
    }
}
