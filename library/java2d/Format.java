package rimage.rt.java2d;

import java.util.Arrays;
import rimage.rt.annotate.ForceInline;
import sun.java2d.loops.SurfaceType;

/** How a pixel's bits stand for a colour. A pixel of several bytes has the first of them in its lowest bits. */
enum Format {
    INT_RGB, INT_ARGB, INT_ARGB_PRE, INT_ARGB_MASK, INT_BGR, INT_RGBX, BYTE_BGR, BYTE_ABGR, BYTE_ABGR_PRE,
    RGB_565, RGB_555, RGBX_555, ARGB_4444, GRAY, GRAY_16, BINARY, INDEXED, INDEXED_12, INDEXED_GRAY,
    /** Only solid colours are drawn on such pixels directly. The JDK's Java code converts them. */
    OTHER;

    static Format of(SurfaceType type) {
        SurfaceType[] types = {
            SurfaceType.IntRgb, SurfaceType.IntArgb, SurfaceType.IntArgbPre, SurfaceType.IntArgbBm, SurfaceType.IntBgr,
            SurfaceType.IntRgbx, SurfaceType.ThreeByteBgr, SurfaceType.FourByteAbgr, SurfaceType.FourByteAbgrPre,
            SurfaceType.Ushort565Rgb, SurfaceType.Ushort555Rgb, SurfaceType.Ushort555Rgbx, SurfaceType.Ushort4444Argb,
            SurfaceType.ByteGray, SurfaceType.UshortGray, SurfaceType.AnyByteBinary, SurfaceType.ByteIndexed,
            SurfaceType.UshortIndexed, SurfaceType.Index8Gray,
        };
        if (type == SurfaceType.Index12Gray) {
            return INDEXED_GRAY;
        }
        int index = Arrays.asList(types).indexOf(type);
        return index >= 0 ? values()[index] : type.getSuperType() == null ? OTHER : of(type.getSuperType());
    }

    boolean isPremultiplied() {
        return this == INT_ARGB_PRE || this == BYTE_ABGR_PRE;
    }

    boolean hasAlphaChannel() {
        return isPremultiplied() || this == INT_ARGB || this == INT_ARGB_MASK || this == BYTE_ABGR || this == ARGB_4444;
    }

    /** Returns the bits of a colour that are stored. An int of RGB has zero in place of the alpha. */
    int colorBits() {
        return this == INT_RGB ? Argb.RGB : -1;
    }

    boolean isDithered() {
        return this == INDEXED || this == INDEXED_12;
    }

    /** Returns a pixel's colour, which is premultiplied if the format is. */
    @ForceInline
    int decode(int pixel, Palette palette) {
        return switch (this) {
            case INT_ARGB, INT_ARGB_PRE -> pixel;
            case INT_RGB, BYTE_BGR -> pixel | Argb.OPAQUE;
            case INT_ARGB_MASK -> pixel << 7 >> 7;
            case INT_BGR -> Integer.reverseBytes(pixel) >>> 8 | Argb.OPAQUE;
            case INT_RGBX -> pixel >>> 8 | Argb.OPAQUE;
            case BYTE_ABGR, BYTE_ABGR_PRE -> Integer.rotateRight(pixel, 8);
            case RGB_565 -> widen(pixel >> 11, 5) << 16 | widen(pixel >> 5, 6) << 8 | widen(pixel, 5) | Argb.OPAQUE;
            case RGB_555 -> decode555(pixel);
            case RGBX_555 -> decode555(pixel >> 1);
            case ARGB_4444 -> ((pixel & 0xf000) << 12 | (pixel & 0xf00) << 8 | (pixel & 0xf0) << 4 | pixel & 0xf) * 17;
            case GRAY -> Argb.ofGray(pixel);
            case GRAY_16 -> Argb.ofGray(pixel >> 8);
            case BINARY, INDEXED, INDEXED_12, INDEXED_GRAY, OTHER -> palette.colors[pixel & 0xfff];
        };
    }

    /** Returns the pixel for a colour, which is premultiplied if the format is. It does not dither. */
    @ForceInline
    int encode(int argb, Palette palette) {
        return switch (this) {
            case INT_RGB, INT_ARGB, INT_ARGB_PRE, BYTE_BGR -> argb;
            case INT_ARGB_MASK -> argb | argb >> 31 << 24;
            case INT_BGR -> Integer.reverseBytes(argb) >>> 8;
            case INT_RGBX -> argb << 8;
            case BYTE_ABGR, BYTE_ABGR_PRE -> Integer.rotateLeft(argb, 8);
            case RGB_565 -> argb >> 8 & 0xf800 | argb >> 5 & 0x7e0 | argb >> 3 & 0x1f;
            case RGB_555 -> encode555(argb);
            case RGBX_555 -> encode555(argb) << 1;
            case ARGB_4444 -> argb >> 16 & 0xf000 | argb >> 12 & 0xf00 | argb >> 8 & 0xf0 | argb >> 4 & 0xf;
            case GRAY -> Argb.gray(argb);
            case GRAY_16 -> Argb.gray16(argb);
            case INDEXED_GRAY -> palette.nearestGray(Argb.gray(argb));
            case BINARY, INDEXED, INDEXED_12, OTHER -> palette.nearest(argb);
        };
    }

    static int encode555(int rgb) {
        return rgb >> 9 & 0x7c00 | rgb >> 6 & 0x3e0 | rgb >> 3 & 0x1f;
    }

    private static int decode555(int pixel) {
        return widen(pixel >> 10, 5) << 16 | widen(pixel >> 5, 5) << 8 | widen(pixel, 5) | Argb.OPAQUE;
    }

    @ForceInline
    private static int widen(int field, int bits) {
        int high = field << 8 - bits & 255;
        return high | high >> bits;
    }
}
