package rimage.rt.jpeg;

import java.io.ByteArrayOutputStream;

/** A JPEG stream that is being put together. */
final class Segments extends ByteArrayOutputStream {
    static final int TEMPORARY = 0x01;
    static final int BASELINE_FRAME = 0xC0;
    static final int EXTENDED_FRAME = 0xC1;
    static final int PROGRESSIVE_FRAME = 0xC2;
    static final int HUFFMAN_TABLES = 0xC4;
    static final int ARITHMETIC_FRAME = 0xC9;
    static final int ARITHMETIC_PROGRESSIVE_FRAME = 0xCA;
    static final int ARITHMETIC_TABLES = 0xCC;
    static final int FIRST_RESTART = 0xD0;
    static final int START_OF_IMAGE = 0xD8;
    static final int END_OF_IMAGE = 0xD9;
    static final int START_OF_SCAN = 0xDA;
    static final int QUANTIZATION_TABLES = 0xDB;
    static final int NUMBER_OF_LINES = 0xDC;
    static final int RESTART_INTERVAL = 0xDD;
    static final int JFIF = 0xE0;
    static final int ICC_PROFILE = 0xE2;
    static final int ADOBE = 0xEE;
    static final int COMMENT = 0xFE;

    static boolean isRestart(int marker) {
        return (marker & ~7) == FIRST_RESTART;
    }

    Segments marker(int marker) {
        return bytes(0xFF, marker);
    }

    /** Starts a segment, whose body the caller adds. */
    Segments segment(int marker, int bodySize) {
        return marker(marker).word(bodySize + 2);
    }

    Segments word(int value) {
        return bytes(value >> 8, value);
    }

    Segments bytes(int... values) {
        for (int value : values) {
            write(value);
        }
        return this;
    }

    /** Its first {@link #size} bytes are the stream. */
    byte[] array() {
        return buf;
    }
}
