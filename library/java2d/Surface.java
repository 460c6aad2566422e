package rimage.rt.java2d;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.image.IndexColorModel;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Optional;
import sun.java2d.InvalidPipeException;
import sun.java2d.SurfaceData;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.loops.SurfaceType;
import sun.java2d.pipe.Region;
import sun.java2d.pipe.SpanIterator;

/** An image as the loops see it. Colours that go in and out are premultiplied if its format is. */
final class Surface {
    final Pixels pixels;
    final Format format;
    final Palette palette;
    final Region bounds;

    Surface(Pixels pixels, Format format, Palette palette, Region bounds) {
        this.pixels = pixels;
        this.format = format;
        this.palette = palette;
        this.bounds = bounds;
    }

    static Surface of(SurfaceData data) {
        if ((Object) data instanceof Target_BufImgSurfaceData image && image.surface != null) {
            return image.surface;
        }
        throw new InvalidPipeException("invalid data");
    }

    /** Returns the target of a loop. A loop for any palette dithers even if the image's palette is grey. */
    static Surface of(SurfaceData data, GraphicsPrimitive loop) {
        Surface surface = of(data);
        return surface.format == Format.INDEXED_GRAY && loop.getDestType() == SurfaceType.ByteIndexed
                ? new Surface(surface.pixels, Format.INDEXED, surface.palette, surface.bounds) : surface;
    }

    /** Returns the part of the image inside the bounds of a clip, which may be null. */
    Region within(Region clip) {
        return clip == null ? bounds : bounds.getBoundsIntersection(clip);
    }

    /** Returns the rectangles that a clip, which may be null, leaves of a rectangle. */
    static SpanIterator spans(Region area, Region clip) {
        return (clip == null ? area : clip)
                .getSpanIterator(new int[] {area.getLoX(), area.getLoY(), area.getHiX(), area.getHiY()});
    }

    /** Returns the storage if its pixels need no more than an alpha to be colours, or else null. */
    Pixels.Ints direct() {
        return format == Format.INT_RGB || format == Format.INT_ARGB || format == Format.INT_ARGB_PRE
                ? (Pixels.Ints) pixels : null;
    }

    int color(int x, int y) {
        return format.decode(pixels.get(x, y), palette);
    }

    /** Returns the pixel for a colour at a place in the pattern of dithering. */
    int pixel(int argb, int patternX, int patternY) {
        int color = format.isDithered() ? palette.dither(argb, patternX, patternY, format == Format.INDEXED) : argb;
        return format.encode(color, palette);
    }

    /** Returns the pixel for a colour that is not premultiplied. It does not dither. */
    int solid(int argb) {
        return format.encode(format.isPremultiplied() ? Argb.premultiply(argb) : argb, palette);
    }

    /** Turns pixels into colours. The common formats have loops of their own, in which the format is a constant. */
    void decode(int[] row, int count) {
        switch (format) {
            case INT_ARGB, INT_ARGB_PRE -> {}
            case INT_RGB, BYTE_BGR -> decode(Format.INT_RGB, row, count);
            case BYTE_ABGR, BYTE_ABGR_PRE -> decode(Format.BYTE_ABGR, row, count);
            case GRAY -> decode(Format.GRAY, row, count);
            case BINARY, INDEXED -> decode(Format.INDEXED, row, count);
            default -> decode(format, row, count);
        }
    }

    @ForceInline
    private void decode(Format as, int[] row, int count) {
        for (int i = 0; i < count; i++) {
            row[i] = as.decode(row[i], palette);
        }
    }

    /** Turns colours into pixels, the first of which is at a place in the pattern of dithering. */
    void encode(int[] row, int count, int patternX, int patternY) {
        switch (format) {
            case INT_RGB, INT_ARGB, INT_ARGB_PRE, BYTE_BGR -> {}
            case BYTE_ABGR, BYTE_ABGR_PRE -> encode(Format.BYTE_ABGR, row, count);
            case GRAY -> encode(Format.GRAY, row, count);
            default -> {
                for (int i = 0; i < count; i++) {
                    row[i] = pixel(row[i], patternX + i, patternY);
                }
            }
        }
    }

    @ForceInline
    private void encode(Format as, int[] row, int count) {
        for (int i = 0; i < count; i++) {
            row[i] = as.encode(row[i], palette);
        }
    }

    @Optional
    @TargetClass(className = "sun.awt.image.BufImgSurfaceData")
    static final class Target_BufImgSurfaceData {
        @Inject
        Surface surface;

        @Substitute
        void initRaster(Object array, int offset, int bitOffset, int width, int height, int pixelStride, int rowStride,
                IndexColorModel model) {
            SurfaceData self = (SurfaceData) (Object) this;
            int bits = pixelStride == 0 ? self.getRaster(0, 0, 1, 1).getSampleModel().getSampleSize(0) : 0;
            surface = new Surface(Pixels.of(array, offset, bitOffset, pixelStride, rowStride, bits),
                    Format.of(self.getSurfaceType()), model == null ? null : Target_IndexColorModel.of(model).palette(),
                    Region.getInstanceXYWH(0, 0, width, height));
        }
    }

    @Optional
    @TargetClass(className = "java.awt.image.IndexColorModel")
    static final class Target_IndexColorModel {
        @Alias
        private int[] rgb;

        @Alias
        private int map_size;

        @Alias
        boolean allgrayopaque;

        @Inject
        private Palette palette;

        static Target_IndexColorModel of(IndexColorModel model) {
            return (Target_IndexColorModel) (Object) model;
        }

        Palette palette() {
            Palette known = palette;
            return known != null ? known : (palette = new Palette(rgb, map_size));
        }
    }

    @Optional
    @TargetClass(className = "sun.java2d.SurfaceData")
    static final class Target_OpaqueGray {
        @Substitute
        static boolean isOpaqueGray(IndexColorModel model) {
            return Target_IndexColorModel.of(model).allgrayopaque;
        }
    }
}
