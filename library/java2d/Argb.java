package rimage.rt.java2d;

import rimage.rt.annotate.ForceInline;

/** Arithmetic on colours of four 8-bit channels, where 255 stands for one. */
final class Argb {
    static final int OPAQUE = 0xff000000;
    static final int RGB = 0xffffff;
    private static final long LANES = 0x00ff00ff00ff00ffL;
    /** 255 divided by each alpha, with 24 bits of fraction. */
    private static final int[] RECIPROCALS = new int[256];

    static {
        for (int alpha = 1; alpha < 256; alpha++) {
            RECIPROCALS[alpha] = (int) ((0xff000000L + alpha / 2) / alpha);
        }
    }

    private Argb() {}

    @ForceInline
    static int multiply(int a, int b) {
        return (a * b * 0x010101 + (1 << 23)) >>> 24;
    }

    /** Multiplies all four channels. */
    @ForceInline
    static int scale(int factor, int argb) {
        long product = lanes(argb) * factor + 0x0080008000800080L;
        return ofLanes((product + (product >>> 8 & LANES)) >>> 8 & LANES);
    }

    /** Gives each channel 16 bits: blue, red, green and alpha from the lowest up. */
    @ForceInline
    static long lanes(int argb) {
        long bits = argb & 0xffffffffL;
        return (bits << 24 | bits) & LANES;
    }

    @ForceInline
    static int ofLanes(long lanes) {
        return (int) (lanes | lanes >>> 24);
    }

    @ForceInline
    static int premultiply(int argb) {
        return argb >>> 24 == 255 ? argb : scale(argb >>> 24, argb | OPAQUE);
    }

    static void premultiply(int[] colors, int count) {
        for (int i = 0; i < count; i++) {
            colors[i] = premultiply(colors[i]);
        }
    }

    static boolean areOpaque(int[] colors, int count) {
        for (int i = 0; i < count; i++) {
            if (colors[i] >>> 24 != 255) {
                return false;
            }
        }
        return true;
    }

    @ForceInline
    static int unpremultiply(int argb) {
        int alpha = argb >>> 24;
        return alpha == 0 || alpha == 255 ? argb : argb & OPAQUE | divide(argb, alpha);
    }

    /** Divides red, green and blue by an alpha that is not zero. */
    @ForceInline
    static int divide(int rgb, int alpha) {
        int reciprocal = RECIPROCALS[alpha];
        return quotient(rgb >> 16 & 255, alpha, reciprocal) << 16 | quotient(rgb >> 8 & 255, alpha, reciprocal) << 8
                | quotient(rgb & 255, alpha, reciprocal);
    }

    @ForceInline
    private static int quotient(int channel, int alpha, int reciprocal) {
        return (Math.min(channel, alpha) * reciprocal + (1 << 23)) >>> 24;
    }

    @ForceInline
    static int gray(int rgb) {
        return (77 * (rgb >> 16 & 255) + 150 * (rgb >> 8 & 255) + 29 * (rgb & 255) + 128) >> 8;
    }

    static int gray16(int rgb) {
        return (19672 * (rgb >> 16 & 255) + 38621 * (rgb >> 8 & 255) + 7500 * (rgb & 255)) >> 8;
    }

    @ForceInline
    static int ofGray(int gray) {
        return OPAQUE | gray * 0x010101;
    }
}
