package rimage.rt.java2d;

import java.awt.geom.AffineTransform;
import java.awt.image.AffineTransformOp;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import sun.java2d.pipe.Region;
import sun.java2d.pipe.SpanIterator;

/** Draws an image through an affine transform. Positions in the source have 32 bits of fraction. */
final class Sampler {
    private static final double UNIT = 0x1p32;
    private static final long HALF = 1L << 31;
    private static final int BATCH = 512;
    /** Catmull and Rom's cubic, for distances of up to two pixels. Both are in 256ths. */
    private static final short[] CUBIC = new short[513];

    static {
        for (int i = 0; i < 384; i++) {
            CUBIC[i] = (short) (256 * cubic(i / 256.0));
        }
        // The last weight of each four makes their sum exact.
        CUBIC[384] = (short) (128 - CUBIC[128]);
        for (int i = 385; i <= 512; i++) {
            CUBIC[i] = (short) (256 - CUBIC[512 - i] - CUBIC[i - 256] - CUBIC[768 - i]);
        }
    }

    private final Surface source;
    /** Tells whether the pixels are colours without alpha, which are interpolated as they are. */
    private final boolean isOpaque;
    private final int left;
    private final int top;
    private final int width;
    private final int height;
    /** A pixel is made from a square of so many by so many, its taps. */
    private final int side;
    /** The distances in the source's array of the taps of a batch of pixels, and their colours. */
    private final int[] places = new int[BATCH];
    private final int[] taps = new int[BATCH];

    Sampler(Surface source, int x1, int y1, int x2, int y2, int interpolation) {
        Region part = source.bounds.getBoundsIntersectionXYXY(x1, y1, x2, y2);
        this.source = source;
        side = interpolation == AffineTransformOp.TYPE_BICUBIC ? 4
                : interpolation == AffineTransformOp.TYPE_BILINEAR ? 2 : 1;
        isOpaque = source.format == Format.INT_RGB || source.format == Format.BYTE_BGR;
        left = part.getLoX();
        top = part.getLoY();
        width = Math.max(0, part.getWidth());
        height = Math.max(0, part.getHeight());
    }

    /**
     * Paints the pixels of an area whose centres, once shifted, the inverse maps into the source. If edges is not null,
     * it gets the top and the bottom of the area and then the range that each row covers.
     */
    void draw(Blender blender, Region area, Region clip, AffineTransform inverse, int shiftX, int shiftY, int[] edges) {
        if (area.isEmpty()) {
            return;
        }
        double x1 = shiftX + area.getLoX() + 0.5;
        double y1 = shiftY + area.getLoY() + 0.5;
        double x2 = x1 + area.getWidth() - 1;
        double y2 = y1 + area.getHeight() - 1;
        double[] corners = {x1, y1, x2, y1, x1, y2, x2, y2};
        inverse.transform(corners, 0, corners, 0, 4);
        boolean fits = true;
        for (double coordinate : corners) {
            fits &= Math.abs(coordinate) < 1 << 30;
        }
        int[] ranges = edges != null ? edges : new int[2 * area.getHeight() + 2];
        ranges[0] = area.getLoY();
        ranges[1] = area.getHiY();
        for (int i = 0; i < area.getHeight(); i++) {
            ranges[2 * i + 2] = area.getHiX();
            ranges[2 * i + 3] = area.getLoX();
        }
        long stepU = fixed(inverse.getScaleX());
        long stepV = fixed(inverse.getShearY());
        int[] row = new int[area.getWidth()];
        int[] span = new int[4];
        for (SpanIterator spans = Surface.spans(area, clip); spans.nextSpan(span);) {
            // Positions that would overflow are computed for each pixel alone.
            int run = fits ? span[2] - span[0] : 1;
            for (int y = span[1]; y < span[3]; y++) {
                int down = y - area.getLoY();
                for (int x = span[0]; x < span[2]; x += run) {
                    int across = x - area.getLoX();
                    long u = fits ? fixed(corners[0]) + down * fixed(inverse.getShearX()) + across * stepU
                            : fixed(inverse.getScaleX() * (x1 + across) + inverse.getShearX() * (y1 + down)
                                    + inverse.getTranslateX());
                    long v = fits ? fixed(corners[1]) + down * fixed(inverse.getScaleY()) + across * stepV
                            : fixed(inverse.getShearY() * (x1 + across) + inverse.getScaleY() * (y1 + down)
                                    + inverse.getTranslateY());
                    int first = 0;
                    int end = run;
                    while (first < end && !contains(u + first * stepU, v + first * stepV)) {
                        first++;
                    }
                    while (first < end && !contains(u + (end - 1) * stepU, v + (end - 1) * stepV)) {
                        end--;
                    }
                    if (first < end) {
                        sample(row, end - first, u + first * stepU, v + first * stepV, stepU, stepV);
                        blender.start(x + first, y);
                        blender.blit(row, true, x + first, y, end - first, null, 0);
                        ranges[2 * down + 2] = Math.min(ranges[2 * down + 2], x + first);
                        ranges[2 * down + 3] = x + end;
                    }
                }
            }
        }
    }

    static double cubic(double x) {
        return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
    }

    private static long fixed(double value) {
        return (long) (value * UNIT);
    }

    @ForceInline
    private boolean contains(long u, long v) {
        return u >>> 32 < width && v >>> 32 < height;
    }

