package rimage.rt.fonts;

import static rimage.rt.NativeMemory.UNSAFE;
import static sun.awt.SunHints.INTVAL_TEXT_ANTIALIAS_LCD_HBGR;
import static sun.awt.SunHints.INTVAL_TEXT_ANTIALIAS_LCD_HRGB;
import static sun.awt.SunHints.INTVAL_TEXT_ANTIALIAS_OFF;
import static sun.awt.SunHints.INTVAL_TEXT_ANTIALIAS_ON;

import java.awt.geom.Point2D;
import rimage.rt.NativeMemory;

/** Makes the images of glyphs, in native memory and in the layout that {@code StrikeCache} declares. */
public final class GlyphImages {
    public static final int ADVANCE_X = 0;
    public static final int ADVANCE_Y = 4;
    public static final int WIDTH = 8;
    public static final int HEIGHT = 10;
    public static final int ROW_BYTES = 12;
    public static final int LEFT = 16;
    public static final int TOP = 20;
    public static final int PIXELS = 32;
    private static final int HEADER_SIZE = 40;

    /** The JDK draws larger glyphs as shapes. */
    private static final int LARGEST = 1024;
    /** The distance between a pixel's colours, in 64ths of a pixel. */
    private static final int SUBPIXEL = 21;

    private GlyphImages() {}

    /** Returns an image with no pixels and no advance. */
    static long blank() {
        return allocate(0);
    }

    static void free(long image) {
        UNSAFE.freeMemory(image);
    }

    /** Moves the outline. {@code isSmall} asks for more precision without antialiasing. */
    static long render(Outline outline, Point2D.Float advance, int antialiasing, boolean isSmall) {
        boolean isMonochrome = antialiasing == INTVAL_TEXT_ANTIALIAS_OFF;
        boolean splitsColumns =
                antialiasing == INTVAL_TEXT_ANTIALIAS_LCD_HRGB || antialiasing == INTVAL_TEXT_ANTIALIAS_LCD_HBGR;
        boolean splitsRows = !isMonochrome && !splitsColumns && antialiasing != INTVAL_TEXT_ANTIALIAS_ON;
        Outline.Box box = outline.box();
        Span columns = Span.of(box.left(), box.right(), isMonochrome, splitsColumns);
        Span rows = Span.of(box.bottom(), box.top(), isMonochrome, splitsRows);
        if (columns.samples() > LARGEST || rows.samples() > LARGEST) {
            return blank();
        }
        outline.translate(-64 * columns.first, -64 * rows.first);
        int width = columns.count;
        int height = rows.count;
        // With subpixel positions the loops start up to a pixel early, so such rows have a blank one at each end.
        int padding = splitsColumns ? 1 : 0;
        int rowBytes = splitsColumns || splitsRows ? 3 * (width + 2 * padding) : width;
        byte[] pixels = isMonochrome ? MonochromeRaster.render(outline, width, height, isSmall)
                : splitsColumns || splitsRows ? coloured(outline, width, height, splitsColumns, rowBytes)
                : SmoothRaster.render(outline, width, height);
        long image = allocate(pixels.length);
        UNSAFE.putFloat(image + ADVANCE_X, advance.x);
        UNSAFE.putFloat(image + ADVANCE_Y, advance.y);
        UNSAFE.putChar(image + WIDTH, (char) (width + padding));
        UNSAFE.putChar(image + HEIGHT, (char) height);
        UNSAFE.putChar(image + ROW_BYTES, (char) rowBytes);
        UNSAFE.putFloat(image + LEFT, columns.first - padding);
        UNSAFE.putFloat(image + TOP, -(rows.first + height));
        UNSAFE.putLong(image + PIXELS, pixels.length == 0 ? 0 : image + HEADER_SIZE);
        NativeMemory.write(image + HEADER_SIZE, pixels, 0, pixels.length);
        return image;
    }

    /** The pixels that an image has in one direction, each of so many parts. */
    private record Span(int first, int count, int parts) {
        static Span of(long from, long to, boolean isMonochrome, boolean isSplit) {
            if (isMonochrome) {
                long centres = (to + 32 >> 6) - (from + 31 >> 6);
                long first = centres == 0 ? from + to - 1 >> 7 : from + 31 >> 6;
                return new Span((int) first, (int) Math.max(centres, 1), 1);
            }
            int margin = isSplit ? SUBPIXEL : 0;
            long first = from - margin >> 6;
            return new Span((int) first, (int) ((to + margin + 63 >> 6) - first), isSplit ? 3 : 1);
        }

        int samples() {
            return count * parts;
        }
    }

    /** Returns three bytes for each pixel. Each is the coverage of a whole pixel around the colour's centre. */
    private static byte[] coloured(Outline outline, int width, int height, boolean splitsColumns, int rowBytes) {
        byte[] pixels = new byte[rowBytes * height];
        int stepX = splitsColumns ? -SUBPIXEL : 0;
        int stepY = splitsColumns ? 0 : SUBPIXEL;
        outline.translate(-stepX, -stepY);
        for (int colour = 0; colour < 3; colour++) {
            byte[] coverages = SmoothRaster.render(outline, width, height);
            for (int i = 0; i < coverages.length; i++) {
                pixels[i / width * rowBytes + 3 * (i % width + (splitsColumns ? 1 : 0)) + colour] = coverages[i];
            }
            outline.translate(stepX, stepY);
        }
        return pixels;
    }

    private static long allocate(int pixelBytes) {
        long image = UNSAFE.allocateMemory(HEADER_SIZE + pixelBytes);
        UNSAFE.setMemory(image, HEADER_SIZE, (byte) 0);
        return image;
    }
}
