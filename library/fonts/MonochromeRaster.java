package rimage.rt.fonts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Converts an outline to black and white by TrueType's rules. A pixel is set if its centre is inside. Where a stroke
 * passes between two centres, which is a dropout, one of them is set too.
 *
 * <p>One instance scans the rows, and another the columns with x and y exchanged. Centres lie at whole coordinates.
 */
final class MonochromeRaster implements Outline.Pen {
    /** The rules for dropouts. A stub is the end of a stroke, and a smart rule takes the nearer pixel. */
    private static final int FILLS_DROPOUTS = 1;
    private static final int FILLS_STUBS = 2;
    private static final int IS_SMART = 4;
    /** Not even a small glyph gets more precision. */
    private static final int IS_COARSE = 8;

    /** A part of a contour that only rises or only falls, with its crossings of scan lines in the contour's order. */
    private static final class Slope {
        final boolean rises;
        int from;
        int to;
        int firstLine;
        int[] crossings = new int[16];
        int count;
        Slope next;
        /** Where it crosses the line that is being scanned. */
        int x;

        Slope(boolean rises, int from) {
            this.rises = rises;
            this.from = from;
        }

        int step() {
            return rises ? 1 : -1;
        }

        int nextLine() {
            return firstLine + count * step();
        }

        void add(int crossing) {
            if (count == crossings.length) {
                crossings = Arrays.copyOf(crossings, 2 * count);
            }
            crossings[count++] = crossing;
        }
    }

    private final byte[] pixels;
    private final int width;
    private final int height;
    private final boolean scansColumns;
    private final int rules;
    private final int bits;
    private final int half;
    private final List<Slope> slopes = new ArrayList<>();
    private int contourStart;
    private Slope slope;
    private int penX;
    private int penY;

    private MonochromeRaster(byte[] pixels, int width, int height, boolean scansColumns, int rules, int bits) {
        this.pixels = pixels;
        this.width = width;
        this.height = height;
        this.scansColumns = scansColumns;
        this.rules = rules;
        this.bits = bits;
        half = 1 << bits - 1;
    }

    /** Returns the rows from the top, for the pixels between the origin and the given corner. */
    static byte[] render(Outline outline, int width, int height, boolean isSmall) {
        byte[] pixels = new byte[width * height];
        int bits = isSmall && (outline.rasterRules & IS_COARSE) == 0 ? 12 : 6;
        for (int pass = 0; pass < 2; pass++) {
            var raster = new MonochromeRaster(pixels, width, height, pass == 1, outline.rasterRules, bits);
            outline.draw(raster, bits - 6);
            raster.scan();
        }
        return pixels;
    }

    private int along(int x, int y) {
        return (scansColumns ? y : x) - half;
    }

    private int across(int x, int y) {
        return (scansColumns ? x : y) - half;
    }

    private int floor(int value) {
        return value >> bits;
    }

    private int ceiling(int value) {
        return -(-value >> bits);
    }

    @Override
    public void start(int x, int y) {
        penX = along(x, y);
        penY = across(x, y);
        slope = null;
        contourStart = slopes.size();
    }

    @Override
    public void line(int x, int y) {
        edgeTo(along(x, y), across(x, y), false);
    }

    @Override
    public void quadratic(int controlX, int controlY, int x, int y) {
        flatten(along(controlX, controlY), across(controlX, controlY), along(x, y), across(x, y));
    }

    @Override
    public void cubic(int firstX, int firstY, int secondX, int secondY, int x, int y) {
        flatten(along(firstX, firstY), across(firstX, firstY), along(secondX, secondY), across(secondX, secondY),
                along(x, y), across(x, y));
    }

    private void flatten(int x1, int y1, int x2, int y2) {
        if (isAsGoodAsChord(y1, y1, x2, y2)) {
            edgeTo(x2, y2, true);
        } else {
            int sign = roundingOfHeights(y1, y1, y2);
            int middleY = sign * (sign * (penY + 2 * y1 + y2) >> 2);
            flatten(penX + x1 >> 1, sign * (sign * (penY + y1) >> 1), penX + 2 * x1 + x2 >> 2, middleY);
            flatten(x1 + x2 >> 1, sign * (sign * (y1 + y2) >> 1), x2, y2);
        }
    }

    private void flatten(int x1, int y1, int x2, int y2, int x3, int y3) {
        if (isAsGoodAsChord(Math.min(y1, y2), Math.max(y1, y2), x3, y3)) {
            edgeTo(x3, y3, true);
        } else {
            int sign = roundingOfHeights(Math.min(y1, y2), Math.max(y1, y2), y3);
            flatten(penX + x1 >> 1, sign * (sign * (penY + y1) >> 1),
                    penX + 2 * x1 + x2 >> 2, sign * (sign * (penY + 2 * y1 + y2) >> 2),
                    penX + 3 * (x1 + x2) + x3 >> 3, sign * (sign * (penY + 3 * (y1 + y2) + y3) >> 3));
            flatten(x1 + 2 * x2 + x3 >> 2, sign * (sign * (y1 + 2 * y2 + y3) >> 2),
                    x2 + x3 >> 1, sign * (sign * (y2 + y3) >> 1), x3, y3);
        }
    }

