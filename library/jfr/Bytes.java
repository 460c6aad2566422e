package rimage.rt.jfr;

import java.util.Arrays;

/** A growing byte buffer that writes values in the encodings of the JFR file format. */
class Bytes {
    /** The largest size that fits in an event's four-byte size field. */
    static final int LARGEST_EVENT = (1 << 28) - 1;

    private static final int NULL_STRING = 0;
    private static final int CHAR_ARRAY = 4;

    byte[] bytes = new byte[64];
    int size;

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, Math.addExact(size, more)));
        }
    }

    /** Writes the lowest {@code count} bytes of the value in big-endian order. */
    final void raw(long value, int count) {
        reserve(count);
        for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >> shift);
        }
    }

    final void raw(byte[] from, int length) {
        reserve(length);
        System.arraycopy(from, 0, bytes, size, length);
        size += length;
    }

    final void bool(boolean value) {
        raw(value ? 1 : 0, 1);
    }

    /** Writes a variable-length integer: seven bits in each byte, lowest first. A ninth byte holds eight bits. */
    final void number(long value) {
        reserve(9);
        for (int i = 0; i < 8 && value >>> 7 != 0; i++, value >>>= 7) {
            bytes[size++] = (byte) (value | 0x80);
        }
        bytes[size++] = (byte) value;
    }

    final void integer(int value) {
        number(Integer.toUnsignedLong(value));
    }

    final void string(String text) {
        raw(text == null ? NULL_STRING : CHAR_ARRAY, 1);
        if (text != null) {
            number(text.length());
            for (int i = 0; i < text.length(); i++) {
                number(text.charAt(i));
            }
        }
    }

    /** Writes an event, preceded by its size. The size includes its own field, which has either one byte or four. */
    final void event(Bytes body) {
        reserve(body.size + 4);
        if (body.size + 1 < 0x80) {
            raw(body.size + 1, 1);
        } else {
            for (int shift = 0; shift < 28; shift += 7) {
                raw(body.size + 4 >> shift & 0x7f | (shift < 21 ? 0x80 : 0), 1);
            }
        }
        raw(body.bytes, body.size);
    }
}
