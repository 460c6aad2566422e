package rimage.rt.java2d;

import rimage.rt.NativeMemory;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;

/**
 * Paints whole rows by the rule {@code SrcOver}, which is most of all drawing. It takes images whose pixels come back
 * unchanged from being colours.
 */
final class Overlay {
    private final Surface target;
    /** The image's storage if its pixels are their own colours, or else null. */
    private final Pixels.Ints direct;
    /** The alpha that an image of RGB lacks. */
    private final int missingAlpha;
    /** The colours under the current run, and the index of the first. */
    private int[] row;
    private int start;

    private Overlay(Surface target) {
        this.target = target;
        direct = target.direct();
        missingAlpha = ~target.format.colorBits();
        row = direct != null ? direct.data : null;
    }

    /** Returns null for an image of another kind. */
    static Overlay on(Surface target) {
        return switch (target.format) {
            case INT_RGB, INT_ARGB, INT_ARGB_PRE, INT_BGR, BYTE_BGR, BYTE_ABGR, BYTE_ABGR_PRE, GRAY ->
                new Overlay(target);
            default -> null;
        };
    }

    @ForceInline
    private void load(int x, int y, int count) {
        if (direct != null) {
            start = direct.row(y) + x;
            return;
        } else if (row == null || row.length < count) {
            row = new int[Math.max(count, row == null ? 0 : 2 * row.length)];
        }
        target.pixels.read(x, y, count, row);
        target.decode(row, count);
    }

    @ForceInline
    private void store(int x, int y, int count) {
        if (direct == null) {
            target.encode(row, count, 0, 0);
            target.pixels.write(x, y, count, row);
        }
    }

    /** The colour is premultiplied. */
    @ForceInline
    private static int over(int color, int old, boolean isPremultiplied) {
        return old >>> 24 == 255 || isPremultiplied
                ? color + Argb.scale(~color >>> 24, old) : overTranslucent(color, old);
    }

    @DontInline
    private static int overTranslucent(int color, int old) {
        return Argb.unpremultiply(color + Argb.scale(Argb.multiply(~color >>> 24, old >>> 24), old | Argb.OPAQUE));
    }

    /** Paints a premultiplied colour through a mask, which may be null. */
    void fill(int color, int x, int y, int width, int height, byte[] mask, int offset, int scan) {
        for (int end = y + height; y < end; y++, offset += scan) {
            if (mask == null) {
                even(color, x, y, width);
            } else if (width < 2 * Coverages.LONG_RUN) {
                uneven(color, x, y, width, mask, offset);
            } else {
                runs(color, x, y, width, mask, offset);
            }
        }
    }

    private void runs(int color, int x, int y, int count, byte[] mask, int offset) {
        for (int first = 0, end; first < count; first = end) {
            first = Coverages.skip(mask, offset + first, offset + count, 0) - offset;
            if (first == count) {
                return;
            }
            byte coverage = mask[offset + first];
            end = Coverages.skip(mask, offset + first, offset + count, coverage) - offset;
            if (end - first >= Coverages.LONG_RUN) {
                even(Argb.scale(coverage & 255, color), x + first, y, end - first);
            } else {
                end = Coverages.nextRun(mask, offset + end, offset + count) - offset;
                uneven(color, x + first, y, end - first, mask, offset + first);
            }
        }
    }

    private void even(int color, int x, int y, int count) {
        if (color >>> 24 == 255) {
            target.pixels.fill(x, y, count, direct != null ? color & ~missingAlpha : target.solid(color));
            return;
        }
        load(x, y, count);
        int[] colors = row;
        int missing = missingAlpha;
        boolean isPremultiplied = target.format.isPremultiplied();
        for (int i = start, end = start + count; i < end; i++) {
            colors[i] = over(color, colors[i] | missing, isPremultiplied) & ~missing;
        }
        store(x, y, count);
    }

    private void uneven(int color, int x, int y, int count, byte[] mask, int offset) {
        load(x, y, count);
        int[] colors = row;
        int missing = missingAlpha;
        boolean isPremultiplied = target.format.isPremultiplied();
        for (int i = start, end = start + count; i < end; i++) {
            int coverage = mask[offset++] & 255;
            if (coverage != 0) {
                colors[i] = over(Argb.scale(coverage, color), colors[i] | missing, isPremultiplied) & ~missing;
            }
        }
        store(x, y, count);
    }

    /**
     * Paints a row of a glyph, whose coverages the caller keeps in native memory. The image's storage is direct. An
     * image without alpha ignores that of the colour.
     */
    void text(int argb, int solid, long coverages, int left, int right, int y) {
        int[] colors = row;
        int first = direct.row(y);
        int missing = missingAlpha;
        boolean isPremultiplied = target.format.isPremultiplied();
        for (int x = left; x < right; x++) {
            int coverage = NativeMemory.UNSAFE.getByte(coverages + x) & 255;
            if (coverage != 0) {
                int alpha = Argb.multiply(coverage, (argb | missing) >>> 24);
                colors[first + x] = alpha == 255 ? solid
                        : over(Argb.scale(alpha, argb | Argb.OPAQUE), colors[first + x] | missing, isPremultiplied)
                                & ~missing;
            }
        }
    }

    /** Paints colours with an extra alpha through a mask, which may be null. */
    void blit(int[] colors, boolean arePremultiplied, int extraAlpha, int x, int y, int count,
            byte[] mask, int offset) {
        load(x, y, count);
        int[] under = row;
        int first = start;
        int missing = missingAlpha;
        boolean isPremultiplied = target.format.isPremultiplied();
        for (int i = 0; i < count; i++) {
            int color = colors[i];
            int part = mask == null ? extraAlpha : Argb.multiply(mask[offset + i] & 255, extraAlpha);
            if ((part & color >>> 24) == 255) {
                under[first + i] = color & ~missing;
                continue;
            }
            int covered = Argb.multiply(part, color >>> 24);
            if (covered != 0) {
                int added = arePremultiplied ? Argb.scale(part, color) : Argb.scale(covered, color | Argb.OPAQUE);
                under[first + i] = over(added, under[first + i] | missing, isPremultiplied) & ~missing;
            }
        }
        store(x, y, count);
    }
}
