package rimage.rt.java2d;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;
import sun.java2d.loops.ProcessPath;

/**
 * Clips the lines of a flattened path before they are drawn, which moves some pixels. The JDK's C code does so, and its
 * Java code for paths, which is otherwise the same, does not.
 */
final class PathLines {
    private static final int FRACTION_BITS = 10;

    private PathLines() {}

    /** The line is x0, y0, x1, y1. Clips both ends in one coordinate, and tells whether anything is left. */
    static boolean clip(int[] line, int axis, float min, float max) {
        for (int near = axis; near < 4; near += 2) {
            int far = near ^ 2;
            if (line[near] < min && line[far] < min || line[near] > max && line[far] > max) {
                return false;
            } else if (line[near] < min || line[near] > max) {
                double limit = line[near] < min ? min : max;
                line[near ^ 1] = (int) (line[near ^ 1]
                        + (limit - line[near]) * (line[far ^ 1] - line[near ^ 1]) / (line[far] - line[near]));
                line[near] = (int) limit;
            }
        }
        return true;
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.ProcessPath$ProcessHandler")
    static final class Target_ProcessHandler {
        @Alias
        ProcessPath.DrawHandler dhnd;
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.ProcessPath$DrawProcessHandler")
    static final class Target_DrawProcessHandler {
        @Original("PROCESS_LINE")
        private native void draw(int x0, int y0, int x1, int y1, boolean mayLeave, int[] drawn);

        @Substitute
        void PROCESS_LINE(int x0, int y0, int x1, int y1, boolean mayLeave, int[] drawn) {
            if (!mayLeave || !(((Target_ProcessHandler) (Object) this).dhnd instanceof Pen pen)) {
                draw(x0, y0, x1, y1, mayLeave, drawn);
                return;
            }
            int[] line = {x0 >> FRACTION_BITS, y0 >> FRACTION_BITS, x1 >> FRACTION_BITS, y1 >> FRACTION_BITS};
            if (clip(line, 1, pen.yMinf + 0.5f, pen.yMaxf + 0.5f)
                    && clip(line, 0, pen.xMinf + 0.5f, pen.xMaxf + 0.5f)) {
                draw(line[0] << FRACTION_BITS, line[1] << FRACTION_BITS, line[2] << FRACTION_BITS,
                        line[3] << FRACTION_BITS, false, drawn);
            }
        }
    }
}
