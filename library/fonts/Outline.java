package rimage.rt.fonts;

import java.awt.geom.GeneralPath;

/** A glyph's points, in 64ths of a pixel with y pointing up. They round as FreeType's do, which the JDK uses. */
final class Outline {
    /** The words that precede the points in what {@code outlines.rs} writes. */
    static final int HEADER = 4;

    private static final int ON_CURVE = 0;
    private static final int QUADRATIC = 1;
    private static final int CUBIC = 2;
    private static final int START = 3;

    /** The cosine of the sharpest corner that emboldening still moves outwards. */
    private static final double SHARPEST_CORNER = -0.9375;

    interface Pen {
        void start(int x, int y);

        void line(int x, int y);

        void quadratic(int controlX, int controlY, int x, int y);

        void cubic(int firstX, int firstY, int secondX, int secondY, int x, int y);

        void close();
    }

    record Box(int left, int bottom, int right, int top) {}

    final int advance;
    final int advanceInUnits;
    /** The flags that {@link MonochromeRaster} names. */
    final int rasterRules;

    private final int[] xs;
    private final int[] ys;
    private final byte[] kinds;
    /** The index of each contour's first point, and then the number of points. */
    private final int[] starts;
    private int contours;
    private int count;

    /** Leaves out the points that a font only implies, since those must follow their neighbours when these move. */
    Outline(int[] words) {
        advance = words[1];
        advanceInUnits = words[2];
        rasterRules = words[3];
        xs = new int[words[0]];
        ys = new int[words[0]];
        kinds = new byte[words[0]];
        starts = new int[words[0] + 1];
        for (int first = HEADER, end; first < words.length; first = end) {
            end = first + 3;
            while (end < words.length && words[end] != START) {
                end += 3;
            }
            int last = end - 3;
            if (last > first && words[last - 3] % START != ON_CURVE
                    && words[last + 1] == words[first + 1] && words[last + 2] == words[first + 2]) {
                last -= 3;
            }
            for (int at = first; at <= last; at += 3) {
                if (!isImplied(words, at == first ? last : at - 3, at, at == last ? first : at + 3)) {
                    kinds[count] = (byte) (words[at] % START);
                    xs[count] = words[at + 1];
                    ys[count++] = words[at + 2];
                }
            }
            starts[++contours] = count;
        }
    }

    private static boolean isImplied(int[] words, int before, int at, int after) {
        return words[before] == QUADRATIC && words[after] == QUADRATIC && words[at] != QUADRATIC
                && words[at + 1] == (words[before + 1] + words[after + 1]) / 2
                && words[at + 2] == (words[before + 2] + words[after + 2]) / 2;
    }

    /** Multiplies by a number that has 16 bits of fraction, and rounds away from zero. */
    static int times(int value, int factor) {
        long product = (long) value * factor;
        return (int) (product + 0x8000 + (product >> 63) >> 16);
    }

    /** Applies a matrix whose entries have 16 bits of fraction. */
    void transform(int xx, int xy, int yx, int yy) {
        for (int i = 0; i < count; i++) {
            int x = xs[i];
            xs[i] = times(x, xx) + times(ys[i], xy);
            ys[i] = times(x, yx) + times(ys[i], yy);
        }
    }

    void translate(int x, int y) {
        for (int i = 0; i < count; i++) {
            xs[i] += x;
            ys[i] += y;
        }
    }

    /** Returns the box around all points, on the curve or not. */
    Box box() {
        int left = count == 0 ? 0 : xs[0];
        int bottom = count == 0 ? 0 : ys[0];
        int right = left;
        int top = bottom;
        for (int i = 1; i < count; i++) {
            left = Math.min(left, xs[i]);
            right = Math.max(right, xs[i]);
            bottom = Math.min(bottom, ys[i]);
            top = Math.max(top, ys[i]);
        }
        return new Box(left, bottom, right, top);
    }

    /** Thickens strokes by {@code growth}, to the right and upwards. */
    void embolden(int growth) {
        double side = Math.signum(area());
        int half = growth / 2;
        int[] oldXs = xs.clone();
        int[] oldYs = ys.clone();
        for (int contour = 0; contour < contours && side != 0; contour++) {
            for (int i = starts[contour]; i < starts[contour + 1]; i++) {
                int before = distinctNeighbour(oldXs, oldYs, contour, i, -1);
                int after = distinctNeighbour(oldXs, oldYs, contour, i, 1);
                if (before != i) {
                    moveCorner(i, xs[i] - oldXs[before], ys[i] - oldYs[before], oldXs[after] - xs[i],
                            oldYs[after] - ys[i], half, side);
                }
            }
        }
    }

