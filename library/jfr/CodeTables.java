package rimage.rt.jfr;

import rimage.rt.NativeMemory;
import rimage.rt.annotate.Leaf;

/**
 * Reads the compiler's tables that map any instruction to its Java frames. The tables consist of 32-bit words. The
 * first five words are the start indices of the parts below, and the sixth is the code offset at which the methods end.
 *
 * <p>A range is a code offset and the innermost frame from there on, and ranges are sorted by offset. A frame is a
 * method, a line or zero, and the frame that it is inlined in. A method is a class, a name, a descriptor and modifiers.
 * A class is a name, and modifiers with the two flags below; the first classes are indexed by type number. A text is a
 * length and UTF-8 bytes, and is identified by its index in its part.
 */
final class CodeTables {
    static final int NO_FRAME = 0;
    /** A range's frame number while the method has not set up its stack frame yet. */
    static final int PROLOGUE = -1;
    static final int HIDDEN = 1 << 16;
    static final int OF_APPLICATION = 1 << 17;

    private static final int RANGES = 0;
    private static final int FRAMES = 1;
    private static final int METHODS = 2;
    private static final int CLASSES = 3;
    private static final int TEXTS = 4;
    private static final int METHODS_END = 5;

    record Frame(int method, int line, int caller) {}

    record Method(int owner, String name, String descriptor, int modifiers) {}

    record Type(String name, int flags) {}

    private CodeTables() {}

    @Leaf("rt_recorder_tables")
    private static native long start();

    private static int word(int index) {
        return NativeMemory.UNSAFE.getInt(null, start() + (long) index * Integer.BYTES);
    }

    static int methodsEnd() {
        return word(METHODS_END);
    }

    /** The innermost frame of the instruction that ends at this offset. */
    static int frameBefore(int offset) {
        int ranges = word(RANGES);
        int low = 0;
        for (int high = (word(FRAMES) - ranges) / 2; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (word(ranges + 2 * middle) < offset) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return word(ranges + 2 * low + 1);
    }

    static Frame frame(int number) {
        int at = word(FRAMES) + 3 * number;
        return new Frame(word(at), word(at + 1), word(at + 2));
    }

    static Method method(int number) {
        int at = word(METHODS) + 4 * number;
        return new Method(word(at), text(word(at + 1)), text(word(at + 2)), word(at + 3));
    }

    static Type type(int number) {
        int at = word(CLASSES) + 2 * number;
        return new Type(text(word(at)), word(at + 1));
    }

    private static String text(int index) {
        int at = word(TEXTS) + index;
        return NativeMemory.decode(NativeMemory.bytes(start() + (at + 1L) * Integer.BYTES, word(at)));
    }
}
