package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.NativeMemory;

/** Converts to and from C's strings and JNI's modified UTF-8 (JVMS 4.4.7). */
public final class Texts {
    private Texts() {}

    /** Copies the bytes to native memory, with a terminating zero. The caller frees the copy. */
    public static long toC(byte[] bytes) {
        long address = NativeMemory.allocate(bytes.length + 1L);
        NativeMemory.write(address, bytes, 0, bytes.length);
        UNSAFE.putByte(address + bytes.length, (byte) 0);
        return address;
    }

    private static int size(char c) {
        return c >= 0x800 ? 3 : c >= 0x80 || c == 0 ? 2 : 1;
    }

    static long modifiedLength(String text) {
        long length = 0;
        for (int i = 0; i < text.length(); i++) {
            length += size(text.charAt(i));
        }
        return length;
    }

    /** Writes the text in modified UTF-8, with a terminating zero. */
    static void writeModified(String text, long address) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int rest = size(c) - 1;
            UNSAFE.putByte(address++, (byte) ((rest == 0 ? 0 : rest == 1 ? 0xc0 : 0xe0) | c >> 6 * rest));
            while (rest-- > 0) {
                UNSAFE.putByte(address++, (byte) (0x80 | c >> 6 * rest & 0x3f));
            }
        }
        UNSAFE.putByte(address, (byte) 0);
    }

    /**
     * Decodes modified UTF-8. Address 0 gives null. As on HotSpot, a byte that starts no sequence stands for itself.
     */
    static String readModified(long address) {
        if (address == 0) {
            return null;
        }
        byte[] bytes = NativeMemory.bytes(address);
        char[] chars = new char[bytes.length];
        int count = 0;
        for (int i = 0; i < bytes.length; i++) {
            int c = bytes[i] & 0xff;
            if (c >> 5 == 0b110 && continues(bytes, i + 1)) {
                c = (c & 0x1f) << 6 | bytes[++i] & 0x3f;
            } else if (c >> 4 == 0b1110 && continues(bytes, i + 1) && continues(bytes, i + 2)) {
                c = (c & 0xf) << 12 | (bytes[++i] & 0x3f) << 6 | bytes[++i] & 0x3f;
            }
            chars[count++] = (char) c;
        }
        return new String(chars, 0, count);
    }

    private static boolean continues(byte[] bytes, int index) {
        return index < bytes.length && (bytes[index] & 0xc0) == 0x80;
    }
}
