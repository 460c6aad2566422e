package rimage.rt.java2d;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.awt.image.AffineTransformOp;
import java.awt.image.BufferedImage;
import java.awt.image.BufferedImageOp;
import java.awt.image.ConvolveOp;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.LookupOp;
import java.awt.image.PixelInterleavedSampleModel;
import java.awt.image.Raster;
import java.awt.image.RasterOp;
import java.awt.image.WritableRaster;
import java.util.Arrays;
import rimage.rt.annotate.Optional;
import sun.awt.image.BytePackedRaster;

/**
 * Runs the operations of {@code java.awt.image} that the JDK leaves to its mediaLib. Between images of different
 * layouts they work on colours, where mediaLib often mixes up the channels or gives up.
 */
final class Filters {
    private Filters() {}

    interface Filter {
        /** Returns false if it cannot do the job. Both have the same channels. */
        boolean apply(Samples source, Samples target);
    }

    /** Returns null for an operation that the caller must do itself. Subclasses are such. */
    private static Filter filterFor(Object operation) {
        if (operation.getClass() == AffineTransformOp.class) {
            return new Warp((AffineTransformOp) operation);
        }
        return operation.getClass() == ConvolveOp.class ? new Convolution((ConvolveOp) operation) : null;
    }

    private static boolean areAlike(Raster source, Raster target) {
        return Samples.depth(source) != 0 && source.getTransferType() == target.getTransferType()
                && Arrays.equals(source.getSampleModel().getSampleSize(), target.getSampleModel().getSampleSize());
    }

    private static boolean coversTarget(Filter filter, Raster source, Raster target) {
        return !(filter instanceof Warp) && source.getWidth() >= target.getWidth()
                && source.getHeight() >= target.getHeight();
    }

    static boolean filter(RasterOp operation, Raster source, WritableRaster target) {
        Filter filter = operation.getClass() == LookupOp.class
                ? Lookup.ofRaster((LookupOp) operation, source) : filterFor(operation);
        return filter != null && Samples.depth(source) != 0 && Samples.depth(source) == Samples.depth(target)
                && source.getNumBands() == target.getNumBands()
                && filter(filter, source, filter instanceof Warp || coversTarget(filter, source, target)
                        ? Samples.blank(target) : Samples.of(target), target);
    }

    private static boolean filter(Filter filter, Raster source, Samples result, WritableRaster target) {
        boolean isDone = filter.apply(Samples.of(source), result);
        if (isDone) {
            result.store(target);
        }
        return isDone;
    }

    /** Pixels that the filter does not reach are cleared wherever the JDK works on a copy of the target. */
    static boolean filter(BufferedImageOp operation, BufferedImage source, BufferedImage target) {
        Filter filter = operation.getClass() == LookupOp.class
                ? Lookup.ofImage((LookupOp) operation, source, target) : filterFor(operation);
        if (filter == null) {
            return false;
        }
        WritableRaster raster = target.getRaster();
        IndexColorModel palette = target.getColorModel() instanceof IndexColorModel model ? model : null;
        if (areAlike(source.getRaster(), raster) && !(raster instanceof BytePackedRaster)
                && source.getColorModel() instanceof IndexColorModel == (palette != null)) {
            boolean isCopy = source.getType() != target.getType() || raster.getSampleModel().getSampleSize(0) < 8;
            Samples result = palette != null ? Samples.blank(raster).fill(Math.max(0, palette.getTransparentPixel()))
                    : isCopy || coversTarget(filter, source.getRaster(), raster)
                            ? Samples.blank(raster) : Samples.of(raster);
            return filter(filter, source.getRaster(), result,
                    filter instanceof Lookup ? inOrderOf(source.getRaster(), raster) : raster);
        }
        Samples result = raster.getTransferType() == DataBuffer.TYPE_INT
                ? Samples.ofColors(target) : Samples.blankColors(target);
        boolean isDone = filter.apply(Samples.ofColors(source), result);
        if (isDone) {
            result.storeColors(target);
        }
        return isDone;
    }

    /** The JDK looks up bytes where they lie, so it turns BGR into RGB if the target has that order. */
    private static WritableRaster inOrderOf(Raster source, WritableRaster target) {
        if (!(source.getSampleModel() instanceof PixelInterleavedSampleModel from
                && target.getSampleModel() instanceof PixelInterleavedSampleModel to)) {
            return target;
        }
        int[] bands = new int[to.getNumBands()];
        for (int band = 0; band < bands.length; band++) {
            bands[band] = band;
            for (int other = 0; other < bands.length; other++) {
                bands[band] = to.getBandOffsets()[other] == from.getBandOffsets()[band] ? other : bands[band];
            }
        }
        return target.createWritableChild(0, 0, target.getWidth(), target.getHeight(), 0, 0, bands);
    }

    /** Every caller passes a target. */
    @Optional
    @TargetClass(className = "sun.awt.image.ImagingLib")
    static final class Target_ImagingLib {
        @Substitute
        @TargetElement(name = "<clinit>")
        static void initialize() {}

        @Substitute
        static WritableRaster filter(RasterOp operation, Raster source, WritableRaster target) {
            return Filters.filter(operation, source, target) ? target : null;
        }

        @Substitute
        static BufferedImage filter(BufferedImageOp operation, BufferedImage source, BufferedImage target) {
            return Filters.filter(operation, source, target) ? target : null;
        }
    }
}
