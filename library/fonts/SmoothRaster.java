package rimage.rt.fonts;

/** Measures how much of each pixel an outline covers. Its coordinates are 256ths of a pixel. */
final class SmoothRaster implements Outline.Pen {
    private static final int BITS = 8;
    private static final int ONE = 1 << BITS;

    private final int width;
    private final int height;
    /** How twice the covered area changes from the pixel on the left. Rows have two spare entries. */
    private final int[] changes;
    private int penX;
    private int penY;

    private SmoothRaster(int width, int height) {
        this.width = width;
        this.height = height;
        changes = new int[(width + 2) * (height + 1)];
    }

    /** Returns the rows from the top. The outline must lie between the origin and the given corner. */
    static byte[] render(Outline outline, int width, int height) {
        SmoothRaster raster = new SmoothRaster(width, height);
        outline.draw(raster, 0);
        return raster.pixels();
    }

    private byte[] pixels() {
        byte[] pixels = new byte[width * height];
        for (int y = 0; y < height; y++) {
            for (int x = 0, area = 0; x < width; x++) {
                area += changes[y * (width + 2) + x];
                int coverage = area >> BITS + 1;
                pixels[(height - 1 - y) * width + x] = (byte) Math.min(coverage < 0 ? ~coverage : coverage, 255);
            }
        }
        return pixels;
    }

    @Override
    public void start(int x, int y) {
        penX = x << 2;
        penY = y << 2;
    }

    @Override
    public void line(int x, int y) {
        edgeTo(x << 2, y << 2);
    }

    /** Halving a parabola quarters its distance from its chord, so the number of edges is known at once. */
    @Override
    public void quadratic(int controlX, int controlY, int x, int y) {
        long fromX = penX;
        long fromY = penY;
        long slopeX = (controlX << 2) - fromX;
        long slopeY = (controlY << 2) - fromY;
        long bendX = (x - controlX << 2) - slopeX;
        long bendY = (y - controlY << 2) - slopeY;
        int halvings = 0;
        for (long bend = Math.max(Math.abs(bendX), Math.abs(bendY)); bend > ONE / 4; bend >>= 2) {
            halvings++;
        }
        for (int step = 1; step <= 1 << halvings; step++) {
            edgeTo((int) (fromX + (step * ((slopeX << halvings + 1) + step * bendX) >> 2 * halvings)),
                    (int) (fromY + (step * ((slopeY << halvings + 1) + step * bendY) >> 2 * halvings)));
        }
    }

    @Override
    public void cubic(int firstX, int firstY, int secondX, int secondY, int x, int y) {
        flatten(firstX << 2, firstY << 2, secondX << 2, secondY << 2, x << 2, y << 2);
    }

    @Override
    public void close() {}

    private void flatten(int x1, int y1, int x2, int y2, int x3, int y3) {
        if (isFlat(penX, x1, x2, x3) && isFlat(penY, y1, y2, y3)) {
            edgeTo(x3, y3);
            return;
        }
        flatten(penX + x1 >> 1, penY + y1 >> 1, penX + 2 * x1 + x2 >> 2, penY + 2 * y1 + y2 >> 2,
                penX + 3 * (x1 + x2) + x3 >> 3, penY + 3 * (y1 + y2) + y3 >> 3);
        flatten(x1 + 2 * x2 + x3 >> 2, y1 + 2 * y2 + y3 >> 2, x2 + x3 >> 1, y2 + y3 >> 1, x3, y3);
    }

    /** Whether the control points are near the thirds of the chord. */
    private static boolean isFlat(int from, int first, int second, int to) {
        return Math.abs(2 * from - 3 * first + to) <= ONE / 2 && Math.abs(from - 3 * second + 2 * to) <= ONE / 2;
    }

    /** Walks through the pixels that an edge crosses. */
    private void edgeTo(int toX, int toY) {
        long dx = toX - penX;
        long dy = toY - penY;
        int column = penX >> BITS;
        int row = penY >> BITS;
        int x = penX;
        int y = penY;
        while (dy != 0 && (column != toX >> BITS || row != toY >> BITS)) {
            int wall = (dx > 0 ? column + 1 : column) << BITS;
            int floor = (dy > 0 ? row + 1 : row) << BITS;
            long lead = Math.abs((floor - penY) * dx) - Math.abs((wall - penX) * dy);
            boolean leavesSideways = dx != 0 && (lead > 0 || lead == 0 && (dx > 0 || dy < 0));
            int exitX = leavesSideways ? wall : dx == 0 ? x : exit(column, penX * dy + (floor - penY) * dx, dy);
            int exitY = leavesSideways ? exit(row, penY * dx + (wall - penX) * dy, dx) : floor;
            cross(column, row, x + exitX, exitY - y);
            x = exitX;
            y = exitY;
            column += leavesSideways ? Long.signum(dx) : 0;
            row += leavesSideways ? 0 : Long.signum(dy);
        }
        cross(column, row, x + toX, toY - y);
        penX = toX;
        penY = toY;
    }

    /** Divides, for a result in the given row or column. It multiplies by a reciprocal, to round as on HotSpot. */
    private static int exit(int cell, long dividend, long divisor) {
        int origin = cell << BITS;
        return origin + (int) (Math.abs(dividend - origin * divisor) * (0xffffffffL / Math.abs(divisor)) >> 32);
    }

    private void cross(int column, int row, int sumOfXs, int rise) {
        int left = rise * (sumOfXs - (column << BITS + 1));
        changes[row * (width + 2) + column] += rise * 2 * ONE - left;
        changes[row * (width + 2) + column + 1] += left;
    }
}
