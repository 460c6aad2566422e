package rimage.rt.java2d;

import java.awt.geom.AffineTransform;
import java.util.Arrays;

/**
 * The pixels of a target whose centres an affine transform takes from a source, less a margin. For each row it has
 * their range, and where the first comes from. Positions have 16 bits of fraction, and are rounded as the JDK's are.
 */
final class Footprint {
    final int[] first;
    /** Inclusive. */
    final int[] last;
    final Axis across;
    final Axis down;

    /** One coordinate of the source. Until the end, it is kept multiplied by the determinant. */
    static final class Axis {
        final int[] starts;
        int step;
        private final double perColumn;
        private final double perRow;
        private final double offset;
        private final double determinant;
        private final double low;
        private final double high;
        /** With a margin, positions count from the centre of the first pixel and not from its edge. */
        private final double shift;

        private Axis(double perColumn, double perRow, double offset, double determinant, int size, double margin,
                int rows) {
            this.perColumn = perColumn;
            this.perRow = perRow;
            this.offset = offset;
            this.determinant = determinant;
            low = margin;
            high = size - margin;
            shift = margin == 0 ? 0 : -0.5;
            starts = new int[rows];
            step = (int) (perColumn * (1 / determinant) * 0x1p16);
        }

        /** Returns the position for a pixel that lies some steps from the given one. */
        private double at(int x, int y, int steps) {
            return (x + 0.5) * perColumn + (y + 0.5) * perRow + offset + steps * perColumn;
        }

        private boolean contains(double position) {
            return determinant > 0 ? position >= low * determinant && position < high * determinant
                    : position <= low * determinant && position > high * determinant;
        }

        /** Each row that would end outside the source shortens the step for all rows. */
        private void start(int y, double position, int steps) {
            int min = (int) (low + shift) << 16;
            int max = ((int) (high + shift) << 16) - 1;
            starts[y] = Math.clamp((int) ((position * (1 / determinant) + shift) * 0x1p16), min, max);
            int end = starts[y] + steps * step;
            if (steps >= 0 && (end < min || end > max)) {
                step += step > 0 ? -1 : 1;
            }
        }
    }

    Footprint(AffineTransform transform, Samples source, Samples target, double margin) {
        double a = transform.getScaleX();
        double b = transform.getShearX();
        double c = transform.getShearY();
        double d = transform.getScaleY();
        double tx = transform.getTranslateX();
        double ty = transform.getTranslateY();
        double determinant = a * d - b * c;
        across = new Axis(d, -b, b * ty - d * tx, determinant, source.width, margin, target.height);
        down = new Axis(-c, a, c * tx - a * ty, determinant, source.height, margin, target.height);
        first = new int[target.height];
        last = new int[target.height];
        Arrays.fill(last, -1);
        if (across.low >= across.high || down.low >= down.high) {
            return;
        }
        double[] xs = new double[4];
        double[] ys = new double[4];
        for (int i = 0; i < 4; i++) {
            int corner = determinant > 0 ? i : -i & 3;
            double x = corner == 0 || corner == 3 ? across.low : across.high;
            double y = corner < 2 ? down.low : down.high;
            xs[i] = x * a + y * b + (tx - 0.5);
            ys[i] = x * c + y * d + (ty - 0.5);
        }
        for (int y = trace(xs, ys); y < target.height; y++) {
            if (last[y] >= 0) {
                trim(y, Math.max(first[y], 0), Math.min(last[y], target.width - 1));
            }
        }
    }

    /** Walks down both sides of the corners, which go clockwise, and returns the first row. */
    private int trace(double[] xs, double[] ys) {
        int top = 0;
        for (int i = 1; i < 4; i++) {
            top = ys[i] < ys[top] ? i : top;
        }
        int row = Math.max(0, (int) Math.ceil(ys[top]));
        if (row == ys[top] && row < first.length) {
            first[row] = (int) Math.ceil(ys[top + 3 & 3] == row ? Math.min(xs[top], xs[top + 3 & 3]) : xs[top]);
            last[row] = (int) (ys[top + 1 & 3] == row ? Math.max(xs[top], xs[top + 1 & 3]) : xs[top]);
        }
        for (int i = 0; i < 2; i++) {
            side(xs, ys, top - i & 3, top - i - 1 & 3, first);
            side(xs, ys, top + i & 3, top + i + 1 & 3, last);
        }
        return row;
    }

    private void side(double[] xs, double[] ys, int from, int to, int[] columns) {
        double slope = (xs[to] - xs[from]) / (ys[to] - ys[from]);
        int y = ys[from] < 0 ? 0 : (int) (ys[from] + 1);
        double x = xs[from] + slope * (y - ys[from]);
        for (; Double.isFinite(slope) && y <= Math.min((int) ys[to], columns.length - 1); y++, x += slope) {
            columns[y] = (int) (columns == first ? Math.ceil(x) : x);
        }
    }

    private boolean contains(int x, int y, int steps) {
        return across.contains(across.at(x, y, steps)) && down.contains(down.at(x, y, steps));
    }

    /** The walk may be off by one pixel at either end. */
    private void trim(int y, int left, int right) {
        int skipped = contains(left, y, 0) ? 0 : 1;
        int dropped = contains(right, y, 0) ? 0 : 1;
        if (left > right || !contains(left, y, skipped) || !contains(right, y, -dropped)) {
            last[y] = -1;
            return;
        }
        first[y] = left + skipped;
        last[y] = right - dropped;
        across.start(y, across.at(left, y, skipped), last[y] - first[y]);
        down.start(y, down.at(left, y, skipped), last[y] - first[y]);
    }

    boolean isEmpty(int y) {
        return last[y] < 0 || last[y] < first[y];
    }
}
