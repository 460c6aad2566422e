package rimage.rt.java2d;

import java.awt.geom.AffineTransform;
import java.awt.image.AffineTransformOp;
import rimage.rt.annotate.ForceInline;
import sun.java2d.pipe.Region;
import sun.java2d.pipe.SpanIterator;

/** Draws an image through an affine transform. Positions in the source have 32 bits of fraction. */
final class Sampler {
    private static final double UNIT = 0x1p32;
    private static final long HALF = 1L << 31;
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
    /** The image's storage if its pixels need no more than an alpha to be colours, or else null. */
    private final Pixels.Ints direct;
    private final int missingAlpha;
    private final boolean isPremultiplied;
    private final int left;
    private final int top;
    private final int width;
    private final int height;
    private final int interpolation;

    Sampler(Surface source, int x1, int y1, int x2, int y2, int interpolation) {
        Region part = source.bounds.getBoundsIntersectionXYXY(x1, y1, x2, y2);
        Format format = source.format;
        this.source = source;
        this.interpolation = interpolation;
        boolean isDirect = format == Format.INT_RGB || format == Format.INT_ARGB || format == Format.INT_ARGB_PRE;
        direct = isDirect ? (Pixels.Ints) source.pixels : null;
        missingAlpha = format == Format.INT_RGB ? Argb.OPAQUE : 0;
        isPremultiplied = format.isPremultiplied();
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
        for (int i = 0; i < count; i++, u += stepU, v += stepV) {
            row[i] = switch (interpolation) {
                case AffineTransformOp.TYPE_BILINEAR -> bilinear(u - HALF, v - HALF);
                case AffineTransformOp.TYPE_BICUBIC -> bicubic(u - HALF, v - HALF);
                default -> color(left + (int) (u >> 32), top + (int) (v >> 32));
            };
        }
    }

    @ForceInline
    private int color(int x, int y) {
        int argb = direct != null ? direct.get(x, y) | missingAlpha : source.color(x, y);
        return isPremultiplied ? argb : Argb.premultiply(argb);
    }

    @ForceInline
    private int column(long u, int offset) {
        return left + Math.max(0, Math.min((int) (u >> 32) + offset, width - 1));
    }

    @ForceInline
    private int line(long v, int offset) {
        return top + Math.max(0, Math.min((int) (v >> 32) + offset, height - 1));
    }

    /** Spreads the first and the third byte over the halves of a long, where their weighted sums have room. */
    @ForceInline
    private static long pair(int argb) {
        return (argb & 0xff0000L) << 16 | argb & 0xff;
    }

    @ForceInline
    private int bilinear(long u, long v) {
        int x0 = column(u, 0);
        int x1 = column(u, 1);
        int y0 = line(v, 0);
        int y1 = line(v, 1);
        int a = color(x0, y0);
        int b = color(x1, y0);
        int c = color(x0, y1);
        int d = color(x1, y1);
        int across = (int) u >>> 24;
        int down = (int) v >>> 24;
        return weigh(a, b, c, d, across, down) | weigh(a >> 8, b >> 8, c >> 8, d >> 8, across, down) << 8;
    }

    @ForceInline
    private static int weigh(int a, int b, int c, int d, int across, int down) {
        long upper = pair(a) * (256 - across) + pair(b) * across;
        long lower = pair(c) * (256 - across) + pair(d) * across;
        long sum = upper * (256 - down) + lower * down + 0x800000008000L;
        return (int) (sum >> 32) & 0xff0000 | (int) sum >> 16 & 0xff;
    }

    private int bicubic(long u, long v) {
        int across = (int) u >>> 24;
        int down = (int) v >>> 24;
        // The bias keeps each half positive, so that it borrows nothing from the other.
        long redBlue = 0x4000800040008000L;
        long alphaGreen = redBlue;
        for (int j = -1; j <= 2; j++) {
            int y = line(v, j);
            int ofLine = CUBIC[Math.abs(256 * j - down)];
            for (int i = -1; i <= 2; i++) {
                int argb = color(column(u, i), y);
                int weight = ofLine * CUBIC[Math.abs(256 * i - across)];
                redBlue += pair(argb) * weight;
                alphaGreen += pair(argb >> 8) * weight;
            }
        }
        int alpha = channel(alphaGreen >> 32, 255);
        return alpha << 24 | channel(redBlue >> 32, alpha) << 16 | channel(alphaGreen, alpha) << 8
                | channel(redBlue, alpha);
    }

    @ForceInline
    private static int channel(long sum, int limit) {
        return Math.max(0, Math.min(((int) sum >> 16) - 0x4000, limit));
    }
}
