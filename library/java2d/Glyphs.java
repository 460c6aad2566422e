package rimage.rt.java2d;

import jdk.internal.misc.Unsafe;
import sun.font.GlyphList;
import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;
import sun.java2d.loops.CompositeType;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.pipe.Region;

/** Draws the images of glyphs, which lie in native memory in the layout of {@code StrikeCache.GlyphImageLayout}. */
final class Glyphs {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** The offset of the pointer to a glyph's coverages. */
    private static final int IMAGE = 32;

    private Glyphs() {}

    /** Without a blender, any coverage counts as full. */
    private static void draw(Pen pen, Blender blender, SunGraphics2D graphics, GlyphList glyphs, int from, int to) {
        for (int i = from; i < to; i++) {
            glyphs.setGlyphIndex(i);
            int[] metrics = glyphs.getMetrics();
            // The list keeps its strike alive, whose images have the rows and columns that the metrics tell.
            long image = metrics[2] == 0 ? 0 : UNSAFE.getLong(glyphs.getImages()[i] + IMAGE);
            int right = Math.min(pen.xMax, Region.clipAdd(metrics[0], metrics[2]));
            int bottom = image == 0 ? Integer.MIN_VALUE : Math.min(pen.yMax, Region.clipAdd(metrics[1], metrics[3]));
            for (int y = Math.max(pen.yMin, metrics[1]); y < bottom; y++) {
                long row = image + (long) (y - metrics[1]) * metrics[4] - metrics[0];
                for (int x = Math.max(pen.xMin, metrics[0]); x < right; x++) {
                    int coverage = UNSAFE.getByte(row + x) & 255;
                    if (coverage != 0 && blender == null) {
                        pen.drawPixel(x, y);
                    } else if (coverage != 0) {
                        blender.text(x, y, coverage, graphics.eargb, graphics.pixel);
                    }
                }
            }
        }
    }

    static void plain(Object loop, SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
        draw(Pen.of(loop, graphics, data), null, graphics, glyphs, from, to);
    }

    static void smooth(Object loop, SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
        GraphicsPrimitive primitive = (GraphicsPrimitive) loop;
        Surface target = Surface.of(data, primitive);
        Blender blender = primitive.getCompositeType() == CompositeType.Xor
                ? null : new Blender(primitive, target, null, target.bounds);
        draw(Pen.of(loop, graphics, data), blender, graphics, glyphs, from, to);
    }
}
