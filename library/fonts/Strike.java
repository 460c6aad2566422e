package rimage.rt.fonts;

import static rimage.rt.fonts.Outline.times;
import static sun.awt.SunHints.INTVAL_FRACTIONALMETRICS_ON;
import static sun.awt.SunHints.INTVAL_TEXT_ANTIALIAS_ON;

import java.awt.geom.GeneralPath;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.HashMap;
import java.util.Map;

/**
 * A face at one size, with a transform, a style and hints for rendering. The JDK knows it by a number, its scaler
 * context. Distances are 64ths of a pixel and factors have 16 bits of fraction, so that they round as on HotSpot.
 */
final class Strike {
    /** The context whose glyphs are all blank. */
    static final long BLANK = 1;

    private static final int ONE = 1 << 16;
    /** The slope of synthetic italics, which is 12 degrees. */
    private static final int SLANT = 0x366a;
    private static final int LARGEST_SIZE = 16384;
    private static final int SMALL_SIZE = 24 * 64 - 32;
    /** The flag of {@code outlines.rs}. */
    private static final int IS_TURNED = 1 << 8;

    private static final Map<Long, Strike> STRIKES = new HashMap<>();
    private static long lastContext = BLANK;

    private final Face face;
    private final int size;
    /** From the font's units to 64ths of a pixel. */
    private final int scale;
    /** The transform that is left after scaling, with y pointing up. */
    private final int xx;
    private final int xy;
    private final int yx;
    private final int yy;
    private final int slant;
    private final int boldGrowth;
    private final int antialiasing;
    private final boolean hasFractionalMetrics;
    /** The native sizes, which are made when first needed. */
    private long hinted;
    private long unhinted;

    private Strike(Face face, double[] matrix, double height, int antialiasing, int metrics, boolean isBold,
            boolean isItalic) {
        double pixels = Math.min(height, LARGEST_SIZE);
        this.face = face;
        this.antialiasing = antialiasing;
        hasFractionalMetrics = metrics == INTVAL_FRACTIONALMETRICS_ON || height > LARGEST_SIZE;
        size = (int) (pixels * 64);
        scale = (int) ((((long) size << 16) + face.unitsPerEm / 2) / face.unitsPerEm);
        xx = (int) ((float) (matrix[0] / pixels) * ONE);
        yx = -(int) ((float) (matrix[1] / pixels) * ONE);
        xy = -(int) ((float) (matrix[2] / pixels) * ONE);
        yy = (int) ((float) (matrix[3] / pixels) * ONE);
        slant = isItalic ? SLANT : 0;
        boldGrowth = isBold ? times(face.unitsPerEm, scale) / 32 : 0;
    }

    /** Returns a new context, or 0 if the matrix is too large. */
    static long create(Face face, double[] matrix, int antialiasing, int metrics, boolean isBold, boolean isItalic) {
        double height = Math.max(Math.sqrt(matrix[2] * matrix[2] + matrix[3] * matrix[3]), 1);
        for (double entry : matrix) {
            if (Math.abs(entry) / Math.min(height, LARGEST_SIZE) >= Short.MAX_VALUE) {
                return 0;
            }
        }
        Strike strike = new Strike(face, matrix, height, antialiasing, metrics, isBold, isItalic);
        synchronized (STRIKES) {
            STRIKES.put(++lastContext, strike);
            return lastContext;
        }
    }

    /** Returns null for {@link #BLANK}. */
    static Strike of(long context) {
        synchronized (STRIKES) {
            return STRIKES.get(context);
        }
    }

    static void dispose(long context) {
        Strike strike;
        synchronized (STRIKES) {
            strike = STRIKES.remove(context);
        }
        if (strike != null) {
            strike.freeSizes();
        }
    }

    private synchronized void freeSizes() {
        for (long nativeSize : new long[] {hinted, unhinted}) {
            if (nativeSize != 0) {
                Face.freeSize(nativeSize);
            }
        }
        hinted = 0;
        unhinted = 0;
    }

