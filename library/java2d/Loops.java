package rimage.rt.java2d;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.Composite;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import rimage.rt.annotate.Optional;
import sun.font.GlyphList;
import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.loops.MaskBlit;
import sun.java2d.loops.ProcessPath;
import sun.java2d.pipe.Region;
import sun.java2d.pipe.SpanIterator;

/**
 * Substitutions for the native methods of {@code sun.java2d.loops}. One method serves every instance in the
 * {@link Registry}, and reads the formats from the images and the mode from the instance.
 */
final class Loops {
    private Loops() {}

    @Optional
    @TargetClass(className = "sun.java2d.loops.FillRect")
    static final class Target_FillRect {
        @Substitute
        void FillRect(SunGraphics2D graphics, SurfaceData data, int x, int y, int width, int height) {
            Pen.of(this, graphics, data).fill(x, y, Region.dimAdd(x, width), Region.dimAdd(y, height));
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawRect")
    static final class Target_DrawRect {
        @Substitute
        void DrawRect(SunGraphics2D graphics, SurfaceData data, int x, int y, int width, int height) {
            Pen.of(this, graphics, data).rectangle(x, y, width, height);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawLine")
    static final class Target_DrawLine {
        @Substitute
        void DrawLine(SunGraphics2D graphics, SurfaceData data, int x0, int y0, int x1, int y1) {
            Pen.of(this, graphics, data).drawLine(x0, y0, x1, y1);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawPolygons")
    static final class Target_DrawPolygons {
        @Substitute
        void DrawPolygons(SunGraphics2D graphics, SurfaceData data, int[] xs, int[] ys, int[] counts, int polygons,
                int shiftX, int shiftY, boolean areClosed) {
            if (xs == null || ys == null) {
                throw new NullPointerException("coordinate array");
            }
            Pen pen = Pen.of(this, graphics, data);
            for (int i = 0, first = 0; i < polygons; first += Math.max(0, counts[i++])) {
                if (counts[i] > Math.min(xs.length, ys.length) - first) {
                    throw new ArrayIndexOutOfBoundsException("coordinate array length");
                }
                pen.polygon(xs, ys, first, counts[i], shiftX, shiftY, areClosed);
            }
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawPath")
    static final class Target_DrawPath {
        @Substitute
        void DrawPath(SunGraphics2D graphics, SurfaceData data, int shiftX, int shiftY, Path2D.Float path) {
            Pen pen = Pen.of(this, graphics, data);
            if (!pen.isClippedAway()) {
                ProcessPath.drawPath(pen, path, shiftX, shiftY);
            }
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.FillPath")
    static final class Target_FillPath {
        @Substitute
        void FillPath(SunGraphics2D graphics, SurfaceData data, int shiftX, int shiftY, Path2D.Float path) {
            Pen pen = Pen.of(this, graphics, data);
            if (!pen.isClippedAway()) {
                ProcessPath.fillPath(pen, path, shiftX, shiftY);
            }
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.FillSpans")
    static final class Target_FillSpans {
        @Substitute
        void FillSpans(SunGraphics2D graphics, SurfaceData data, SpanIterator spans) {
            Pen pen = Pen.of(this, graphics, data);
            for (int[] span = new int[4]; spans.nextSpan(span);) {
                pen.fill(span[0], span[1], span[2], span[3]);
            }
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.FillParallelogram")
    static final class Target_FillParallelogram {
        @Substitute
        void FillParallelogram(SunGraphics2D graphics, SurfaceData data, double x, double y,
                double dx1, double dy1, double dx2, double dy2) {
            SharpParallelograms.fill(Pen.of(this, graphics, data), Parallelogram.of(x, y, dx1, dy1, dx2, dy2));
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawParallelogram")
    static final class Target_DrawParallelogram {
        @Substitute
        void DrawParallelogram(SunGraphics2D graphics, SurfaceData data, double x, double y,
                double dx1, double dy1, double dx2, double dy2, double width1, double width2) {
            SharpParallelograms.draw(
                    Pen.of(this, graphics, data), Parallelogram.outline(x, y, dx1, dy1, dx2, dy2, width1, width2));
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.MaskFill")
    static final class Target_MaskFill {
        @Substitute
        void MaskFill(SunGraphics2D graphics, SurfaceData data, Composite composite,
                int x, int y, int width, int height, byte[] mask, int offset, int scan) {
            GraphicsPrimitive loop = (GraphicsPrimitive) (Object) this;
            Surface target = Surface.of(data, loop);
            Region area = target.bounds.getBoundsIntersectionXYWH(x, y, width, height);
            if (!area.isEmpty()) {
                int first = offset + (area.getLoY() - y) * scan + area.getLoX() - x;
                new Blender(loop, target, composite, area).fill(
                        graphics.eargb, area.getLoX(), area.getLoY(), area.getWidth(), area.getHeight(), mask, first,
                        scan);
            }
        }

        @Substitute
        void FillAAPgram(SunGraphics2D graphics, SurfaceData data, Composite composite, double x, double y,
                double dx1, double dy1, double dx2, double dy2) {
            SmoothParallelograms.paint((GraphicsPrimitive) (Object) this, graphics, data, composite,
                    Parallelogram.of(x, y, dx1, dy1, dx2, dy2), null);
        }

        @Substitute
        void DrawAAPgram(SunGraphics2D graphics, SurfaceData data, Composite composite, double x, double y,
                double dx1, double dy1, double dx2, double dy2, double width1, double width2) {
            Parallelogram.Outline outline = Parallelogram.outline(x, y, dx1, dy1, dx2, dy2, width1, width2);
            SmoothParallelograms.paint(
                    (GraphicsPrimitive) (Object) this, graphics, data, composite, outline.outer(), outline.inner());
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawGlyphList")
    static final class Target_DrawGlyphList {
        @Substitute
        void DrawGlyphList(SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
            Glyphs.plain(this, graphics, data, glyphs, from, to);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawGlyphListAA")
    static final class Target_DrawGlyphListAA {
        @Substitute
        void DrawGlyphListAA(SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
            Glyphs.smooth(this, graphics, data, glyphs, from, to);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.DrawGlyphListLCD")
    static final class Target_DrawGlyphListLCD {
        @Substitute
        void DrawGlyphListLCD(SunGraphics2D graphics, SurfaceData data, GlyphList glyphs, int from, int to) {
            SubpixelGlyphs.draw(this, graphics, data, glyphs, from, to);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.Blit")
    static final class Target_Blit {
        @Substitute
        void Blit(SurfaceData from, SurfaceData to, Composite composite, Region clip,
                int sourceX, int sourceY, int x, int y, int width, int height) {
            new Copier(this, from, to, composite).copy(clip, sourceX, sourceY, x, y, width, height);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.BlitBg")
    static final class Target_BlitBg {
        @Substitute
        void BlitBg(SurfaceData from, SurfaceData to, Composite composite, Region clip, int background,
                int sourceX, int sourceY, int x, int y, int width, int height) {
            new Copier(this, from, to, composite).over(background).copy(clip, sourceX, sourceY, x, y, width, height);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.MaskBlit")
    static final class Target_MaskBlit {
        @Substitute
        void MaskBlit(SurfaceData from, SurfaceData to, Composite composite, Region clip,
                int sourceX, int sourceY, int x, int y, int width, int height, byte[] mask, int offset, int scan) {
            new Copier(this, from, to, composite).blend(
                    (GraphicsPrimitive) (Object) this, clip, sourceX, sourceY, x, y, width, height, mask, offset, scan);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.ScaledBlit")
    static final class Target_ScaledBlit {
        @Substitute
        void Scale(SurfaceData from, SurfaceData to, Composite composite, Region clip,
                int sx1, int sy1, int sx2, int sy2, double x1, double y1, double x2, double y2) {
            Stretch.draw(new Copier(this, from, to, composite), clip, sx1, sy1, sx2, sy2, x1, y1, x2, y2);
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.TransformHelper")
    static final class Target_TransformHelper {
        @Substitute
        void Transform(MaskBlit loop, SurfaceData from, SurfaceData to, Composite composite, Region clip,
                AffineTransform inverse, int interpolation, int sx1, int sy1, int sx2, int sy2,
                int x1, int y1, int x2, int y2, int[] edges, int shiftX, int shiftY) {
            Surface target = Surface.of(to, loop);
            Region area = target.within(clip).getBoundsIntersectionXYXY(x1, y1, x2, y2);
            new Sampler(Surface.of(from), sx1, sy1, sx2, sy2, interpolation)
                    .draw(new Blender(loop, target, composite, area), area, clip, inverse, shiftX, shiftY, edges);
        }
    }
}
