package rimage.rt.java2d;

/** Draws rectangles and wide lines without antialiasing. */
final class SharpParallelograms {
    private SharpParallelograms() {}

    private record Side(double x, double y, double slope, int top, int bottom) {
        Side(double x, double y, double slope, double endY) {
            this(x, y, slope, round(y), round(endY));
        }

        /** Returns the first pixel to the right of the side in a row, with 32 bits of fraction. */
        long crossing(int row) {
            return (long) ((x + slope * (row + 0.5 - y)) * 0x1p32) + Integer.MAX_VALUE;
        }

        long step() {
            return (long) (slope * 0x1p32);
        }
    }

    static void fill(Pen pen, Parallelogram shape) {
        paint(pen, shape, shape, null);
    }

    static void draw(Pen pen, Parallelogram.Outline outline) {
        Parallelogram shape = outline.middle();
        if (!outline.isHairline()) {
            paint(pen, shape, outline.outer(), outline.inner());
            return;
        }
        narrow(pen, outline.outer());
        double leftX = shape.x() + shape.leftX();
        double leftY = shape.y() + shape.leftY();
        int[] xs = {floor(shape.x()), floor(leftX), floor(leftX + shape.rightX()), floor(shape.x() + shape.rightX())};
        int[] ys = {floor(shape.y()), floor(leftY), floor(leftY + shape.rightY()), floor(shape.y() + shape.rightY())};
        for (int i = 0; i < 4; i++) {
            pen.line(xs[i], ys[i], xs[i + 1 & 3], ys[i + 1 & 3], false);
        }
    }

    private static void narrow(Pen pen, Parallelogram shape) {
        pen.setBounds(Math.max(pen.xMin, round(shape.minX())), Math.max(pen.yMin, round(shape.y())),
                Math.min(pen.xMax, round(shape.maxX())), Math.min(pen.yMax, round(shape.maxY())));
    }

    /** Paints bands of rows that cross the same sides. All sides have the slopes of the model. */
    private static void paint(Pen pen, Parallelogram model, Parallelogram outer, Parallelogram hole) {
        narrow(pen, outer);
        Side[] sides = new Side[hole == null ? 4 : 8];
        addSides(sides, 0, model, outer);
        if (hole != null) {
            addSides(sides, 2, model, hole);
        }
        for (int top = pen.yMin, bottom; top < pen.yMax && !pen.isClippedAway(); top = bottom) {
            bottom = pen.yMax;
            for (Side side : sides) {
                if (top < side.bottom) {
                    bottom = Math.min(bottom, top < side.top ? side.top : side.bottom);
                }
            }
            Side left = null;
            for (Side side : sides) {
                if (top < side.top || top >= side.bottom) {
                    continue;
                } else if (left != null) {
                    band(pen, left, side, top, bottom);
                }
                left = left == null ? side : null;
            }
        }
    }

    /** Puts the left sides that far from the start of the array, and the right sides that far from its end. */
    private static void addSides(Side[] sides, int depth, Parallelogram model, Parallelogram shape) {
        double leftSlope = model.leftY() == 0 ? 0 : model.leftX() / model.leftY();
        double rightSlope = model.rightY() == 0 ? 0 : model.rightX() / model.rightY();
        double leftY = shape.y() + shape.leftY();
        double rightY = shape.y() + shape.rightY();
        sides[depth] = new Side(shape.x(), shape.y(), leftSlope, leftY);
        sides[depth + 1] = new Side(shape.x() + shape.leftX(), leftY, rightSlope, shape.maxY());
        sides[sides.length - depth - 2] = new Side(shape.x(), shape.y(), rightSlope, rightY);
        sides[sides.length - depth - 1] = new Side(shape.x() + shape.rightX(), rightY, leftSlope, shape.maxY());
    }

    private static void band(Pen pen, Side left, Side right, int top, int bottom) {
        long from = left.crossing(top);
        long to = right.crossing(top);
        for (int y = top; y < bottom; y++, from += left.step(), to += right.step()) {
            pen.fill((int) (from >> 32), y, (int) (to >> 32), y + 1);
        }
    }

    private static int floor(double value) {
        return (int) Math.floor(value);
    }

    private static int round(double value) {
        return floor(value + 0.5);
    }
}
