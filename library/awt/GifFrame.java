package rimage.rt.awt;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import rimage.rt.annotate.Optional;

/** Expands the LZW codes of one frame of a GIF for the toolkit. A damaged frame keeps the rows before the damage. */
final class GifFrame {
    private static final int MAX_CODE_BITS = 12;
    private static final int CODES = 1 << MAX_CODE_BITS;

    private final Target_GifImageDecoder decoder;
    /** A block's data, and after it the length of the next block. */
    private final byte[] block;
    private int position;
    private int blockEnd;
    private int nextLength;
    private int bits;
    private int bitCount;

    private final int left;
    private final int top;
    private final int height;
    private final byte[] row;
    private final ColorModel model;
    private int x;
    private int y;
    private int rowStep;
    /** An early pass of an interlaced frame repeats each row over those that are still to come. */
    private int repeats;
    private boolean isWanted = true;

    private GifFrame(Target_GifImageDecoder decoder, byte[] block, int left, int top, int height, boolean isInterlaced,
            byte[] row, ColorModel model) {
        this.decoder = decoder;
        this.block = block;
        this.left = left;
        this.top = top;
        this.height = height;
        this.row = row;
        this.model = model;
        rowStep = repeats = isInterlaced ? 8 : 1;
        readBlock();
    }

    private void readBlock() {
        int missing = decoder.readBytes(block, 0, nextLength + 1);
        position = 0;
        blockEnd = nextLength - Math.max(0, missing - 1);
        nextLength = missing > 0 ? 0 : block[blockEnd] & 255;
    }

    /** Returns -1 at the end of the data. */
    private int readCode(int size) {
        while (bitCount < size) {
            if (position < blockEnd) {
                bits |= (block[position++] & 255) << bitCount;
                bitCount += 8;
            } else if (nextLength > 0) {
                readBlock();
            } else {
                return -1;
            }
        }
        int code = bits & (1 << size) - 1;
        bits >>>= size;
        bitCount -= size;
        return code;
    }

    private void expand(int pixelBits) {
        int clear = 1 << pixelBits;
        char[] prefixes = new char[CODES];
        byte[] suffixes = new byte[CODES];
        byte[] reversed = new byte[CODES + 1];
        int size = pixelBits + 1;
        int free = clear + 2;
        int previous = 0;
        byte first = 0;
        while (repeats > 0 && isWanted) {
            int code = readCode(size);
            if (code == clear && y < height) {
                // The next code has nothing to extend, so its entry goes to the unused place of the end code.
                free = clear + 1;
                size = pixelBits + 1;
                continue;
            } else if (code < 0 && x > 0) {
                sendRow();
            }
            if (code < 0 || code == clear || code == clear + 1 || code > free) {
                return;
            }
            int length = 0;
            int link = code;
            if (code == free) {
                reversed[length++] = first;
                link = previous;
            }
            for (; link >= clear; link = prefixes[link]) {
                if (length == CODES) {
                    return;
                }
                reversed[length++] = suffixes[link];
            }
            reversed[length++] = first = (byte) link;
            while (length > 0 && row.length > 0 && repeats > 0 && isWanted) {
                add(reversed[--length]);
            }
            if (free < CODES) {
                prefixes[free] = (char) previous;
                suffixes[free++] = first;
            }
            previous = code;
            size += free >= 1 << size && size < MAX_CODE_BITS ? 1 : 0;
        }
    }

    private void add(byte pixel) {
        row[x++] = pixel;
        if (x == row.length) {
            isWanted = sendRow();
            x = 0;
            for (y += rowStep; y >= height && repeats > 0; y = repeats) {
                rowStep = repeats;
                repeats /= 2;
            }
        }
    }

    /** Tells whether anyone still watches. */
    private boolean sendRow() {
        return decoder.sendPixels(left, top + y, row.length, repeats, row, model) > 0;
    }

    @Optional
    @TargetClass(className = "sun.awt.image.GifImageDecoder")
    static final class Target_GifImageDecoder {
        /** Returns how many bytes were missing. */
        @Alias
        native int readBytes(byte[] buffer, int offset, int length);

        @Alias
        native int sendPixels(int x, int y, int width, int height, byte[] row, ColorModel model);

        @Substitute
        boolean parseImage(int x, int y, int width, int height, boolean isInterlaced, int pixelBits, byte[] block,
                byte[] row, IndexColorModel model) {
            return decode(new GifFrame(this, block, x, y, height, isInterlaced, row, model), pixelBits);
        }
    }

    private static boolean decode(GifFrame frame, int pixelBits) {
        if (pixelBits + 1 >= MAX_CODE_BITS) {
            return false;
        }
        frame.expand(pixelBits);
        while (frame.isWanted && frame.nextLength > 0) {
            frame.readBlock();
        }
        return frame.isWanted;
    }
}
