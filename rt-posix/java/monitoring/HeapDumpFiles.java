package rimage.rt.posix.monitoring;

import java.io.IOException;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** Writes heap dumps to files. */
public final class HeapDumpFiles {
    /** A dump holds every secret that the program has. */
    private static final int OWNER_ONLY = 0600;

    private HeapDumpFiles() {}

    @Transition("rt_dump_heap")
    private static native long dumpHeap(int descriptor, long buffer, long capacity, long epochMillis);

    /** Gives the size of the file, which must be new. One that cannot be finished is removed. */
    public static long write(String name) throws IOException {
        Builder.refuse("dumps the heap");
        if (name.indexOf(0) >= 0) {
            throw new IOException("Invalid file path");
        }
        long buffer = NativeMemory.buffer();
        try (CString path = new CString(name)) {
            int descriptor = Posix.open(path.address, Posix.O_WRONLY | Abi.O_CREAT | Abi.O_EXCL, OWNER_ONLY);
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