    /** Returns -1 for a curve that only falls. It is halved as its mirror image is, so that its heights round up. */
    private int roundingOfHeights(int lowestControl, int highestControl, int y) {
        return y < penY && isMonotonic(lowestControl, highestControl, y) ? -1 : 1;
    }

    private boolean isMonotonic(int lowestControl, int highestControl, int y) {
        return floor(lowestControl) >= floor(Math.min(penY, y))
                && ceiling(highestControl) <= ceiling(Math.max(penY, y));
    }

    /** Whether a curve crosses the same lines as its chord, and is short if it crosses any. */
    private boolean isAsGoodAsChord(int lowestControl, int highestControl, int x, int y) {
        int low = Math.min(penY, y);
        int high = Math.max(penY, y);
        int longest = Math.max(32, half >> 3);
        return isMonotonic(lowestControl, highestControl, y)
                && (floor(low) + 1 >= ceiling(high) || high - low <= longest && Math.abs(x - penX) <= longest);
    }

    /** The crossings of a curve's chord round towards its end, and those of a line towards its start. */
    private void edgeTo(int x, int y, boolean isChord) {
        if (y != penY) {
            boolean rises = y > penY;
            if (slope == null || slope.rises != rises) {
                slope = new Slope(rises, penY);
                slope.firstLine = rises ? ceiling(penY) : floor(penY);
                slopes.add(slope);
            }
            for (int line = slope.nextLine(); rises ? line <= floor(y) : line >= ceiling(y); line += slope.step()) {
                long rise = (line << bits) - (isChord ? y : penY);
                slope.add((isChord ? x : penX) + (int) ((x - penX) * rise / (y - penY)));
            }
            slope.to = y;
        }
        penX = x;
        penY = y;
    }

    /** Links the contour's slopes that cross a line. If it starts amid a slope, the two parts share no line. */
    @Override
    public void close() {
        List<Slope> contour = slopes.subList(contourStart, slopes.size());
        if (slope != null && contour.getFirst().rises == slope.rises && floor(penY) == ceiling(penY)) {
            slope.count--;
        }
        contour.removeIf(part -> part.count <= 0);
        for (int i = 0; i < contour.size(); i++) {
            contour.get(i).next = contour.get((i + 1) % contour.size());
        }
    }

    private void scan() {
        Slope[] rising = new Slope[slopes.size()];
        Slope[] falling = new Slope[slopes.size()];
        for (int line = 0; line < (scansColumns ? width : height); line++) {
            int pairs = Math.min(crossing(line, true, rising), crossing(line, false, falling));
            for (int i = 0; i < pairs; i++) {
                fill(line, Math.min(rising[i].x, falling[i].x), Math.max(rising[i].x, falling[i].x));
            }
            for (int i = 0; i < pairs && (rules & FILLS_DROPOUTS) != 0; i++) {
                fillDropout(line, rising[i], falling[i]);
            }
        }
    }

    /** Lists the slopes of one direction that cross a line, from the left, and returns their number. */
    private int crossing(int line, boolean rises, Slope[] sorted) {
        int count = 0;
        for (int i = 0; i < slopes.size(); i++) {
            Slope part = slopes.get(i);
            int index = (line - part.firstLine) * part.step();
            if (part.rises == rises && index >= 0 && index < part.count) {
                part.x = part.crossings[index];
                int place = count++;
                for (; place > 0 && sorted[place - 1].x > part.x; place--) {
                    sorted[place] = sorted[place - 1];
                }
                sorted[place] = part;
            }
        }
        return count;
    }

    /** The rows miss only the centres that lie on a level edge, so the columns add only those on an edge. */
    private void fill(int line, int from, int to) {
        for (int at = ceiling(from); at <= floor(to); at++) {
            if (isInside(at) && (!scansColumns || at << bits == from || at << bits == to)) {
                pixels[index(line, at)] = -1;
            }
        }
    }

    private void fillDropout(int line, Slope rising, Slope falling) {
        int from = Math.min(rising.x, falling.x);
        int to = Math.max(rising.x, falling.x);
        int before = floor(to);
        if (before >= ceiling(from)) {
            return;
        }
        boolean isWide = to - from >= half;
        boolean endsAbove = rising.next == falling && line == rising.nextLine() - 1
                && !(isWide && rising.to - (line << bits) >= half);
        boolean endsBelow = falling.next == rising && line == rising.firstLine
                && !(isWide && (line << bits) - rising.from >= half);
        if ((rules & FILLS_STUBS) == 0 && (endsAbove || endsBelow)) {
            return;
        }
        int chosen = (rules & IS_SMART) == 0 ? before : floor(from + to + (63 << bits - 6) >> 1);
        int other = chosen == before ? before + 1 : before;
        if (!isInside(chosen)) {
            chosen = other;
        }
        if (isInside(chosen) && !(isInside(other) && pixels[index(line, other)] != 0)) {
            pixels[index(line, chosen)] = -1;
        }
    }

    private boolean isInside(int at) {
        return at >= 0 && at < (scansColumns ? height : width);
    }

    private int index(int line, int at) {
        return scansColumns ? (height - 1 - at) * width + line : (height - 1 - line) * width + at;
    }
}
