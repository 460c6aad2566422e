package rimage.rt.icc;

/** One step of a conversion. Colours are numbers from 0 to 1, in the encodings of version 4 of the ICC's format. */
sealed interface Stage permits Stage.Curves, Stage.Matrix, Stage.Recoding, Grid {
    double[] D50 = {0.9642, 1, 0.8249};
    /** The value of X, Y or Z that is encoded as 1. */
    double MAX_XYZ = 1 + 32767.0 / 32768;

    void apply(float[] in, float[] out);

    int inputs();

    default int outputs() {
        return inputs();
    }

    record Curves(Curve... curves) implements Stage {
        @Override
        public void apply(float[] in, float[] out) {
            for (int i = 0; i < curves.length; i++) {
                out[i] = curves[i].at(in[i]);
            }
        }

        @Override
        public int inputs() {
            return curves.length;
        }
    }

    /** The cells are in rows, one for each output. {@code offsets} may be null. */
    record Matrix(int inputs, double[] cells, double[] offsets) implements Stage {
        static Matrix diagonal(double[] scales, double[] offsets) {
            return new Matrix(3, new double[] {scales[0], 0, 0, 0, scales[1], 0, 0, 0, scales[2]}, offsets);
        }

        @Override
        public void apply(float[] in, float[] out) {
            for (int row = 0, cell = 0; cell < cells.length; row++) {
                double sum = 0;
                for (int column = 0; column < inputs; column++) {
                    sum += in[column] * cells[cell++];
                }
                out[row] = (float) (offsets == null ? sum : sum + offsets[row]);
            }
        }

        @Override
        public int outputs() {
            return cells.length / inputs;
        }

        /** Whether it has three rows and columns, and no offsets, as the methods below need. */
        boolean isPlain() {
            return cells.length == 9 && offsets == null;
        }

        boolean isIdentity() {
            for (int i = 0; i < 9; i++) {
                if (Math.abs(cells[i] - (i % 4 == 0 ? 1 : 0)) >= 1.0 / Words.MAX) {
                    return false;
                }
            }
            return true;
        }

        Matrix then(Matrix next) {
            double[] product = new double[9];
            for (int i = 0; i < 27; i++) {
                product[i / 3] += next.cells[i / 9 * 3 + i % 3] * cells[i % 3 * 3 + i / 3 % 3];
            }
            return new Matrix(3, product, null);
        }

        Matrix times(double factor) {
            return then(diagonal(new double[] {factor, factor, factor}, null));
        }

        Matrix inverse() {
            double determinant = cells[0] * cofactor(0, 0) + cells[1] * cofactor(0, 1) + cells[2] * cofactor(0, 2);
            Tags.require(Math.abs(determinant) >= 1e-4);
            double[] inverse = new double[9];
            for (int i = 0; i < 9; i++) {
                inverse[i] = cofactor(i % 3, i / 3) / determinant;
            }
            return new Matrix(3, inverse, null);
        }

        private double cofactor(int row, int column) {
            return cell(row + 1, column + 1) * cell(row + 2, column + 2)
                    - cell(row + 1, column + 2) * cell(row + 2, column + 1);
        }

        private double cell(int row, int column) {
            return cells[row % 3 * 3 + column % 3];
        }
    }

    /** Changes between the forms of the connection space. Each is next to its inverse. */
    enum Recoding implements Stage {
        XYZ_TO_LAB,
        LAB_TO_XYZ,
        /** Tables of 16 bits encode Lab as version 2 of the format does, with 0xFF00 for 1. */
        TO_OLD_LAB,
        FROM_OLD_LAB;

        private static final double KNEE = 24.0 / 116;

        boolean undoes(Stage other) {
            return other instanceof Recoding recoding && recoding.ordinal() == (ordinal() ^ 1);
        }

        @Override
        public void apply(float[] in, float[] out) {
            if (this == XYZ_TO_LAB) {
                double x = compress(in[0] * MAX_XYZ / D50[0]);
                double y = compress(in[1] * MAX_XYZ);
                double z = compress(in[2] * MAX_XYZ / D50[2]);
                out[0] = (float) ((116 * y - 16) / 100);
                out[1] = (float) ((500 * (x - y) + 128) / 255);
                out[2] = (float) ((200 * (y - z) + 128) / 255);
            } else if (this == LAB_TO_XYZ) {
                double y = (in[0] * 100.0 + 16) / 116;
                out[0] = (float) (expand(y + 0.002 * (in[1] * 255.0 - 128)) * D50[0] / MAX_XYZ);
                out[1] = (float) (expand(y) / MAX_XYZ);
                out[2] = (float) (expand(y - 0.005 * (in[2] * 255.0 - 128)) * D50[2] / MAX_XYZ);
            } else {
                for (int i = 0; i < 3; i++) {
                    out[i] = (float) (in[i] * (this == TO_OLD_LAB ? 65280.0 / 65535 : 65535.0 / 65280));
                }
            }
        }

        private static double compress(double value) {
            return value <= KNEE * KNEE * KNEE ? 841.0 / 108 * value + 16.0 / 116 : Math.cbrt(value);
        }

        static double expand(double value) {
            return value <= KNEE ? 108.0 / 841 * (value - 16.0 / 116) : value * value * value;
        }

        @Override
        public int inputs() {
            return 3;
        }
    }
}
