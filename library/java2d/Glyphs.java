package rimage.rt.java2d;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.annotate.DontInline;
import rimage.rt.fonts.GlyphImages;
import sun.font.GlyphList;
import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;
import sun.java2d.loops.CompositeType;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.pipe.Region;

/** Draws the images of glyphs, which lie in native memory in the layout of {@code StrikeCache.GlyphImageLayout}. */
final class Glyphs {
    private Glyphs() {}

    /** Without a blender, any coverage counts as full. The commonest cases come with the image's storage. */
    private static void draw(
            Pen pen, Blender blender, Pixels.Ints direct, SunGraphics2D graphics, GlyphList glyphs, int from, int to) {
        for (int i = from; i < to; i++) {
            glyphs.setGlyphIndex(i);
            int[] metrics = glyphs.getMetrics();
            // The list keeps its strike alive, whose images have the rows and columns that the metrics tell.
            long image = metrics[2] == 0 ? 0 : UNSAFE.getLong(glyphs.getImages()[i] + GlyphImages.PIXELS);
            int right = Math.min(pen.xMax, Region.clipAdd(metrics[0], metrics[2]));
            int bottom = image == 0 ? Integer.MIN_VALUE : Math.min(pen.yMax, Region.clipAdd(metrics[1], metrics[3]));
            int left = Math.max(pen.xMin, metrics[0]);
            for (int y = Math.max(pen.yMin, metrics[1]); y < bottom; y++) {
                long row = image + (long) (y - metrics[1]) * metrics[4] - metrics[0];
                if (direct == null) {
                    drawRow(pen, blender, graphics, row, left, right, y);
                } else if (blender == null) {
                    setRow(direct.data, direct.row(y), graphics.pixel, row, left, right);
                } else {
                    blender.overlay.text(graphics.eargb, graphics.pixel, row, left, right, y);
                }
            }
        }
    }

    @DontInline
    private static void drawRow(
            Pen pen, Blender blender, SunGraphics2D graphics, long row, int left, int right, int y) {
        for (int x = left; x < right; x++) {
            int coverage = UNSAFE.getByte(row + x) & 255;
            if (coverage != 0 && blender == null) {
                pen.drawPixel(x, y);
            } else if (coverage != 0) {
                blender.text(x, y, coverage, graphics.eargb, graphics.pixel);
            }
        }
    }

    private static void setRow(int[] pixels, int start, int pixel, long row, int left, int right) {
        for (int x = left; x < right; x++) {
            if (UNSAFE.getByte(row + x) != 0) {
                pixels[start + x] = pixel;
            }
        }
    }

    static void plain(Object loop, SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
        boolean toggles = ((GraphicsPrimitive) loop).getCompositeType() == CompositeType.Xor;
        Pixels.Ints direct = !toggles && Surface.of(data).pixels instanceof Pixels.Ints ints ? ints : null;
        draw(Pen.of(loop, graphics, data), null, direct, graphics, glyphs, from, to);
    }

    static void smooth(Object loop, SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
        GraphicsPrimitive primitive = (GraphicsPrimitive) loop;
        Surface target = Surface.of(data, primitive);
        Blender blender = primitive.getCompositeType() == CompositeType.Xor
                ? null : new Blender(primitive, target, null, target.bounds);
        Pixels.Ints direct = blender == null ? null : target.direct();
        draw(Pen.of(loop, graphics, data), blender, direct, graphics, glyphs, from, to);
    }
}