    /** Moves a point along the bisector of its edges, but no further than lets the shorter one keep its direction. */
    private void moveCorner(int point, double inX, double inY, double outX, double outY, int distance, double side) {
        double in = Math.sqrt(inX * inX + inY * inY);
        double out = Math.sqrt(outX * outX + outY * outY);
        double cosine = (inX * outX + inY * outY) / (in * out);
        double sine = side * (outX * inY - outY * inX) / (in * out);
        double shorter = Math.round(Math.min(in, out));
        double reach = cosine <= SHARPEST_CORNER ? 0
                : distance * sine <= shorter * (cosine + 1) ? distance / (cosine + 1) : shorter / sine;
        xs[point] += distance + (int) Math.rint(side * (inY / in + outY / out) * reach);
        ys[point] += distance - (int) Math.rint(side * (inX / in + outX / out) * reach);
    }

    /** Returns the point itself if the whole contour lies there. */
    private int distinctNeighbour(int[] x, int[] y, int contour, int point, int step) {
        int other = point;
        do {
            other = around(contour, other + step);
        } while (other != point && x[other] == x[point] && y[other] == y[point]);
        return other;
    }

    private int around(int contour, int index) {
        return index < starts[contour] ? starts[contour + 1] - 1
                : index < starts[contour + 1] ? index : starts[contour];
    }

    /** Positive if the outer contours run anticlockwise. */
    private double area() {
        double area = 0;
        for (int contour = 0; contour < contours; contour++) {
            for (int i = starts[contour]; i < starts[contour + 1]; i++) {
                int before = around(contour, i - 1);
                area += (double) (ys[i] - ys[before]) * (xs[i] + xs[before]);
            }
        }
        return area;
    }

    /** Draws each contour back to its start, with coordinates shifted left by {@code shift} bits. */
    void draw(Pen pen, int shift) {
        for (int contour = 0; contour < contours; contour++) {
            int first = starts[contour];
            int last = starts[contour + 1] - 1;
            boolean isImplied = kinds[first] == QUADRATIC;
            int startX = isImplied ? middle(xs, first, last, shift) : xs[first] << shift;
            int startY = isImplied ? middle(ys, first, last, shift) : ys[first] << shift;
            pen.start(startX, startY);
            for (int i = isImplied ? first : first + 1; i <= last; i++) {
                int x = xs[i] << shift;
                int y = ys[i] << shift;
                int next = around(contour, i + 1);
                if (kinds[i] == ON_CURVE) {
                    pen.line(x, y);
                } else if (kinds[i] == CUBIC) {
                    int end = around(contour, next + 1);
                    pen.cubic(x, y, xs[next] << shift, ys[next] << shift, xs[end] << shift, ys[end] << shift);
                    i += 2;
                } else if (kinds[next] == QUADRATIC) {
                    pen.quadratic(x, y, middle(xs, i, next, shift), middle(ys, i, next, shift));
                } else {
                    pen.quadratic(x, y, xs[next] << shift, ys[next] << shift);
                    i++;
                }
            }
            if (kinds[last] == ON_CURVE) {
                pen.line(startX, startY);
            }
            pen.close();
        }
    }

    private static int middle(int[] values, int one, int other, int shift) {
        return (values[one] + values[other] << shift) / 2;
    }

    /** Appends the contours in pixels, with y pointing down. */
    void appendTo(GeneralPath path) {
        draw(new Pen() {
            @Override
            public void start(int x, int y) {
                path.moveTo(x / 64f, y / -64f);
            }

            @Override
            public void line(int x, int y) {
                path.lineTo(x / 64f, y / -64f);
            }

            @Override
            public void quadratic(int controlX, int controlY, int x, int y) {
                path.quadTo(controlX / 64f, controlY / -64f, x / 64f, y / -64f);
            }

            @Override
            public void cubic(int firstX, int firstY, int secondX, int secondY, int x, int y) {
                path.curveTo(firstX / 64f, firstY / -64f, secondX / 64f, secondY / -64f, x / 64f, y / -64f);
            }

            @Override
            public void close() {
                path.closePath();
            }
        }, 0);
    }
}
