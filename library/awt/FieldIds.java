package rimage.rt.awt;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.Optional;

/**
 * Empties the methods in which the JDK's C code looks up fields. The classes of windows and events are absent here,
 * since they skip the call where there is no screen.
 */
final class FieldIds {
    private FieldIds() {}

    @Optional
    @TargetClass(className = "java.awt.Font")
    static final class Target_Font {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.BufferedImage")
    static final class Target_BufferedImage {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.ColorModel")
    static final class Target_ColorModel {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.IndexColorModel")
    static final class Target_IndexColorModel {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.Kernel")
    static final class Target_Kernel {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.Raster")
    static final class Target_Raster {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.SampleModel")
    static final class Target_SampleModel {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "java.awt.image.SinglePixelPackedSampleModel")
    static final class Target_SinglePixelPackedSampleModel {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.FontDescriptor")
    static final class Target_FontDescriptor {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.PlatformFont")
    static final class Target_PlatformFont {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.BufImgSurfaceData")
    static final class Target_BufImgSurfaceData {
        @Substitute
        static void initIDs(Class<?> first, Class<?> second) {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.ByteComponentRaster")
    static final class Target_ByteComponentRaster {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.BytePackedRaster")
    static final class Target_BytePackedRaster {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.GifImageDecoder")
    static final class Target_GifImageDecoder {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.ImageRepresentation")
    static final class Target_ImageRepresentation {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.IntegerComponentRaster")
    static final class Target_IntegerComponentRaster {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.awt.image.ShortComponentRaster")
    static final class Target_ShortComponentRaster {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.java2d.Disposer")
    static final class Target_Disposer {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.java2d.SurfaceData")
    static final class Target_SurfaceData {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.java2d.pipe.Region")
    static final class Target_Region {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.java2d.pipe.ShapeSpanIterator")
    static final class Target_ShapeSpanIterator {
        @Substitute
        static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.java2d.pipe.SpanClipRenderer")
    static final class Target_SpanClipRenderer {
        @Substitute
        static void initIDs(Class<?> first, Class<?> second) {}
    }
}
