package rimage.rt.java2d;

import java.awt.AlphaComposite;
import java.awt.Composite;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import sun.java2d.loops.CompositeType;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.pipe.Region;

/**
 * Composes colours with an image by the rules of Porter and Duff. The JDK rounds differently in its loops for
 * {@code Src}, for {@code SrcOver} and for any rule, so each has a method here.
 *
 * <p>A <i>shade</i> is a colour without alpha: 24 bits of RGB, or 16 bits of grey if the image is that deep. Alphas
 * then have 16 bits too.
 */
final class Blender {
    /** For each rule of {@code AlphaComposite}, the factor of the source: zero, one, the other's alpha or its rest. */
    private static final String SOURCE_FACTORS = " 011ra0r00arr";
    private static final String TARGET_FACTORS = " 00r10a0r1rar";

    private final Surface target;
    /** Null unless the image and the rule allow it to take some of the work. */
    final Overlay overlay;
    private final Region area;
    private final CompositeType loop;
    private final boolean isDeep;
    private final boolean isGray;
    private final boolean isPremultiplied;
    private final int one;
    private final int extraAlpha;
    private final char sourceFactor;
    private final char targetFactor;
    private int patternX;
    private int patternY;

    /** The area is all that the operation may touch. */
    Blender(GraphicsPrimitive loop, Surface target, Composite composite, Region area) {
        Format format = target.format;
        this.target = target;
        this.area = area;
        this.loop = loop.getCompositeType();
        isDeep = format == Format.GRAY_16;
        isGray = isDeep || format == Format.GRAY || format == Format.INDEXED_GRAY;
        isPremultiplied = format.isPremultiplied();
        one = isDeep ? 0xffff : 0xff;
        AlphaComposite rule = composite instanceof AlphaComposite given ? given : AlphaComposite.SrcOver;
        extraAlpha = (int) (rule.getAlpha() * (double) one + 0.5);
        sourceFactor = SOURCE_FACTORS.charAt(rule.getRule());
        targetFactor = TARGET_FACTORS.charAt(rule.getRule());
        overlay = sourceFactor == '1' ? Overlay.on(target) : null;
    }

    /** Starts a rectangle. As in the JDK, its corner is dithered like the corner of the area. */
    void start(int x, int y) {
        patternX = area.getLoX() - x;
        patternY = area.getLoY() - y;
    }

    /** Paints a rectangle through a mask of coverages, which may be null. */
    void fill(int argb, int x, int y, int width, int height, byte[] mask, int offset, int scan) {
        if (overlay == null || loop == CompositeType.AnyAlpha || loop == CompositeType.Src && argb >>> 24 != 255) {
            fillPixels(argb, x, y, width, height, mask, offset, scan);
        } else if (argb >>> 24 != 0 && width > 0) {
            overlay.fill(Argb.premultiply(argb & Argb.OPAQUE | shade(argb)), x, y, width, height, mask, offset, scan);
        }
    }

    @DontInline
    private void fillPixels(int argb, int x, int y, int width, int height, byte[] mask, int offset, int scan) {
        start(x, y);
        int alpha = widen(argb >>> 24);
        int shade = scale(alpha, shade(argb));
        boolean isOver = loop == CompositeType.SrcOver;
        boolean replaces = loop == CompositeType.Src || isOver && alpha == one;
        int solid = !replaces ? 0 : isOver || isPremultiplied ? pixel(alpha, shade, 0, 0)
                : target.pixel(alpha == 0 ? 0 : argb, 0, 0);
        for (int row = y; row < y + height && (alpha != 0 || !isOver); row++, offset += scan) {
            if (mask == null && replaces) {
                target.pixels.fill(x, row, width, solid);
                continue;
            }
            for (int i = 0; i < width; i++) {
                int coverage = mask == null ? 255 : mask[offset + i] & 255;
                if (coverage == 0) {
                    continue;
                } else if (coverage == 255 && replaces) {
                    target.pixels.set(x + i, row, solid);
                } else if (loop == CompositeType.AnyAlpha) {
                    anyRule(x + i, row, widen(coverage), alpha, shade, one);
                } else {
                    int part = widen(coverage);
                    int covered = multiply(part, alpha);
                    mix(x + i, row, covered, part, shade, one - (isOver ? covered : part), !isOver);
                }
            }
        }
    }

