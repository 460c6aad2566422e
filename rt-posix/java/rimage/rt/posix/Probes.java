package rimage.rt.posix;

import java.io.IOException;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** What heap dumps and the flight recorder need of the system. */
public final class Probes {
    /** A dump holds every secret that the program has. */
    private static final int OWNER_ONLY = 0600;

    private Probes() {}

    @Transition("rt_dump_heap")
    private static native long dumpHeap(int descriptor, long buffer, long capacity, long epochMillis);

    /** Fills in the sample at that address, by interrupting the thread with {@code SIGPROF}. */
    @Transition("rt_sample_thread")
    public static native void sample(long sample, int kernelId);

    public static int processId() {
        return Processes.ownId();
    }

    public static int kernelThreadId() {
        return Posix.kernelThreadId();
    }

    /** Gives the size of the file, which must be new. One that cannot be finished is removed. */
    public static long dumpHeap(String name) throws IOException {
        Builder.refuse("dumps the heap");
        if (name.indexOf(0) >= 0) {
            throw new IOException("Invalid file path");
        }
        long buffer = NativeMemory.buffer();
        try (CString path = new CString(name)) {
            int descriptor = Posix.open(path.address, Abi.O_WRONLY | Abi.O_CREAT | Abi.O_EXCL, OWNER_ONLY);
            if (descriptor < 0) {
                throw new IOException(Errno.text(-descriptor));
            }
            long size = dumpHeap(descriptor, buffer, NativeMemory.BUFFER_SIZE, System.currentTimeMillis());
            long error = Math.min(size, Posix.close(descriptor));
            if (error < 0) {
                Posix.unlink(Abi.AT_FDCWD, path.address, 0);
                throw new IOException(Errno.text((int) -error));
            }
            return size;
        }
    }
}
