package rimage.rt;

import jdk.internal.misc.Unsafe;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.Threads;

/** Helpers for memory outside the heap. A call that may block needs such memory, because objects move. */
public final class NativeMemory {
    public static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** The size of {@link #buffer}. */
    public static final int BUFFER_SIZE = 64 << 10;

    private NativeMemory() {}

    public static long allocate(long bytes) {
        long address = Imports.allocate(bytes);
        if (address == 0) {
            throw new OutOfMemoryError("Unable to allocate " + bytes + " bytes");
        }
        return address;
    }

    /**
     * Returns the platform thread's scratch buffer. Its contents last until the next use, or until a virtual thread
     * blocks.
     */
    public static long buffer() {
        Target_Thread thread = Threads.carrier();
        if (thread.nativeBuffer == 0) {
            thread.nativeBuffer = allocate(BUFFER_SIZE);
        }
        return thread.nativeBuffer;
    }

    /** Copies bytes to native memory. As for {@link #read}, the caller must have checked the range. */
    public static void write(long address, byte[] from, int start, int length) {
        Imports.copy(from, Unsafe.ARRAY_BYTE_BASE_OFFSET + start, null, address, length);
    }

    public static void read(long address, byte[] to, int start, int length) {
        Imports.copy(null, address, to, Unsafe.ARRAY_BYTE_BASE_OFFSET + start, length);
    }

    public static byte[] bytes(long address, int length) {
        byte[] bytes = new byte[length];
        read(address, bytes, 0, length);
        return bytes;
    }

    /** Reads the bytes of a C string, without its terminating zero. */
    public static byte[] bytes(long address) {
        int length = 0;
        while (UNSAFE.getByte(null, address + length) != 0) {
            length++;
        }
        return bytes(address, length);
    }

    public static long pointer(long array, int index) {
        return UNSAFE.getLong(null, array + (long) index * Long.BYTES);
    }

    /** Decodes a range of a C array of strings. */
    static String[] strings(long array, int start, int end) {
        String[] strings = new String[Math.max(end - start, 0)];
        for (int i = 0; i < strings.length; i++) {
            strings[i] = decode(bytes(pointer(array, start + i)));
        }
        return strings;
    }

    /** Decodes text from the operating system, which is always taken to be UTF-8. */
    public static String decode(byte[] bytes) {
        return new String(bytes, sun.nio.cs.UTF_8.INSTANCE);
    }

    public static byte[] encode(String text) {
        return text.getBytes(sun.nio.cs.UTF_8.INSTANCE);
    }
}