    /** Paints a row of colours, which it may spoil, through a mask of coverages, which may be null. */
    void blit(int[] colors, boolean arePremultiplied, int x, int y, int count, byte[] mask, int offset) {
        boolean hidesTarget = overlay != null && extraAlpha == one && Argb.areOpaque(colors, count);
        if (hidesTarget && mask == null) {
            target.encode(colors, count, 0, 0);
            target.pixels.write(x, y, count, colors);
            return;
        } else if (hidesTarget || overlay != null && loop == CompositeType.SrcOver) {
            for (int i = 0; isGray && i < count; i++) {
                colors[i] = colors[i] & Argb.OPAQUE | shade(colors[i]);
            }
            overlay.blit(colors, arePremultiplied, extraAlpha, x, y, count, mask, offset);
            return;
        }
        for (int i = 0; i < count; i++) {
            int coverage = mask == null ? 255 : mask[offset + i] & 255;
            if (coverage == 0) {
                continue;
            }
            int alpha = widen(colors[i] >>> 24);
            int shade = shade(colors[i]);
            if (loop != CompositeType.SrcOver) {
                int weight = arePremultiplied ? extraAlpha : -1;
                anyRule(x + i, y, widen(coverage), multiply(extraAlpha, alpha), shade, weight);
                continue;
            }
            int part = multiply(widen(coverage), extraAlpha);
            int covered = multiply(part, alpha);
            if (covered == one) {
                target.pixels.set(x + i, y, pixel(one, shade, x + i, y));
            } else if (covered != 0) {
                mix(x + i, y, covered, arePremultiplied ? part : covered, shade, one - covered, true);
            }
        }
    }

    /** Paints one pixel of an antialiased glyph. An image without alpha ignores that of the colour. */
    void text(int x, int y, int coverage, int argb, int solid) {
        int alpha = target.format.hasAlphaChannel() ? Argb.multiply(coverage, argb >>> 24) : coverage;
        if (alpha == 255) {
            target.pixels.set(x, y, solid);
        } else if (target.palette != null) {
            int shade = Argb.scale(alpha, shade(argb)) + Argb.scale(255 - alpha, target.color(x, y) & Argb.RGB);
            target.pixels.set(x, y, target.pixel(shade, x, y));
        } else {
            mix(x, y, widen(alpha), widen(alpha), shade(argb), one - widen(alpha), true);
        }
    }

    /** The weight is what a premultiplied shade is still to be multiplied by, or -1 for one that is not. */
    private void anyRule(int x, int y, int coverage, int alpha, int shade, int weight) {
        int ofSource = multiply(coverage, factor(sourceFactor, widen(target.color(x, y) >>> 24)));
        int ofTarget = one - coverage + multiply(coverage, factor(targetFactor, alpha));
        int covered = multiply(ofSource, alpha);
        int ofShade = weight < 0 ? covered : multiply(ofSource, weight);
        if (ofShade != 0 || ofTarget != one) {
            mix(x, y, covered, ofShade, shade, ofTarget, false);
        }
    }

    @ForceInline
    private int factor(char kind, int otherAlpha) {
        return kind == '0' ? 0 : kind == '1' ? one : kind == 'a' ? otherAlpha : one - otherAlpha;
    }

    /** Adds a part of a shade, which brings that alpha, to a part of a pixel. Only deep sums may round once. */
    @ForceInline
    private void mix(int x, int y, int alpha, int ofShade, int shade, int ofTarget, boolean roundsOnce) {
        if (isDeep) {
            mixDeep(x, y, alpha + ofTarget, (long) ofShade * shade, ofTarget, roundsOnce);
            return;
        }
        int old = target.color(x, y);
        int kept = Argb.multiply(ofTarget, old >>> 24);
        int sum = Argb.scale(ofShade, shade) + Argb.scale(isPremultiplied ? ofTarget : kept, old & Argb.RGB);
        int total = alpha + kept;
        if (total < 255 && total != 0 && !isPremultiplied) {
            sum = Argb.divide(sum, total);
        }
        target.pixels.set(x, y, pixel(total, sum, x, y));
    }

    @DontInline
    private void mixDeep(int x, int y, int alpha, long added, int ofTarget, boolean roundsOnce) {
        long kept = (long) ofTarget * target.pixels.get(x, y);
        long sum = roundsOnce ? (added + kept) / 0xffff : added / 0xffff + kept / 0xffff;
        target.pixels.set(x, y, (int) (alpha != 0 && alpha < 0xffff ? sum * 0xffff / alpha : sum));
    }

    @ForceInline
    private int pixel(int alpha, int shade, int x, int y) {
        int kept = target.format == Format.INT_ARGB_MASK ? alpha & 128 : target.format == Format.INT_RGB ? 0 : alpha;
        return isDeep ? shade : target.pixel(kept << 24 | shade, x + patternX, y + patternY);
    }

    @ForceInline
    private int shade(int argb) {
        return !isGray ? argb & Argb.RGB : isDeep ? Argb.gray16(argb) : Argb.ofGray(Argb.gray(argb)) & Argb.RGB;
    }

    @ForceInline
    private int widen(int alpha) {
        return isDeep ? alpha * 257 : alpha;
    }

    @ForceInline
    private int multiply(int a, int b) {
        return isDeep ? (int) ((long) a * b / 0xffff) : Argb.multiply(a, b);
    }

    private int scale(int factor, int shade) {
        return isDeep ? multiply(factor, shade) : Argb.scale(factor, shade);
    }
}
