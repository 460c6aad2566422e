package rimage.rt.java2d;

/** Flattens a path into the edges of a {@link Scanner}. All arithmetic is in floats, as the JDK's is. */
final class Outline {
    private static final int MAX_DEPTH = 10;

    private final Scanner scanner;
    /** Tells whether points move to a quarter of a pixel, as {@code STROKE_NORMALIZE} asks. */
    private final boolean snaps;
    private float x;
    private float y;
    private float startX;
    private float startY;
    /** How far the current point has moved. */
    private float shiftX;
    private float shiftY;
    private boolean hasPoints;
    private float minX;
    private float minY;
    private float maxX;
    private float maxY;

    Outline(Scanner scanner, boolean snaps) {
        this.scanner = scanner;
        this.snaps = snaps;
    }

    void bounds(int[] box) {
        box[0] = (int) Math.floor(minX);
        box[1] = (int) Math.floor(minY);
        box[2] = (int) Math.ceil(maxX);
        box[3] = (int) Math.ceil(maxY);
    }

    void moveTo(float toX, float toY) {
        close();
        arrive(toX, toY);
        startX = x;
        startY = y;
    }

    void lineTo(float toX, float toY) {
        float fromX = x;
        float fromY = y;
        arrive(toX, toY);
        line(fromX, fromY, x, y);
    }

    void quadTo(float x1, float y1, float toX, float toY) {
        float fromX = x;
        float fromY = y;
        float oldShiftX = shiftX;
        float oldShiftY = shiftY;
        arrive(toX, toY);
        // The JDK moves the control point across by the end point's shift down.
        x1 += (oldShiftX + shiftY) / 2;
        y1 += (oldShiftY + shiftY) / 2;
        include(x1, y1);
        quad(0, fromX, fromY, x1, y1, x, y);
    }

    void curveTo(float x1, float y1, float x2, float y2, float toX, float toY) {
        float fromX = x;
        float fromY = y;
        x1 += shiftX;
        y1 += shiftY;
        arrive(toX, toY);
        x2 += shiftX;
        y2 += shiftY;
        include(x1, y1);
        include(x2, y2);
        cubic(0, fromX, fromY, x1, y1, x2, y2, x, y);
    }

    void close() {
        line(x, y, startX, startY);
        x = startX;
        y = startY;
    }

    private void arrive(float toX, float toY) {
        x = snaps ? (float) Math.floor(toX + 0.25f) + 0.25f : toX;
        y = snaps ? (float) Math.floor(toY + 0.25f) + 0.25f : toY;
        shiftX = snaps ? x - toX : 0;
        shiftY = snaps ? y - toY : 0;
        include(x, y);
    }

    private void include(float pointX, float pointY) {
        minX = !hasPoints || pointX < minX ? pointX : minX;
        minY = !hasPoints || pointY < minY ? pointY : minY;
        maxX = !hasPoints || pointX > maxX ? pointX : maxX;
        maxY = !hasPoints || pointY > maxY ? pointY : maxY;
        hasPoints = true;
    }

    /** Tells whether a curve with these control points misses the area. One to its left still counts for winding. */
    private boolean passesBy(float x0, float y0, float x1, float y1, float x2, float y2, float x3, float y3) {
        float rightmost = Math.max(Math.max(x0, x1), Math.max(x2, x3));
        if (Math.max(Math.max(y0, y1), Math.max(y2, y3)) <= scanner.top
                || Math.min(Math.min(y0, y1), Math.min(y2, y3)) >= scanner.bottom
                || Math.min(Math.min(x0, x1), Math.min(x2, x3)) >= scanner.right) {
            return true;
        } else if (rightmost <= scanner.left) {
            scanner.add(rightmost, y0, rightmost, y3);
            return true;
        }
        return false;
    }

    private void line(float x0, float y0, float x1, float y1) {
        if (!passesBy(x0, y0, x0, y0, x1, y1, x1, y1)) {
            scanner.add(x0, y0, x1, y1);
        }
    }

    private void quad(int depth, float x0, float y0, float x1, float y1, float x2, float y2) {
        if (passesBy(x0, y0, x1, y1, x1, y1, x2, y2)) {
            return;
        } else if (depth == MAX_DEPTH || !strays(x1 - x0, y1 - y0, x2 - x0, y2 - y0)) {
            scanner.add(x0, y0, x2, y2);
            return;
        }
        float ax = (x0 + x1) / 2;
        float ay = (y0 + y1) / 2;
        float bx = (x1 + x2) / 2;
        float by = (y1 + y2) / 2;
        quad(depth + 1, x0, y0, ax, ay, (ax + bx) / 2, (ay + by) / 2);
        quad(depth + 1, (ax + bx) / 2, (ay + by) / 2, bx, by, x2, y2);
    }

    private void cubic(int depth, float x0, float y0, float x1, float y1, float x2, float y2, float x3, float y3) {
        if (passesBy(x0, y0, x1, y1, x2, y2, x3, y3)) {
            return;
        } else if (depth == MAX_DEPTH
                || !strays(x1 - x0, y1 - y0, x3 - x0, y3 - y0) && !strays(x2 - x0, y2 - y0, x3 - x0, y3 - y0)) {
            scanner.add(x0, y0, x3, y3);
            return;
        }
        float ax = (x0 + x1) / 2;
        float ay = (y0 + y1) / 2;
        float dx = (x2 + x3) / 2;
        float dy = (y2 + y3) / 2;
        float bx = (ax + (x1 + x2) / 2) / 2;
        float by = (ay + (y1 + y2) / 2) / 2;
        float cx = (dx + (x1 + x2) / 2) / 2;
        float cy = (dy + (y1 + y2) / 2) / 2;
        cubic(depth + 1, x0, y0, ax, ay, bx, by, (bx + cx) / 2, (by + cy) / 2);
        cubic(depth + 1, (bx + cx) / 2, (by + cy) / 2, cx, cy, dx, dy, x3, y3);
    }

    /** Tells whether a point is more than a pixel away from a chord that starts at the origin. */
    private static boolean strays(float pointX, float pointY, float chordX, float chordY) {
        if (pointX * chordX + pointY * chordY <= 0) {
            return pointX * pointX + pointY * pointY > 1;
        }
        float restX = chordX - pointX;
        float restY = chordY - pointY;
        float along = Math.max(0, restX * chordX + restY * chordY);
        return restX * restX + restY * restY - along * along / (chordX * chordX + chordY * chordY) > 1;
    }
}
