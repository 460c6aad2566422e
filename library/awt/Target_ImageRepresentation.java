package rimage.rt.awt;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.image.IndexColorModel;
import rimage.rt.annotate.Optional;
import sun.awt.image.ByteComponentRaster;
import sun.awt.image.IntegerComponentRaster;

/** Stores the indexed pixels that arrive for an image of the toolkit. */
@Optional
@TargetClass(className = "sun.awt.image.ImageRepresentation")
final class Target_ImageRepresentation {
    @Substitute
    private boolean setICMpixels(int x, int y, int width, int height, int[] palette, byte[] pixels, int offset,
            int scan, IntegerComponentRaster raster) {
        int[] row = new int[width];
        for (int line = 0; line < height; line++) {
            for (int i = 0; i < width; i++) {
                row[i] = palette[pixels[offset + line * scan + i] & 255];
            }
            raster.setDataElements(x, y + line, width, 1, row);
        }
        return true;
    }

    /** Declines to merge a second palette into the first, so the caller turns the image into RGB. */
    @Substitute
    private boolean setDiffICM(int x, int y, int width, int height, int[] palette, int transparent, int size,
            IndexColorModel model, byte[] pixels, int offset, int scan, ByteComponentRaster raster, int start) {
        return false;
    }
}
