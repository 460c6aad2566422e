package rimage.rt.java2d;

import java.awt.Composite;
import java.util.Arrays;
import sun.java2d.SunGraphics2D;
import sun.java2d.SurfaceData;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.pipe.Region;

/** Draws rectangles and wide lines with antialiasing, by the exact area that they cover of each pixel. */
final class SmoothParallelograms {
    private static final double NEGLIGIBLE = 1.0 / 256;

    private final Blender blender;
    private final int color;
    private final int left;
    private final int top;
    private final int right;
    private final int bottom;
    private final byte[] mask;
    /** For each pixel of a row, how much more of it is covered than of the one before. */
    private float[] changes;
    /** The range of {@link #changes} that the latest edges have touched. */
    private int low;
    private int high;

    private SmoothParallelograms(Blender blender, int color, Region area) {
        this.blender = blender;
        this.color = color;
        left = area.getLoX();
        top = area.getLoY();
        right = area.getHiX();
        bottom = area.getHiY();
        mask = new byte[area.getWidth()];
    }

    /** The hole may be null. */
    static void paint(GraphicsPrimitive loop, SunGraphics2D graphics, SurfaceData data, Composite composite,
            Parallelogram shape, Parallelogram hole) {
        Surface target = Surface.of(data, loop);
        Region area = target.within(graphics.clipRegion).getBoundsIntersectionXYXY((int) Math.floor(shape.minX()),
                (int) Math.floor(shape.y()), (int) Math.ceil(shape.maxX()), (int) Math.ceil(shape.maxY()));
        if (area.isEmpty() || shape.leftX() == 0 && shape.leftY() == 0 || shape.rightX() == 0 && shape.rightY() == 0) {
            return;
        }
        var painter = new SmoothParallelograms(new Blender(loop, target, composite, area), graphics.eargb, area);
        boolean isUpright = shape.leftY() == 0 && shape.rightX() == 0 || shape.leftX() == 0 && shape.rightY() == 0;
        if (isUpright && hole == null) {
            double width = shape.leftX() + shape.rightX();
            painter.rectangle(new Extent(shape.minX(), shape.minX() + Math.abs(width)),
                    new Extent(shape.y(), shape.maxY()));
        } else {
            painter.slanted(shape, hole);
        }
    }

    /** The whole pixels that an interval covers, and the parts that it covers of the one before and the one after. */
    private static final class Extent {
        final int start;
        final int end;
        final double before;
        final double after;

        Extent(double from, double to) {
            start = (int) Math.ceil(from);
            int last = (int) Math.floor(to);
            end = Math.max(start, last);
            after = to - last;
            before = last < start ? start - from + after - 1 : start - from;
        }
    }

    private static byte coverage(double area) {
        return (byte) (int) (area * 255.9999);
    }

    private void rectangle(Extent across, Extent down) {
        if (top < down.start) {
            partialRow(top, across, down.before);
        }
        int y = Math.max(top, down.start);
        int rows = Math.min(bottom, down.end) - y;
        int start = Math.max(left, across.start);
        int end = Math.min(right, across.end);
        if (rows > 0) {
            mask[0] = coverage(across.before);
            blender.fill(color, left, y, start - left, rows, mask, 0, 0);
            blender.fill(color, start, y, end - start, rows, null, 0, 0);
            mask[0] = coverage(across.after);
            blender.fill(color, end, y, right - end, rows, mask, 0, 0);
        }
        if (bottom > down.end) {
            partialRow(bottom - 1, across, down.after);
        }
    }

    private void partialRow(int y, Extent across, double height) {
        Arrays.fill(mask, coverage(height));
        if (left < across.start) {
            mask[0] = coverage(height * across.before);
        }
        if (right > across.end) {
            mask[mask.length - 1] = coverage(height * across.after);
        }
        blender.fill(color, left, y, mask.length, 1, mask, 0, 0);
    }

