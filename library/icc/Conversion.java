package rimage.rt.icc;

import java.util.Arrays;
import java.util.List;
import rimage.rt.icc.Stage.Curves;
import rimage.rt.icc.Stage.Matrix;

/**
 * Converts colours of 16-bit samples. It takes a short cut where Little CMS takes one, since each rounds in its own
 * way. Threads can share it.
 */
sealed interface Conversion {
    /** The arrays of floats are room to work in. */
    void convert(int[] in, int[] out, float[] first, float[] second);

    static Conversion of(List<Stage> list, Pixels from, Pixels to) {
        Stage[] stages = list.toArray(new Stage[0]);
        int inputs = stages.length == 0 ? to.channels : stages[0].inputs();
        int outputs = stages.length == 0 ? from.channels : stages[stages.length - 1].outputs();
        Tags.require(inputs == from.channels && outputs == to.channels);
        boolean hasOnlyCurves = true;
        for (Stage stage : stages) {
            hasOnlyCurves &= stage instanceof Curves;
        }
        if (hasOnlyCurves) {
            return Separate.of(stages, inputs);
        }
        if (from.sampleSize == 1 && stages.length == 3 && stages[0] instanceof Curves before
                && stages[1] instanceof Matrix matrix && matrix.cells().length == 9
                && stages[2] instanceof Curves after) {
            return FixedPoint.of(before, matrix, after);
        }
        return new General(stages);
    }

    static float[] evaluate(Stage[] stages, float[] color) {
        return evaluate(stages, Arrays.copyOf(color, Tags.MAX_CHANNELS), new float[Tags.MAX_CHANNELS]);
    }

    /** Returns the one of the two arrays that holds the result. */
    private static float[] evaluate(Stage[] stages, float[] color, float[] spare) {
        for (Stage stage : stages) {
            float[] result = spare;
            stage.apply(color, result);
            spare = color;
            color = result;
        }
        return color;
    }

    record General(Stage[] stages) implements Conversion {
        @Override
        public void convert(int[] in, int[] out, float[] first, float[] second) {
            for (int i = 0; i < in.length; i++) {
                first[i] = Words.toUnit(in[i]);
            }
            float[] result = evaluate(stages, first, second);
            for (int i = 0; i < out.length; i++) {
                out[i] = Words.fromUnit(result[i]);
            }
        }
    }

    /** One table for each channel, or null if all are close to the identity. */
    record Separate(Curve.Table[] tables) implements Conversion {
        static Separate of(Stage[] stages, int channels) {
            int size = Curve.Table.COMPUTED_SIZE;
            Curve.Table[] tables = new Curve.Table[channels];
            boolean isIdentity = true;
            for (int channel = 0; channel < channels; channel++) {
                char[] samples = new char[size];
                for (int i = 0; i < size; i++) {
                    float value = (float) ((double) i / (size - 1));
                    for (Stage stage : stages) {
                        value = ((Curves) stage).curves()[channel].at(value);
                    }
                    samples[i] = (char) Words.fromUnit(value);
                    isIdentity &= Math.abs(samples[i] - Words.round(i * 65535.0 / (size - 1))) < 16;
                }
                tables[channel] = new Curve.Table(samples);
            }
            return new Separate(isIdentity ? null : tables);
        }

        @Override
        public void convert(int[] in, int[] out, float[] first, float[] second) {
            for (int i = 0; i < in.length; i++) {
                out[i] = tables == null ? in[i] : tables[i].atWord(in[i]);
            }
        }
    }

    /** Curves, a matrix and curves for samples of 8 bits, with 14 bits of fraction between them. */
    record FixedPoint(int[][] before, int[] rows, char[][] after) implements Conversion {
        private static final int ONE = 1 << 14;

        static FixedPoint of(Curves before, Matrix matrix, Curves after) {
            FixedPoint result = new FixedPoint(new int[3][256], new int[12], new char[3][]);
            for (int channel = 0; channel < 3; channel++) {
                for (int i = 0; i < 256; i++) {
                    result.before[channel][i] = fixed(before.curves()[channel].at((float) (i / 255.0)));
                }
                for (int i = 0; i < 3; i++) {
                    result.rows[4 * channel + i] = fixed(matrix.cells()[3 * channel + i]);
                }
                double offset = matrix.offsets() == null ? 0 : matrix.offsets()[channel];
                result.rows[4 * channel + 3] = fixed(offset) + ONE / 2;
                Curve curve = after.curves()[channel];
                result.after[channel] = channel > 0 && curve == after.curves()[0] ? result.after[0] : sample(curve);
            }
            return result;
        }

        private static char[] sample(Curve curve) {
            char[] samples = new char[ONE + 1];
            for (int i = 0; i <= ONE; i++) {
                samples[i] = (char) Words.fromUnit(curve.at((float) i / ONE));
            }
            return samples;
        }

        private static int fixed(double value) {
            return (int) Math.floor(value * ONE + 0.5);
        }

        @Override
        public void convert(int[] in, int[] out, float[] first, float[] second) {
            int red = before[0][in[0] & 0xFF];
            int green = before[1][in[1] & 0xFF];
            int blue = before[2][in[2] & 0xFF];
            for (int i = 0; i < 3; i++) {
                int sum = rows[4 * i] * red + rows[4 * i + 1] * green + rows[4 * i + 2] * blue + rows[4 * i + 3];
                out[i] = after[i][Math.clamp(sum >> 14, 0, ONE)];
            }
        }
    }
}
