package rimage.rt;

import jdk.internal.misc.Unsafe;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.Threads;

/** Memory outside the heap, which a call that may block needs because objects move. */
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

    /** The platform thread's own buffer. Its contents last until the next use, or until a virtual thread blocks. */
    public static long buffer() {
        Target_Thread thread = Threads.carrier();
        if (thread.nativeBuffer == 0) {
            thread.nativeBuffer = allocate(BUFFER_SIZE);
        }
        return thread.nativeBuffer;
    }

    /** The caller has checked the range, as for {@link #read}. */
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

    /** The bytes before the first zero. */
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

    /** A range of a C array of strings. */
    static String[] strings(long array, int start, int end) {
        String[] strings = new String[Math.max(end - start, 0)];
        for (int i = 0; i < strings.length; i++) {
            strings[i] = decode(bytes(pointer(array, start + i)));
        }
        return strings;
    }

    /** Text from outside is always UTF-8. */
    public static String decode(byte[] bytes) {
        return new String(bytes, sun.nio.cs.UTF_8.INSTANCE);
    }

    public static byte[] encode(String text) {
        return text.getBytes(sun.nio.cs.UTF_8.INSTANCE);
    }
}
