package rimage.rt.java2d;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.fonts.GlyphImages;
import sun.font.GlyphList;
import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;

/** Draws LCD text, which has a coverage for each of red, green and blue. The JDK does so only on opaque images. */
final class SubpixelGlyphs {
    private static final int LEAST_CONTRAST = 100;
    private static final Gamma[] GAMMAS = new Gamma[151];

    /** Colours are mixed by their light, and not by their values. */
    private record Gamma(byte[] lights, byte[] values) {
        static Gamma of(int contrast) {
            int index = Math.clamp(contrast - LEAST_CONTRAST, 0, GAMMAS.length - 1);
            Gamma gamma = GAMMAS[index];
            if (gamma == null) {
                double exponent = (index + LEAST_CONTRAST) / 100.0;
                GAMMAS[index] = gamma = new Gamma(powers(exponent), powers(1 / exponent));
            }
            return gamma;
        }

        private static byte[] powers(double exponent) {
            byte[] table = new byte[256];
            for (int i = 0; i < table.length; i++) {
                table[i] = (byte) (exponent == 1 ? i : (int) (255 * Math.pow(i / 255.0, exponent)));
            }
            return table;
        }

        /** Mixes the channel at a shift, and leaves it there. */
        int mix(int coverage, int source, int target, int shift) {
            int light = Argb.multiply(coverage, lights[source >> shift & 255] & 255)
                    + Argb.multiply(255 - coverage, lights[target >> shift & 255] & 255);
            return (values[light] & 255) << shift;
        }
    }

    private SubpixelGlyphs() {}

    static void draw(Object loop, SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
        Pen pen = Pen.of(loop, graphics, data);
        Surface target = Surface.of(data);
        Gamma gamma = Gamma.of(graphics.lcdTextContrast);
        int redOffset = glyphs.isRGBOrder() ? 0 : 2;
        float penX = glyphs.getX() + 0.5f;
        float penY = glyphs.getY() + 0.5f;
        float shift = glyphs.isSubPixPos() ? 1 / 6f - 0.5f : 0;
        for (int i = 0; i < to; i++) {
            long image = glyphs.getImages()[i];
            if (image == 0) {
                continue;
            }
            float exactX = penX + (glyphs.usePositions() ? glyphs.getPositions()[2 * i] : 0) + shift
                    + UNSAFE.getFloat(image + GlyphImages.LEFT);
            float exactY = penY + (glyphs.usePositions() ? glyphs.getPositions()[2 * i + 1] : 0) + shift
                    + UNSAFE.getFloat(image + GlyphImages.TOP);
            if (!glyphs.usePositions()) {
                penX += UNSAFE.getFloat(image + GlyphImages.ADVANCE_X);
                penY += UNSAFE.getFloat(image + GlyphImages.ADVANCE_Y);
            }
            long top = (long) Math.floor(exactY);
            long left = (long) Math.floor(exactX);
            int thirds = glyphs.isSubPixPos() ? Math.clamp((int) ((exactX - left) * 3), 0, 2) : 0;
            left += thirds == 0 ? 0 : 1;
            // A row has a blank pixel beyond its width, so it may start that much later.
            long coverages = UNSAFE.getLong(image + GlyphImages.PIXELS) + (3 - thirds) % 3;
            long right = Math.min(pen.xMax, left + UNSAFE.getChar(image + GlyphImages.WIDTH));
            long bottom = Math.min(pen.yMax, top + UNSAFE.getChar(image + GlyphImages.HEIGHT));
            for (long y = Math.max(pen.yMin, top); y < bottom && i >= from; y++) {
                for (long x = Math.max(pen.xMin, left); x < right; x++) {
                    long at = coverages + (y - top) * UNSAFE.getChar(image + GlyphImages.ROW_BYTES) + 3 * (x - left);
                    paint(target, (int) x, (int) y, graphics, gamma, UNSAFE.getByte(at + redOffset) & 255,
                            UNSAFE.getByte(at + 1) & 255, UNSAFE.getByte(at + 2 - redOffset) & 255);
                }
            }
        }
    }

    private static void paint(
            Surface target, int x, int y, SunGraphics2D graphics, Gamma gamma, int red, int green, int blue) {
        if ((red & green & blue) == 255) {
            target.pixels.set(x, y, graphics.pixel);
        } else if ((red | green | blue) != 0) {
            int old = target.color(x, y);
            int mixed = gamma.mix(red, graphics.eargb, old, 16) | gamma.mix(green, graphics.eargb, old, 8)
                    | gamma.mix(blue, graphics.eargb, old, 0);
            target.pixels.set(x, y, target.pixel(mixed, x, y));
        }
    }
}
