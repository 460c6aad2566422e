package rimage.rt.posix.io;

import java.io.IOException;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** Writes profiles and heap dumps without {@code java.io}, so that they make no more of the JDK reachable. */
public final class WholeFiles {
    private static final int STANDARD_ERROR = 2;
    /** The permissions of a heap dump, which holds every secret that the program has. */
    private static final int OWNER_ONLY = 0600;

    private WholeFiles() {}

    /** The old file stays until the new one is whole. A failure is reported on standard error. */
    public static void replace(String name, byte[] bytes) {
        try (CString path = new CString(name); CString partial = new CString(name + "." + Platform.kernelThreadId())) {
            int result = Posix.open(partial.address, Posix.O_WRONLY | Abi.O_CREAT | Abi.O_TRUNC, 0666);
            if (result >= 0) {
                int descriptor = result;
                result = Math.min(write(descriptor, bytes), Posix.close(descriptor));
                result = result < 0 ? result : Posix.rename(Abi.AT_FDCWD, partial.address, Abi.AT_FDCWD, path.address);
            }
            if (result < 0) {
                Posix.unlink(Abi.AT_FDCWD, partial.address, 0);
                String message = "error: cannot write " + name + ": " + Errno.text(-result) + "\n";
                write(STANDARD_ERROR, NativeMemory.encode(message));
            }
        }
    }

    private static int write(int descriptor, byte[] bytes) {
        long buffer = NativeMemory.allocate(bytes.length + 1L);
        NativeMemory.write(buffer, bytes, 0, bytes.length);
        long result = 0;
        for (long done = 0; done < bytes.length && result >= 0; done += result) {
            result = Posix.write(descriptor, buffer + done, bytes.length - done);
        }
        Imports.free(buffer);
        return (int) Math.min(result, 0);
    }

    @Transition("rt_dump_heap")
    private static native long dumpHeap(int descriptor, long buffer, long capacity, long epochMillis);

    /** Returns the size of the file, which must be new. One that cannot be finished is removed. */
    public static long dumpHeap(String name) throws IOException {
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
