package rimage.rt.java2d;

import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;
import sun.java2d.loops.CompositeType;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.loops.ProcessPath;
import sun.java2d.loops.XORComposite;
import sun.java2d.pipe.Region;

/** Sets or toggles pixels to a solid colour, inside the bounds of the clip. */
final class Pen extends ProcessPath.DrawHandler {
    private final Pixels pixels;
    private final int pixel;
    private final boolean toggles;

    private Pen(Pixels pixels, Region area, int strokeHint, int pixel, boolean toggles) {
        super(area.getLoX(), area.getLoY(), area.getHiX(), area.getHiY(), strokeHint);
        this.pixels = pixels;
        this.pixel = pixel;
        this.toggles = toggles;
    }

    static Pen of(Object loop, SunGraphics2D graphics, SurfaceData data) {
        Surface surface = Surface.of(data);
        boolean toggles = ((GraphicsPrimitive) loop).getCompositeType() == CompositeType.Xor;
        int pixel = toggles ? toggle((XORComposite) graphics.composite, graphics.pixel) : graphics.pixel;
        return new Pen(surface.pixels, surface.within(graphics.clipRegion), graphics.strokeHint, pixel, toggles);
    }

    /** Returns the bits that drawing a pixel flips. */
    static int toggle(XORComposite mode, int pixel) {
        return (pixel ^ mode.getXorPixel()) & ~mode.getAlphaMask();
    }

    boolean isClippedAway() {
        return xMin >= xMax || yMin >= yMax;
    }

    /** The right and the bottom are exclusive. */
    void fill(int left, int top, int right, int bottom) {
        int start = Math.max(left, xMin);
        int end = Math.min(right, xMax);
        for (int y = Math.max(top, yMin); y < Math.min(bottom, yMax) && start < end; y++) {
            if (toggles) {
                for (int x = start; x < end; x++) {
                    drawPixel(x, y);
                }
            } else {
                pixels.fill(start, y, end - start, pixel);
            }
        }
    }

    /** Draws each pixel of the outline once. */
    void rectangle(int x, int y, int width, int height) {
        if (width < 0 || height < 0) {
            return;
        }
        int right = Region.clipAdd(x, width);
        int bottom = Region.clipAdd(y, height);
        int end = Region.clipAdd(right, 1);
        fill(x, y, end, Region.clipAdd(y, 1));
        if (height > 0) {
            fill(x, bottom, end, Region.clipAdd(bottom, 1));
            fill(x, Region.clipAdd(y, 1), Region.clipAdd(x, 1), bottom);
            if (width > 0) {
                fill(right, Region.clipAdd(y, 1), end, bottom);
            }
        }
    }

    /** Draws each corner once. */
    void polygon(int[] xs, int[] ys, int first, int count, int shiftX, int shiftY, boolean isClosed) {
        if (count < 2) {
            return;
        }
        int last = first + count - 1;
        boolean isPoint = true;
        for (int i = first; i < last; i++) {
            isPoint &= xs[i] == xs[i + 1] && ys[i] == ys[i + 1];
            line(xs[i] + shiftX, ys[i] + shiftY, xs[i + 1] + shiftX, ys[i + 1] + shiftY, !isClosed && i + 1 == last);
        }
        if (isClosed) {
            line(xs[last] + shiftX, ys[last] + shiftY, xs[first] + shiftX, ys[first] + shiftY, isPoint);
        }
    }

    /** Draws Bresenham's line. Its pixels do not depend on the clip, and the time not on what lies outside it. */
    void line(int x0, int y0, int x1, int y1, boolean withEnd) {
        boolean isFlat = Math.abs((long) x1 - x0) >= Math.abs((long) y1 - y0);
        long major = isFlat ? x0 : y0;
        long minor = isFlat ? y0 : x0;
        long run = (isFlat ? x1 : y1) - major;
        long rise = (isFlat ? y1 : x1) - minor;
        int majorStep = run < 0 ? -1 : 1;
        int minorStep = rise < 0 ? -1 : 1;
        run = Math.abs(run);
        rise = Math.abs(rise);
        long low = isFlat ? xMin : yMin;
        long high = (isFlat ? xMax : yMax) - 1L;
        long first = Math.max(0, majorStep > 0 ? low - major : major - high);
        long last = Math.min(withEnd ? run : run - 1, majorStep > 0 ? high - major : major - low);
        long error = -run;
        if (first > 0 && first <= last) {
            major += majorStep * first;
            minor += minorStep * Long.divideUnsigned(first * rise, run);
            error += 2 * Long.remainderUnsigned(first * rise, run);
        }
        boolean isIndexable = pixels instanceof Pixels.Ints || pixels instanceof Pixels.Bytes;
        if (!toggles && isIndexable && contains(x0, y0) && contains(x1, y1)) {
            int across = pixels.size();
            trace(pixels.row(y0) + x0 * across, (int) last + 1, majorStep * (isFlat ? across : pixels.stride),
                    minorStep * (isFlat ? pixels.stride : across), run, rise);
            return;
        }
        for (long i = first; i <= last; i++, major += majorStep, error += 2 * rise) {
            if (error >= 0 && i > 0) {
                minor += minorStep;
                error -= 2 * run;
            }
            drawPixel((int) (isFlat ? major : minor), (int) (isFlat ? minor : major));
        }
    }

    /** Draws a line that needs no clipping straight into the array. */
    private void trace(int at, int count, int majorStep, int minorStep, long run, long rise) {
        int[] ints = pixels instanceof Pixels.Ints storage ? storage.data : null;
        Pixels.Bytes bytes = pixels instanceof Pixels.Bytes storage ? storage : null;
        int value = pixel;
        for (long error = 2 * rise - run; count > 0; count--, error += 2 * rise) {
            if (ints != null) {
                ints[at] = value;
            } else {
                bytes.put(at, value);
            }
            long carries = ~error >> 63;
            at += majorStep + (minorStep & (int) carries);
            error -= 2 * run & carries;
        }
    }

    private boolean contains(int x, int y) {
        return x >= xMin && x < xMax && y >= yMin && y < yMax;
    }

    @Override
    public void drawLine(int x0, int y0, int x1, int y1) {
        line(x0, y0, x1, y1, true);
    }

    @Override
    public void drawPixel(int x, int y) {
        if (contains(x, y)) {
            pixels.set(x, y, toggles ? pixels.get(x, y) ^ pixel : pixel);
        }
    }

    @Override
    public void drawScanline(int left, int right, int y) {
        fill(left, y, right + 1, y + 1);
    }
}
