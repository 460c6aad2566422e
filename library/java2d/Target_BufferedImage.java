package rimage.rt.java2d;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.WritableRaster;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;
import sun.awt.image.ByteComponentRaster;
import sun.awt.image.IntegerComponentRaster;
import sun.java2d.pipe.Region;

/**
 * Gets and sets the colours of the commonest types of image in their storage. The originals take each pixel through an
 * array and several virtual calls, which only a JIT compiler removes. They still get every call that is out of bounds.
 */
@Optional
@TargetClass(className = "java.awt.image.BufferedImage")
final class Target_BufferedImage {
    @Alias
    private int imageType;

    @Alias
    private ColorModel colorModel;

    @Alias
    private WritableRaster raster;

    /** Threads may race to make it, and its final fields publish it. */
    @Inject
    private Surface plain;

    @Original("getRGB")
    private native int getThroughModel(int x, int y);

    @Original("getRGB")
    private native int[] getThroughModel(int x, int y, int width, int height, int[] colors, int offset, int scan);

    @Original("setRGB")
    private native void setThroughModel(int x, int y, int argb);

    @Original("setRGB")
    private native void setThroughModel(int x, int y, int width, int height, int[] colors, int offset, int scan);

    private Surface findPlain() {
        Format format = switch (imageType) {
            case BufferedImage.TYPE_INT_RGB -> Format.INT_RGB;
            case BufferedImage.TYPE_INT_ARGB -> Format.INT_ARGB;
            case BufferedImage.TYPE_3BYTE_BGR -> Format.BYTE_BGR;
            case BufferedImage.TYPE_4BYTE_ABGR -> Format.BYTE_ABGR;
            default -> Format.OTHER;
        };
        Pixels pixels;
        if (format == Format.OTHER || !colorModel.getColorSpace().isCS_sRGB()) {
            return new Surface(null, Format.OTHER, null, Region.EMPTY_REGION);
        } else if (raster instanceof IntegerComponentRaster ints) {
            pixels = new Pixels.Ints(ints.getDataStorage(), ints.getDataOffset(0), ints.getScanlineStride());
        } else {
            ByteComponentRaster bytes = (ByteComponentRaster) raster;
            pixels = Pixels.of(bytes.getDataStorage(), bytes.getDataOffset(bytes.getNumBands() - 1), 0,
                    bytes.getPixelStride(), bytes.getScanlineStride(), 0);
        }
        return new Surface(pixels, format, null, Region.getInstanceXYWH(0, 0, raster.getWidth(), raster.getHeight()));
    }

    /** Returns null unless the image is of such a type and has all of the rectangle. */
    private Surface plainAt(int x, int y, int width, int height) {
        Surface surface = plain;
        if (surface == null) {
            plain = surface = findPlain();
        }
        // An image keeps its type when coerceData premultiplies it.
        return (x | y) >= 0 && width > 0 && height > 0 && x <= surface.bounds.getHiX() - width
                && y <= surface.bounds.getHiY() - height && !colorModel.isAlphaPremultiplied() ? surface : null;
    }

    private static boolean hasRows(int[] colors, int offset, int scan, int width, int height) {
        return colors != null && (offset | scan) >= 0 && offset + (height - 1L) * scan + width <= colors.length;
    }

    @Substitute
    int getRGB(int x, int y) {
        Surface surface = plainAt(x, y, 1, 1);
        return surface == null ? getThroughModel(x, y) : surface.color(x, y);
    }

    @Substitute
    void setRGB(int x, int y, int argb) {
        Surface surface = plainAt(x, y, 1, 1);
        if (surface == null) {
            setThroughModel(x, y, argb);
        } else {
            surface.pixels.set(x, y, surface.format.encode(argb & surface.format.colorBits(), null));
        }
    }

    @Substitute
    int[] getRGB(int x, int y, int width, int height, int[] colors, int offset, int scan) {
        Surface surface = plainAt(x, y, width, height);
        if (surface != null && colors == null) {
            colors = new int[offset + height * scan];
        }
        if (surface == null || !hasRows(colors, offset, scan, width, height)) {
            return getThroughModel(x, y, width, height, colors, offset, scan);
        }
        int[] row = new int[width];
        for (int line = 0; line < height; line++) {
            surface.pixels.read(x, y + line, width, row);
            surface.decode(row, width);
            System.arraycopy(row, 0, colors, offset + line * scan, width);
        }
        return colors;
    }

    @Substitute
    void setRGB(int x, int y, int width, int height, int[] colors, int offset, int scan) {
        Surface surface = plainAt(x, y, width, height);
        if (surface == null || !hasRows(colors, offset, scan, width, height)) {
            setThroughModel(x, y, width, height, colors, offset, scan);
            return;
        }
        int[] row = new int[width];
        for (int line = 0, kept = surface.format.colorBits(); line < height; line++, offset += scan) {
            for (int i = 0; i < width; i++) {
                row[i] = colors[offset + i] & kept;
            }
            surface.encode(row, width, 0, 0);
            surface.pixels.write(x, y + line, width, row);
        }
    }
}
