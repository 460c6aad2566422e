package rimage.rt.posix.io;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** What libc calls a {@code DIR}: a descriptor and a buffer of entries, in native memory. */
public final class Directory {
    private static final int DESCRIPTOR = 0;
    private static final int NEXT = 4;
    private static final int END = 8;
    private static final int ENTRIES = 16;
    private static final int CAPACITY = 8192;

    private Directory() {}

    /** Returns the directory's address, or a negative error number. */
    static long open(long path) {
        int descriptor = Posix.open(path, Posix.O_RDONLY | Abi.O_DIRECTORY, 0);
        return descriptor < 0 ? descriptor : adopt(descriptor);
    }

    /** Closing the directory closes the descriptor. */
    static long adopt(int descriptor) {
        long directory = NativeMemory.allocate(ENTRIES + CAPACITY);
        Imports.fill(null, directory, ENTRIES, 0);
        NativeMemory.UNSAFE.putInt(directory + DESCRIPTOR, descriptor);
        return directory;
    }

    /** Returns the address of the next name, 0 at the end, or a negative error number. It includes the dot entries. */
    static long next(long directory) {
        Unsafe unsafe = NativeMemory.UNSAFE;
        int next = unsafe.getInt(directory + NEXT);
        if (next == unsafe.getInt(directory + END)) {
            long filled = Posix.readDirectory(unsafe.getInt(directory + DESCRIPTOR), directory + ENTRIES, CAPACITY);
            if (filled <= 0) {
                // A directory that has been removed is empty.
                return filled == -Errno.ENOENT ? 0 : filled;
            }
            unsafe.putInt(directory + END, (int) filled);
            next = 0;
        }
        long entry = directory + ENTRIES + next;
        unsafe.putInt(directory + NEXT, next + unsafe.getChar(entry + Abi.ENTRY_LENGTH));
        return entry + Abi.ENTRY_NAME;
    }

    /** Returns the names other than {@code .} and {@code ..}, or null if the directory cannot be read. */
    public static String[] list(String name) {
        long directory;
        try (CString path = new CString(name)) {
            directory = open(path.address);
        }
        if (directory < 0) {
            return null;
        }
        try {
            List<String> names = new ArrayList<>();
            for (long address; (address = next(directory)) > 0; ) {
                String entry = NativeMemory.decode(NativeMemory.bytes(address));
                if (!entry.equals(".") && !entry.equals("..")) {
                    names.add(entry);
                }
            }
            return names.toArray(new String[0]);
        } finally {
            close(directory);
        }
    }

    static int close(long directory) {
        int descriptor = NativeMemory.UNSAFE.getInt(directory + DESCRIPTOR);
        Imports.free(directory);
        return Posix.close(descriptor);
    }
}
