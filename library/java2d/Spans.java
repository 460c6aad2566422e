package rimage.rt.java2d;

import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.awt.geom.PathIterator;
import java.util.Arrays;
import rimage.rt.annotate.Optional;
import sun.java2d.pipe.RegionIterator;

/** Substitutions for the natives that turn shapes into runs of pixels, and clip masks to such runs. */
final class Spans {
    private Spans() {}

    @Optional
    @TargetClass(className = "sun.java2d.pipe.ShapeSpanIterator")
    static final class Target_ShapeSpanIterator {
        @Inject
        private Scanner scanner;

        @Inject
        private Outline outline;

        @Substitute
        private void setNormalize(boolean snaps) {
            scanner = new Scanner();
            outline = new Outline(scanner, snaps);
        }

        @Substitute
        void setOutputAreaXYXY(int left, int top, int right, int bottom) {
            scanner.left = left;
            scanner.top = top;
            scanner.right = right;
            scanner.bottom = bottom;
        }

        @Substitute
        void intersectClipBox(int left, int top, int right, int bottom) {
            setOutputAreaXYXY(Math.max(left, scanner.left), Math.max(top, scanner.top),
                    Math.min(right, scanner.right), Math.min(bottom, scanner.bottom));
        }

        @Substitute
        void setRule(int rule) {
            scanner.isEvenOdd = rule == PathIterator.WIND_EVEN_ODD;
        }

        @Substitute
        void appendPoly(int[] xs, int[] ys, int count, int shiftX, int shiftY) {
            if (xs == null || ys == null) {
                throw new NullPointerException("polygon data arrays");
            } else if (xs.length < count || ys.length < count) {
                throw new ArrayIndexOutOfBoundsException("polygon data arrays");
            }
            scanner.isEvenOdd = true;
            for (int i = 0; i < count; i++) {
                if (i == 0) {
                    moveTo(xs[i] + (float) shiftX, ys[i] + (float) shiftY);
                } else {
                    lineTo(xs[i] + (float) shiftX, ys[i] + (float) shiftY);
                }
            }
            pathDone();
        }

        @Substitute
        void addSegment(int type, float[] points) {
            switch (type) {
                case PathIterator.SEG_MOVETO -> moveTo(points[0], points[1]);
                case PathIterator.SEG_LINETO -> lineTo(points[0], points[1]);
                case PathIterator.SEG_QUADTO -> quadTo(points[0], points[1], points[2], points[3]);
                case PathIterator.SEG_CUBICTO ->
                    curveTo(points[0], points[1], points[2], points[3], points[4], points[5]);
                case PathIterator.SEG_CLOSE -> closePath();
                default -> throw new InternalError("bad path segment type");
            }
        }

        @Substitute
        void moveTo(float x, float y) {
            outline.moveTo(x, y);
        }

        @Substitute
        void lineTo(float x, float y) {
            outline.lineTo(x, y);
        }

        @Substitute
        void quadTo(float x1, float y1, float x, float y) {
            outline.quadTo(x1, y1, x, y);
        }

        @Substitute
        void curveTo(float x1, float y1, float x2, float y2, float x, float y) {
            outline.curveTo(x1, y1, x2, y2, x, y);
        }

        @Substitute
        void closePath() {
            outline.close();
        }

        @Substitute
        void pathDone() {
            outline.close();
        }

        @Substitute
        void getPathBox(int[] box) {
            outline.bounds(box);
        }

        @Substitute
        boolean nextSpan(int[] box) {
            return scanner.nextSpan(box);
        }

        @Substitute
        void skipDownTo(int y) {
            scanner.skipDownTo(y);
        }

        /** Zero tells callers to use the Java methods. */
        @Substitute
        long getNativeIterator() {
            return 0;
        }

        @Substitute
        long getNativeConsumer() {
            return 0;
        }

        @Substitute
        void dispose() {}
    }

    @Optional
    @TargetClass(className = "sun.java2d.pipe.SpanClipRenderer")
    static final class Target_SpanClipRenderer {
        @Substitute
        void fillTile(RegionIterator clip, byte[] mask, int offset, int scan, int[] box) {
            for (int y = 0; y < box[3] - box[1]; y++) {
                Arrays.fill(mask, offset + y * scan, offset + y * scan + box[2] - box[0], (byte) 255);
            }
            eraseTile(clip, mask, offset, scan, box);
        }

        /** Shrinks the box to the part that the clip touches, and clears what the clip excludes of that part. */
        @Substitute
        void eraseTile(RegionIterator clip, byte[] mask, int offset, int scan, int[] box) {
            int left = box[0];
            int top = box[1];
            int right = box[2];
            int bottom = box[3];
            int origin = offset - top * scan - left;
            box[0] = right;
            box[1] = bottom;
            box[2] = left;
            box[3] = top;
            int[] band = new int[4];
            while (clip.nextYRange(band) && band[1] < bottom) {
                int from = Math.max(band[1], top);
                int to = Math.min(band[3], bottom);
                int x = left;
                while (from < to && clip.nextXBand(band) && band[0] < right) {
                    if (band[2] > left) {
                        clear(mask, origin, scan, left, box[3], right, from);
                        clear(mask, origin, scan, x, from, band[0], to);
                        x = Math.min(band[2], right);
                        box[0] = Math.min(box[0], Math.max(band[0], left));
                        box[1] = Math.min(box[1], from);
                        box[2] = Math.max(box[2], x);
                        box[3] = to;
                    }
                }
                clear(mask, origin, scan, x, from, right, to);
            }
        }
    }

    static void clear(byte[] mask, int origin, int scan, int left, int top, int right, int bottom) {
        for (int y = top; y < bottom && left < right; y++) {
            Arrays.fill(mask, origin + y * scan + left, origin + y * scan + right, (byte) 0);
        }
    }
}
