package rimage.rt.fonts;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.awt.geom.GeneralPath;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.nio.ByteBuffer;
import rimage.rt.annotate.Optional;
import sun.font.FileFont;
import sun.font.Font2D;
import sun.font.FontScaler;

/** Puts {@link Face} and {@link Strike} where the JDK has FreeType. What is corrupt has blank glyphs, as there. */
final class Scalers {
    private Scalers() {}

    /** Returns null if the font is corrupt. */
    static Face faceOf(Font2D font) {
        Object scaler = font instanceof FileFont ? ((Target_FileFont) (Object) font).getScaler() : null;
        return scaler instanceof Target_FreetypeFontScaler working ? working.face : null;
    }

    @Optional
    @TargetClass(className = "sun.font.FreetypeFontScaler")
    static final class Target_FreetypeFontScaler {
        @Inject
        Face face;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        /** The JDK only compares the result with zero. */
        @Substitute
        private long initNativeScaler(Font2D font, int type, int index, boolean supportsCjk, int fileSize) {
            face = Face.open((Target_FileFont) (Object) font, index, fileSize);
            return face == null ? 0 : 1;
        }

        @Substitute
        private void disposeNativeScaler(Font2D font, long scaler) {
            face.close();
        }

        @Substitute
        private int getNumGlyphsNative(long scaler) {
            return face.glyphCount;
        }

        @Substitute
        private int getMissingGlyphCodeNative(long scaler) {
            return 0;
        }

        @Substitute
        private int getGlyphCodeNative(Font2D font, long scaler, char character) {
            return face.glyphOf(character);
        }

        @Substitute
        private long getUnitsPerEMNative(long scaler) {
            return face == null ? 2048 : face.unitsPerEm;
        }

        @Substitute
        private long createScalerContextNative(
                long scaler, double[] matrix, int antialiasing, int metrics, float boldness, float slant) {
            return Strike.create(face, matrix, antialiasing, metrics, boldness != 1, slant != 0);
        }

        @Substitute
        private Target_StrikeMetrics getFontMetricsNative(Font2D font, long context, long scaler) {
            Strike strike = Strike.of(context);
            return strike == null ? new Target_StrikeMetrics(0, 0, 0, 0, 0, 0, 0, 0, 0, 0) : strike.metrics();
        }

        @Substitute
        private float getGlyphAdvanceNative(Font2D font, long context, long scaler, int glyph) {
            Strike strike = Strike.of(context);
            return strike == null ? 0 : strike.advance(glyph).x;
        }

        @Substitute
        private void getGlyphMetricsNative(Font2D font, long context, long scaler, int glyph, Point2D.Float advance) {
            Strike strike = Strike.of(context);
            advance.setLocation(strike == null ? new Point2D.Float() : strike.advance(glyph));
        }

        @Substitute
        private long getGlyphImageNative(Font2D font, long context, long scaler, int glyph) {
            Strike strike = Strike.of(context);
            return strike == null ? GlyphImages.blank() : strike.image(glyph);
        }

        @Substitute
        private Rectangle2D.Float getGlyphOutlineBoundsNative(Font2D font, long context, long scaler, int glyph) {
            Strike strike = Strike.of(context);
            return strike == null ? new Rectangle2D.Float() : strike.bounds(glyph);
        }

        @Substitute
        private GeneralPath getGlyphOutlineNative(Font2D font, long context, long scaler, int glyph, float x, float y) {
            return getGlyphVectorOutlineNative(font, context, scaler, new int[] {glyph}, 1, x, y);
        }

        @Substitute
        private GeneralPath getGlyphVectorOutlineNative(
                Font2D font, long context, long scaler, int[] glyphs, int count, float x, float y) {
            Strike strike = Strike.of(context);
            GeneralPath path = new GeneralPath();
            for (int i = 0; i < count && strike != null; i++) {
                strike.appendOutline(glyphs[i], x, y, path);
            }
            return path;
        }
    }

    @Optional
    @TargetClass(className = "sun.font.NullFontScaler")
    static final class Target_NullFontScaler {
        @Substitute
        static long getNullScalerContext() {
            return Strike.BLANK;
        }

        @Substitute
        long getGlyphImage(long context, int glyph) {
            return GlyphImages.blank();
        }
    }

    @Optional
    @TargetClass(className = "sun.font.FileFont")
    static final class Target_FileFont {
        @Alias
        native ByteBuffer readBlock(int offset, int length);

        @Alias
        native FontScaler getScaler();
    }

    @Optional
    @TargetClass(className = "sun.font.StrikeMetrics")
    static final class Target_StrikeMetrics {
        @Alias
        Target_StrikeMetrics(float ascentX, float ascentY, float descentX, float descentY, float baselineX,
                float baselineY, float leadingX, float leadingY, float widestX, float widestY) {}
    }
}
