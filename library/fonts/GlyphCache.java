package rimage.rt.fonts;

import static rimage.rt.NativeMemory.UNSAFE;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.ref.ReferenceQueue;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Optional;
import sun.font.FontStrike;
import sun.java2d.Disposer;

/** Reads and frees the cached images of glyphs without the foreign memory API, which is large. */
final class GlyphCache {
    private GlyphCache() {}

    static void freeAll(long[] images) {
        for (int i = 0; images != null && i < images.length; i++) {
            Target_StrikeCache.freeLongPointer(images[i]);
        }
    }

    @Optional
    @TargetClass(className = "sun.font.StrikeCache")
    static final class Target_StrikeCache {
        @Alias
        static ReferenceQueue<Object> refQueue;
        @Alias
        static int MINSTRIKES;
        @Alias
        static FontStrike[] recentStrikes;
        @Alias
        static boolean cacheRefTypeWeak;
        @Alias
        static int nativeAddressSize;
        @Alias
        static long invisibleGlyphPtr;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            refQueue = Disposer.getQueue();
            nativeAddressSize = Long.BYTES;
            invisibleGlyphPtr = GlyphImages.blank();
            cacheRefTypeWeak = "weak".equals(System.getProperty("sun.java2d.font.reftype"));
            MINSTRIKES = Math.max(Integer.getInteger("sun.java2d.font.minstrikes", 8), 1);
            recentStrikes = new FontStrike[MINSTRIKES];
        }

        /** The original also serves 32-bit addresses, and the caches of graphics cards. */
        @Substitute
        static void disposeStrike(Target_FontStrikeDisposer strike) {
            freeAll(strike.longGlyphImages);
            for (int i = 0; strike.segLongGlyphImages != null && i < strike.segLongGlyphImages.length; i++) {
                freeAll(strike.segLongGlyphImages[i]);
            }
            Strike.dispose(strike.pScalerContext);
        }

        @Substitute
        static void freeLongPointer(long image) {
            if (image != invisibleGlyphPtr) {
                GlyphImages.free(image);
            }
        }

        @Substitute
        static void freeIntPointer(int image) {
            throw Unsupported.feature("A glyph cache with 32-bit addresses");
        }

        @Substitute
        static float getGlyphXAdvance(long image) {
            return UNSAFE.getFloat(image + GlyphImages.ADVANCE_X);
        }

        @Substitute
        static float getGlyphYAdvance(long image) {
            return UNSAFE.getFloat(image + GlyphImages.ADVANCE_Y);
        }

        @Substitute
        static char getGlyphWidth(long image) {
            return UNSAFE.getChar(image + GlyphImages.WIDTH);
        }

        @Substitute
        static char getGlyphHeight(long image) {
            return UNSAFE.getChar(image + GlyphImages.HEIGHT);
        }

        @Substitute
        static char getGlyphRowBytes(long image) {
            return UNSAFE.getChar(image + GlyphImages.ROW_BYTES);
        }

        @Substitute
        static float getGlyphTopLeftX(long image) {
            return UNSAFE.getFloat(image + GlyphImages.LEFT);
        }

        @Substitute
        static float getGlyphTopLeftY(long image) {
            return UNSAFE.getFloat(image + GlyphImages.TOP);
        }

        @Substitute
        static long getGlyphImagePtr(long image) {
            return UNSAFE.getLong(image + GlyphImages.PIXELS);
        }

        @Substitute
        static byte[] getGlyphPixelBytes(long image) {
            return NativeMemory.bytes(getGlyphImagePtr(image), getGlyphRowBytes(image) * getGlyphHeight(image));
        }
    }

    @Optional
    @TargetClass(className = "sun.font.FontStrikeDisposer")
    static final class Target_FontStrikeDisposer {
        @Alias
        long[] longGlyphImages;
        @Alias
        long[][] segLongGlyphImages;
        @Alias
        long pScalerContext;
    }

    @Optional
    @TargetClass(className = "sun.font.FileFontStrike")
    static final class Target_FileFontStrike {
        /** The original could ask X11 or Windows. */
        @Substitute
        long getGlyphImageFromNative(int glyph) {
            return 0;
        }
    }
}
