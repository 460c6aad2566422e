package rimage.rt.jpeg;

import javax.imageio.IIOException;

/** Helps to fail with libjpeg's messages. */
final class Faults {
    private Faults() {}

    static void require(boolean condition, String message) throws IIOException {
        if (!condition) {
            throw new IIOException(message);
        }
    }

    static void requireLength(boolean condition) throws IIOException {
        require(condition, "Bogus marker length");
    }

    static String hex(int value) {
        return (value < 16 ? "0x0" : "0x") + Integer.toHexString(value);
    }
}
