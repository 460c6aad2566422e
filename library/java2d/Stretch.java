package rimage.rt.java2d;

import sun.java2d.pipe.Region;

/**
 * Maps one axis of a stretched image back to its source. Positions advance in fixed point, and are computed afresh at
 * the start of each tile so that the error stays small.
 */
final class Stretch {
    private final int sourceStart;
    private final int sourceEnd;
    private final double origin;
    private final int firstPixel;
    /** Tells whether the whole source shrinks to less than a pixel. */
    private final boolean isThin;
    private final int fractionBits;
    private final double scale;
    private final int step;
    private int tile;

    private Stretch(int sourceStart, int sourceEnd, double start, double end, int fractionBits) {
        this.sourceStart = sourceStart;
        this.sourceEnd = sourceEnd;
        this.fractionBits = fractionBits;
        origin = start;
        firstPixel = (int) Math.ceil(start - 0.5);
        isThin = end - start < 1;
        scale = (sourceEnd - sourceStart) / (end - start) * (1 << fractionBits);
        step = isThin ? sourceEnd - sourceStart << fractionBits : (int) scale;
    }

    static void draw(Copier copier, Region clip, int sx1, int sy1, int sx2, int sy2,
            double x1, double y1, double x2, double y2) {
        if (sx2 <= sx1 || sy2 <= sy1) {
            return;
        }
        int fractionBits = Integer.numberOfLeadingZeros(sx2 - sx1 | sy2 - sy1) - 1;
        Stretch across = new Stretch(sx1, sx2, x1, x2, fractionBits);
        Stretch down = new Stretch(sy1, sy2, y1, y2, fractionBits);
        int precision = Math.min(fractionBits, 31 - Integer.numberOfLeadingZeros(Math.min(across.step, down.step) | 1));
        across.tile = down.tile = 1 << (precision >= 16 ? precision - 8 : precision / 2);
        copier.scale(clip, across, down);
    }

    /** Returns the first pixel that shows a part of the source image. */
    int start() {
        return isThin ? firstPixel + (source(firstPixel) < 0 ? 1 : 0) : sourceStart >= 0 ? firstPixel : reaching(0);
    }

    /** Returns the pixel after the last that shows a part of a source image of that size. */
    int end(int size) {
        int limit = Math.min(size, sourceEnd);
        return isThin ? firstPixel + (source(firstPixel) < limit ? 1 : 0) : reaching(limit);
    }

    long source(long pixel) {
        long tileStart = firstPixel + (pixel - firstPixel & -tile);
        long position = (long) Math.ceil((tileStart + 0.5 - origin) * scale - 0.5) + step * (pixel - tileStart);
        return sourceStart + (position >> fractionBits);
    }

    /** Returns the first pixel that shows this place in the source, or a later one. */
    private int reaching(int place) {
        int pixel = (int) Math.ceil(origin + ((long) place - sourceStart << fractionBits) / scale - 0.5);
        while (pixel < Integer.MAX_VALUE && source(pixel) < place) {
            pixel++;
        }
        while (pixel > firstPixel && source(pixel - 1) >= place) {
            pixel--;
        }
        return pixel;
    }
}
