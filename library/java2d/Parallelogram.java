package rimage.rt.java2d;

/** A parallelogram by its top corner and the two sides that go down from it, the left one first. */
record Parallelogram(double x, double y, double leftX, double leftY, double rightX, double rightY) {
    /** The two borders of an outline. The inner one is null if the line is so wide that it leaves no hole. */
    record Outline(Parallelogram middle, Parallelogram outer, Parallelogram inner, boolean isHairline) {}

    static Parallelogram of(double x, double y, double dx1, double dy1, double dx2, double dy2) {
        if (dy1 < 0) {
            return of(x + dx1, y + dy1, -dx1, -dy1, dx2, dy2);
        } else if (dy2 < 0) {
            return of(x + dx2, y + dy2, dx1, dy1, -dx2, -dy2);
        }
        return isRightFirst(dx1, dy1, dx2, dy2)
                ? new Parallelogram(x, y, dx2, dy2, dx1, dy1) : new Parallelogram(x, y, dx1, dy1, dx2, dy2);
    }

    private static boolean isRightFirst(double dx1, double dy1, double dx2, double dy2) {
        return (dy1 < 0 ? -dx1 : dx1) * Math.abs(dy2) > (dy2 < 0 ? -dx2 : dx2) * Math.abs(dy1);
    }

    /** The widths of the line are fractions of the two sides. */
    static Outline outline(double x, double y, double dx1, double dy1, double dx2, double dy2,
            double width1, double width2) {
        Parallelogram middle = of(x, y, dx1, dy1, dx2, dy2);
        return isRightFirst(dx1, dy1, dx2, dy2) ? middle.outline(width2, width1) : middle.outline(width1, width2);
    }

    private Outline outline(double leftWidth, double rightWidth) {
        double ax = leftX * leftWidth;
        double ay = leftY * leftWidth;
        double bx = rightX * rightWidth;
        double by = rightY * rightWidth;
        Parallelogram outer = new Parallelogram(
                x - (ax + bx) / 2, y - (ay + by) / 2, leftX + ax, leftY + ay, rightX + bx, rightY + by);
        Parallelogram inner = leftWidth >= 1 || rightWidth >= 1 ? null : new Parallelogram(
                outer.x + ax + bx, outer.y + ay + by, leftX - ax, leftY - ay, rightX - bx, rightY - by);
        boolean isThin = Math.sqrt(ax * ax + ay * ay) <= 1.0001 && Math.sqrt(bx * bx + by * by) <= 1.0001;
        return new Outline(this, outer, inner, inner != null && isThin);
    }

    double minX() {
        return x + Math.min(leftX, 0) + Math.min(rightX, 0);
    }

    double maxX() {
        return x + Math.max(leftX, 0) + Math.max(rightX, 0);
    }

    double maxY() {
        return y + leftY + rightY;
    }
}
