package rimage.rt.darwin;

import jdk.internal.misc.Unsafe;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;

/** The kernel's variables, as {@code sysctl} gives them. */
final class Kernel {
    private Kernel() {}

    @Transition("rt_kernel_variable")
    private static native long variable(long name, long out, long bytes);

    @Transition("rt_kernel_table")
    private static native long table(long name, int count, long out, long bytes);

    /** A variable that is one unsigned number, or -1. */
    static long figure(String name) {
        return figure(name, 0);
    }

    /** One word of a variable, or -1. */
    static long figure(String name, int word) {
        long buffer = NativeMemory.buffer();
        NativeMemory.UNSAFE.putLong(buffer, 0);
        try (CString text = new CString(name)) {
            long size = variable(text.address, buffer, NativeMemory.BUFFER_SIZE);
            return size <= word * Long.BYTES ? -1 : NativeMemory.pointer(buffer, word);
        }
    }

    /** A variable that is named by numbers; empty if it cannot be read. */
    static byte[] table(int... name) {
        long numbers = NativeMemory.buffer();
        Imports.copy(name, Unsafe.ARRAY_INT_BASE_OFFSET, null, numbers, (long) name.length * Integer.BYTES);
        // The table may grow between the call that measures it and the call that reads it.
        for (long size; (size = table(numbers, name.length, 0, 0)) > 0; ) {
            long out = NativeMemory.allocate(2 * size);
            try {
                long filled = table(numbers, name.length, out, 2 * size);
                if (filled != -Errno.ENOMEM) {
                    return NativeMemory.bytes(out, (int) Math.max(filled, 0));
                }
            } finally {
                Imports.free(out);
            }
        }
        return new byte[0];
    }
}