    /** In each row, paints where the left edges pass, where the right edges pass, and what lies evenly between. */
    private void slanted(Parallelogram shape, Parallelogram hole) {
        int width = mask.length;
        changes = new float[width + 2];
        Edge[] edges = new Edge[hole == null ? 4 : 8];
        addEdges(edges, 0, shape, 1);
        if (hole != null) {
            addEdges(edges, 2, hole, -1);
        }
        for (int y = top; y < bottom; y++) {
            cross(edges, 0, y);
            int start = low;
            int leftEnd = high;
            cross(edges, edges.length / 2, y);
            leftEnd = low <= leftEnd ? high : leftEnd;
            int gapEnd = Math.max(leftEnd, low < high ? low : width);
            double covered = sweep(start, leftEnd, 0);
            int even = start < leftEnd ? mask[leftEnd - 1] : 0;
            int x = Math.max(start, leftEnd);
            int end = high;
            if (even == -1 || even == 0 && hole != null) {
                emit(start, leftEnd, y);
                if (even == -1) {
                    blender.fill(color, left + x, y, gapEnd - x, 1, null, 0, 0);
                }
                start = x = Math.max(x, gapEnd);
            } else if (even != 0 && low >= high) {
                end = width;
            }
            covered = sweep(x, end, covered);
            emit(start, Math.max(end, leftEnd), y);
            if (hole != null && x < end && coverage(covered) == -1) {
                blender.fill(color, left + end, y, width - end, 1, null, 0, 0);
            }
        }
    }

    private void cross(Edge[] edges, int first, int y) {
        low = changes.length;
        high = 0;
        for (int i = first; i < first + edges.length / 2; i++) {
            edges[i].cross(y);
        }
        high = Math.min(high, mask.length);
    }

    /** Turns changes into coverages, and clears them. */
    private double sweep(int from, int to, double covered) {
        for (int x = from; x < to; x++) {
            covered += changes[x];
            changes[x] = 0;
            mask[x] = coverage(covered);
        }
        return covered;
    }

    private void emit(int from, int to, int y) {
        if (from < to) {
            blender.fill(color, left + from, y, to - from, 1, mask, from, 0);
        }
    }

    /** Puts the left edges that far from the start of the array, and the right edges that far from its end. */
    private void addEdges(Edge[] edges, int depth, Parallelogram shape, int sign) {
        double x = shape.x();
        double y = shape.y();
        edges[depth] = new Edge(x, y, shape.leftX(), shape.leftY(), sign);
        edges[depth + 1] = new Edge(x + shape.leftX(), y + shape.leftY(), shape.rightX(), shape.rightY(), sign);
        edges[edges.length - depth - 2] = new Edge(x, y, shape.rightX(), shape.rightY(), -sign);
        edges[edges.length - depth - 1] =
                new Edge(x + shape.rightX(), y + shape.rightY(), shape.leftX(), shape.leftY(), -sign);
    }

    /** Walks down an edge from pixel to pixel. Its sign tells whether the shape lies to its right. */
    private final class Edge {
        private final int sign;
        private final double endX;
        private final double endY;
        private final boolean matters;
        private final double slope;
        /** The way from one border between columns to the next. */
        private final double columnStepX;
        private final double columnStepY;
        private double x;
        private double y;
        /** Where the edge next meets a border between columns, and one between rows. */
        private double columnX;
        private double columnY;
        private double rowX;

        Edge(double startX, double startY, double dx, double dy, int sign) {
            boolean isUpright = Math.abs(dx) <= NEGLIGIBLE;
            this.sign = sign;
            endX = isUpright ? startX : startX + dx;
            endY = startY + dy;
            matters = dy > NEGLIGIBLE && endY > top && startY < bottom && Math.min(startX, startX + dx) < right;
            slope = isUpright ? 0 : dx / dy;
            y = Math.max(startY, top);
            x = startX + (y - startY) * slope;
            columnStepX = isUpright ? 0 : Math.signum(dx);
            columnStepY = isUpright ? 1 : Math.abs(dy / dx);
            columnX = isUpright ? x : dx < 0 ? Math.ceil(x) - 1 : Math.floor(x) + 1;
            columnY = isUpright ? endY : y + (columnX - x) * (dy / dx);
            rowX = x + (Math.floor(y) + 1 - y) * slope;
        }

        void cross(int row) {
            if (!matters || endY <= row || y >= row + 1) {
                return;
            }
            double lastX = endY > row + 1 ? rowX : endX;
            double lastY = Math.min(endY, row + 1);
            for (; columnY <= lastY; columnX += columnStepX, columnY += columnStepY) {
                advance(columnX, columnY);
            }
            advance(lastX, lastY);
            rowX = lastX + slope;
        }

        /** Moves within one pixel, and records the area to the right of the way. */
        private void advance(double toX, double toY) {
            double middle = (x + toX) * 0.5;
            double height = toY - y;
            x = toX;
            y = toY;
            if (middle < right) {
                int index = middle < left ? 0 : (int) middle - left;
                double area = middle < left ? height : (Math.floor(middle) + 1 - middle) * height;
                changes[index] += (float) (sign * area);
                changes[index + 1] += (float) (sign * (height - area));
                low = Math.min(low, index);
                high = Math.max(high, index + 2);
            }
        }
    }
}