    Scalers.Target_StrikeMetrics metrics() {
        float ascent = -pixels(face.ascender);
        float descent = -pixels(face.descender);
        float leading = pixels(face.lineHeight) + ascent - descent;
        long overhang = (long) wholePixels(face.lineHeight) * slant / ONE;
        float widest = (wholePixels(face.widestAdvance) + overhang + boldGrowth) / 64f;
        return new Scalers.Target_StrikeMetrics(deviceX(0, ascent), deviceY(0, ascent), deviceX(0, descent),
                deviceY(0, descent), 0, 0, deviceX(0, leading), deviceY(0, leading), deviceX(widest, 0),
                deviceY(widest, 0));
    }

    private float pixels(int units) {
        return (float) units * scale / ONE / 64;
    }

    private int wholePixels(int units) {
        return times(units, scale) + 32 & -64;
    }

    private float deviceX(float x, float y) {
        return (float) xx / ONE * x - (float) xy / ONE * y;
    }

    private float deviceY(float x, float y) {
        return -((float) yx / ONE) * x + (float) yy / ONE * y;
    }

    Point2D.Float advance(int glyph) {
        Outline outline = load(glyph, isHinted());
        return outline == null ? new Point2D.Float() : advance(outline, style(outline));
    }

    long image(int glyph) {
        Outline outline = load(glyph, isHinted());
        return outline == null ? GlyphImages.blank()
                : GlyphImages.render(outline, advance(outline, style(outline)), antialiasing, size < SMALL_SIZE);
    }

    void appendOutline(int glyph, float x, float y, GeneralPath path) {
        Outline outline = load(glyph, false);
        if (outline != null) {
            style(outline);
            outline.translate((int) (x * 64), (int) (-y * 64));
            outline.appendTo(path);
        }
    }

    Rectangle2D.Float bounds(int glyph) {
        GeneralPath path = new GeneralPath();
        appendOutline(glyph, 0, 0, path);
        Rectangle2D exact = path.getBounds2D();
        float left = rounded(exact.getMinX());
        float top = -rounded(-exact.getMinY());
        var bounds = new Rectangle2D.Float(left, top, rounded(exact.getMaxX()) - left, rounded(exact.getMaxY()) - top);
        return bounds.isEmpty() ? new Rectangle2D.Float() : bounds;
    }

    private static float rounded(double pixels) {
        return Math.round(pixels * 64) / 64f;
    }

    private boolean isHinted() {
        return antialiasing != INTVAL_TEXT_ANTIALIAS_ON || !hasFractionalMetrics;
    }

    private synchronized Outline load(int glyph, boolean isHinted) {
        if (isHinted && hinted == 0) {
            hinted = face.newSize(size, antialiasing | ((xx == 0) == (yx == 0) ? IS_TURNED : 0));
        } else if (!isHinted && unhinted == 0) {
            unhinted = face.newSize(size, 0);
        }
        return face.outline(isHinted ? hinted : unhinted, glyph);
    }

    /** Slants, transforms and thickens an outline, and returns how much its advance grows. */
    private int style(Outline outline) {
        Outline.Box box = outline.box();
        outline.transform(xx, times(xx, slant) + xy, yx, times(yx, slant) + yy);
        if (boldGrowth == 0 || box.left() == box.right() || box.bottom() == box.top()) {
            return 0;
        }
        outline.embolden(boldGrowth);
        return outline.advanceInUnits == 0 ? 0 : boldGrowth;
    }

    private Point2D.Float advance(Outline outline, int growth) {
        if (hasFractionalMetrics) {
            float advance = (float) (((long) outline.advanceInUnits * scale + 32 >> 6) + (growth << 10)) / ONE;
            return new Point2D.Float(advance * ((float) xx / ONE), -(advance * ((float) yx / ONE)));
        }
        int x = times(outline.advance, xx);
        int y = times(outline.advance, yx);
        return new Point2D.Float((x == 0 ? 0 : x + times(growth, xx)) / 64f,
                (y == 0 ? 0 : -y - times(growth, yx)) / 64f);
    }
}
