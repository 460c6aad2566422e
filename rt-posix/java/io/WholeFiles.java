package rimage.rt.posix.io;

import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.platform.Platform;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** Writes a file without {@code java.io}, so that an image which does so reaches no more of the JDK than another. */
public final class WholeFiles {
    private static final int STANDARD_ERROR = 2;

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
                write(STANDARD_ERROR, NativeMemory.encode("error: cannot write " + name + ": " + Errno.text(-result) + "\n"));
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
}
