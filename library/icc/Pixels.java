package rimage.rt.icc;

import static rimage.rt.NativeMemory.UNSAFE;

import java.awt.color.CMMException;
import java.lang.reflect.Array;
import rimage.rt.icc.ColorManagement.Target_LCMSImageLayout;

/** The pixels in an array of bytes, shorts or ints, whose layout the JDK describes with Little CMS's bit fields. */
final class Pixels {
    private static final int HAS_ALPHA = 1 << 7;
    private static final int REVERSED = 1 << 10;
    private static final int ALPHA_MOVED = 1 << 14;
    private static final int PREMULTIPLIED = 1 << 23;

    final int channels;
    final int sampleSize;
    private final Object array;
    private final long start;
    private final int rowSize;
    private final int pixelSize;
    private final boolean hasAlpha;
    private final boolean isPremultiplied;
    /** Where samples lie within a pixel, in bytes. */
    private final int alphaOffset;
    private final int firstOffset;
    private final int sampleStep;

    /** Checks that the array holds so many pixels, which makes the accesses below safe. */
    Pixels(Target_LCMSImageLayout layout, int width, int height) {
        int type = layout.pixelType;
        channels = type >> 3 & 15;
        sampleSize = type & 7;
        hasAlpha = (type & HAS_ALPHA) != 0;
        isPremultiplied = (type & PREMULTIPLIED) != 0;
        pixelSize = (hasAlpha ? channels + 1 : channels) * sampleSize;
        boolean isReversed = (type & REVERSED) != 0;
        boolean isAlphaFirst = hasAlpha && isReversed != ((type & ALPHA_MOVED) != 0);
        alphaOffset = isAlphaFirst ? 0 : channels;
        firstOffset = ((isAlphaFirst ? 1 : 0) + (isReversed ? channels - 1 : 0)) * sampleSize;
        sampleStep = isReversed ? -sampleSize : sampleSize;
        array = layout.dataArray;
        rowSize = layout.nextRowOffset;
        start = UNSAFE.arrayBaseOffset(array.getClass()) + layout.offset;
        long end = layout.offset + (long) rowSize * (height - 1) + (long) pixelSize * width;
        if (layout.offset < 0 || rowSize < 0 || end > (long) Array.getLength(array) << layout.dataType) {
            throw new CMMException("Invalid image layout");
        }
    }

    void convert(Conversion conversion, Pixels to, int width, int height) {
        int[] in = new int[channels];
        int[] out = new int[to.channels];
        float[] first = new float[Tags.MAX_CHANNELS];
        float[] second = new float[Tags.MAX_CHANNELS];
        in[0] = -1;
        for (int y = 0; y < height; y++) {
            long source = start + (long) y * rowSize;
            long target = to.start + (long) y * to.rowSize;
            for (int x = 0; x < width; x++, source += pixelSize, target += to.pixelSize) {
                if (read(source, in)) {
                    conversion.convert(in, out, first, second);
                }
                if (hasAlpha && to.hasAlpha) {
                    UNSAFE.putByte(to.array, target + to.alphaOffset, UNSAFE.getByte(array, source + alphaOffset));
                }
                to.write(target, out);
            }
        }
    }

    /** Returns whether the colour differs from the one that was in the array. */
    private boolean read(long pixel, int[] color) {
        int opacity = isPremultiplied ? opacity(pixel) : 0;
        int changes = 0;
        long at = pixel + firstOffset;
        for (int i = 0; i < color.length; i++, at += sampleStep) {
            int word = sampleSize == 1 ? Words.fromByte(UNSAFE.getByte(array, at)) : UNSAFE.getChar(array, at);
            if (opacity > 0) {
                word = (int) Math.min(((long) word << 16) / opacity, Words.MAX);
            }
            changes |= color[i] ^ word;
            color[i] = word;
        }
        return changes != 0;
    }

    private void write(long pixel, int[] color) {
        int opacity = isPremultiplied ? opacity(pixel) : 1 << 16;
        long at = pixel + firstOffset;
        for (int i = 0; i < color.length; i++, at += sampleStep) {
            if (sampleSize == 1) {
                UNSAFE.putByte(array, at, (byte) Words.toByte((color[i] * opacity + 0x8000) >>> 16));
            } else {
                UNSAFE.putChar(array, at, (char) color[i]);
            }
        }
    }

    /** With 16 bits of fraction. Only layouts of bytes have alpha. */
    private int opacity(long pixel) {
        return Words.position(Words.fromByte(UNSAFE.getByte(array, pixel + alphaOffset)), 1);
    }
}
