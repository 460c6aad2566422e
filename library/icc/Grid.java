package rimage.rt.icc;

/** A lookup table with an axis for each input. The first axis varies slowest. */
final class Grid implements Stage {
    private final int[] points;
    private final int[] strides;
    private final int outputs;
    private final char[] samples;
    /** The last three axes are cut into tetrahedra, unless they hold Lab, whose greys do not lie on the diagonal. */
    private final int firstTetrahedralAxis;

    Grid(int[] points, int outputs, char[] samples, boolean isIndexedByLab) {
        this.points = points;
        this.outputs = outputs;
        this.samples = samples;
        firstTetrahedralAxis = isIndexedByLab && points.length == 3 ? -1 : points.length - 3;
        strides = new int[points.length];
        for (int axis = points.length - 1, stride = outputs; axis >= 0; stride *= points[axis--]) {
            strides[axis] = stride;
        }
    }

    /** Overwrites {@code in} with the fractions within the cell, which a float holds exactly. */
    @Override
    public void apply(float[] in, float[] out) {
        int corner = 0;
        for (int axis = 0; axis < points.length; axis++) {
            int position = Words.position(Words.fromUnit(in[axis]), points[axis] - 1);
            corner += (position >> 16) * strides[axis];
            in[axis] = position & 0xFFFF;
        }
        for (int i = 0; i < outputs; i++) {
            out[i] = Words.toUnit(interpolate(in, 0, corner + i));
        }
    }

    private int interpolate(float[] fractions, int axis, int corner) {
        if (axis == firstTetrahedralAxis) {
            return inTetrahedron(fractions, axis, corner);
        }
        if (axis == points.length) {
            return samples[corner];
        }
        // Without a tetrahedron, Little CMS rounds along the first axis first.
        int along = firstTetrahedralAxis < 0 ? points.length - 1 - axis : axis;
        int fraction = (int) fractions[along];
        int low = interpolate(fractions, axis + 1, corner);
        if (fraction == 0) {
            return low;
        }
        return Words.between(low, interpolate(fractions, axis + 1, corner + strides[along]), fraction);
    }

    /** Walks to the opposite corner, along the axes in the order of falling fractions. */
    private int inTetrahedron(float[] fractions, int axis, int corner) {
        int a = (int) fractions[axis] << 4 | axis;
        int b = (int) fractions[axis + 1] << 4 | axis + 1;
        int c = (int) fractions[axis + 2] << 4 | axis + 2;
        int largest = Math.max(a, Math.max(b, c));
        int smallest = Math.min(a, Math.min(b, c));
        long sum = 0;
        for (int i = 0, at = corner; i < 3; i++) {
            int step = i == 0 ? largest : i == 1 ? a + b + c - largest - smallest : smallest;
            if (step >> 4 != 0) {
                int next = at + strides[step & 15];
                sum += (long) (samples[next] - samples[at]) * (step >> 4);
                at = next;
            }
        }
        sum += 0x8001;
        return (char) (samples[corner] + ((sum + (sum >> 16)) >> 16));
    }

    @Override
    public int inputs() {
        return points.length;
    }

    @Override
    public int outputs() {
        return outputs;
    }
}