    private void sample(int[] row, int count, long u, long v, long stepU, long stepV) {
        u -= side > 1 ? HALF : 0;
        v -= side > 1 ? HALF : 0;
        for (int done = 0, batch; done < count; done += batch, u += batch * stepU, v += batch * stepV) {
            batch = Math.min(count - done, BATCH / (side * side));
            int length = batch * side * side;
            if (side == 1) {
                locatePoints(length, u, v, stepU, stepV);
            } else {
                locateSquares(length, u, v, stepU, stepV);
            }
            source.pixels.gather(source.pixels.row(top) + left * source.pixels.size(), places, length, taps);
            if (!isOpaque) {
                source.decode(taps, length);
            }
            if (!isOpaque && !source.format.isPremultiplied()) {
                Argb.premultiply(taps, length);
            }
            switch (side) {
                case 1 -> System.arraycopy(taps, 0, row, done, batch);
                case 2 -> bilinear(taps, row, done, done + batch, (int) u, (int) v, (int) stepU, (int) stepV);
                default -> bicubic(taps, row, done, done + batch, (int) u, (int) v, (int) stepU, (int) stepV);
            }
        }
        if (isOpaque) {
            source.decode(row, count);
        }
    }

    private void locatePoints(int length, long u, long v, long stepU, long stepV) {
        int[] out = places;
        int size = source.pixels.size();
        int stride = source.pixels.stride;
        for (int at = 0; at < length; at++, u += stepU, v += stepV) {
            out[at] = (int) (v >> 32) * stride + (int) (u >> 32) * size;
        }
    }

    /** Lists the taps of each pixel row by row. */
    private void locateSquares(int length, long u, long v, long stepU, long stepV) {
        int[] out = places;
        int size = source.pixels.size();
        int stride = source.pixels.stride;
        int taken = side;
        for (int at = 0; at < length; at += taken * taken, u += stepU, v += stepV) {
            int x = (int) (u >> 32) - (taken >> 2);
            int y = (int) (v >> 32) - (taken >> 2);
            int corner = y * stride + x * size;
            if ((x | y | width - taken - x | height - taken - y) < 0) {
                locateAtBorder(at, x, y);
            } else if (taken == 2) {
                out[at] = corner;
                out[at + 1] = corner + size;
                out[at + 2] = corner + stride;
                out[at + 3] = corner + stride + size;
            } else {
                for (int i = at; i < at + 16; i += 4, corner += stride) {
                    out[i] = corner;
                    out[i + 1] = corner + size;
                    out[i + 2] = corner + 2 * size;
                    out[i + 3] = corner + 3 * size;
                }
            }
        }
    }

    /** Taps beyond the border repeat it. */
    @DontInline
    private void locateAtBorder(int at, int x, int y) {
        for (int i = 0; i < side * side; i++) {
            places[at + i] = Math.clamp(y + i / side, 0, height - 1) * source.pixels.stride
                    + Math.clamp(x + i % side, 0, width - 1) * source.pixels.size();
        }
    }

    /** Spreads the first and the third lane over the halves of a long, where weighted sums have room. */
    @ForceInline
    private static long pair(long lanes) {
        return lanes & 0x0000ffff0000ffffL;
    }

    /** The positions are only fractions. */
    @DontInline
    private static void bilinear(int[] taps, int[] row, int start, int end, int u, int v, int stepU, int stepV) {
        for (int i = start, at = 0; i < end; i++, at += 4, u += stepU, v += stepV) {
            int across = u >>> 24;
            int down = v >>> 24;
            long upper = Argb.lanes(taps[at]) * (256 - across) + Argb.lanes(taps[at + 1]) * across;
            long lower = Argb.lanes(taps[at + 2]) * (256 - across) + Argb.lanes(taps[at + 3]) * across;
            long blueGreen = pair(upper) * (256 - down) + pair(lower) * down + 0x800000008000L;
            long redAlpha = pair(upper >>> 16) * (256 - down) + pair(lower >>> 16) * down + 0x800000008000L;
            row[i] = Argb.ofLanes(blueGreen >>> 16 & 0xff000000ffL | redAlpha & 0xff000000ff0000L);
        }
    }

    @DontInline
    private void bicubic(int[] taps, int[] row, int start, int end, int u, int v, int stepU, int stepV) {
        short[] cubic = CUBIC;
        int missingAlpha = isOpaque ? 255 : 0;
        for (int i = start, at = 0; i < end; i++, u += stepU, v += stepV) {
            int across = u >>> 24;
            int down = v >>> 24;
            long a = cubic[256 + across];
            long b = cubic[across];
            long c = cubic[256 - across];
            long d = cubic[512 - across];
            // The bias keeps each half positive, so that it borrows nothing from the other.
            long blueGreen = 0x4000800040008000L;
            long redAlpha = blueGreen;
            for (int distance = -256 - down; distance <= 512 - down; distance += 256, at += 4) {
                long p = Argb.lanes(taps[at]);
                long q = Argb.lanes(taps[at + 1]);
                long r = Argb.lanes(taps[at + 2]);
                long s = Argb.lanes(taps[at + 3]);
                long weight = cubic[Math.abs(distance)];
                blueGreen += (pair(p) * a + pair(q) * b + pair(r) * c + pair(s) * d) * weight;
                redAlpha += (pair(p >>> 16) * a + pair(q >>> 16) * b + pair(r >>> 16) * c + pair(s >>> 16) * d)
                        * weight;
            }
            int alpha = channel(redAlpha >> 32, 255) | missingAlpha;
            row[i] = alpha << 24 | channel(redAlpha, alpha) << 16 | channel(blueGreen >> 32, alpha) << 8
                    | channel(blueGreen, alpha);
        }
    }

    @ForceInline
    private static int channel(long sum, int limit) {
        return Math.max(0, Math.min(((int) sum >> 16) - 0x4000, limit));
    }
}
