package rimage.rt.icc;

/** A tone curve, which maps the range from 0 to 1 to itself. */
sealed interface Curve {
    float at(float x);

    Curve inverse();

    /** Samples at equal distances. */
    record Table(char[] samples) implements Curve {
        static final int COMPUTED_SIZE = 4096;

        @Override
        public float at(float x) {
            return Words.toUnit(atWord(Words.fromUnit(x)));
        }

        int atWord(int word) {
            if (word == Words.MAX) {
                return samples[samples.length - 1];
            }
            int position = Words.position(word, samples.length - 1);
            return Words.between(samples[position >> 16], samples[(position >> 16) + 1], position & 0xFFFF);
        }

        /** Where the curve takes a value twice, a rising one gives the last place and a falling one the first. */
        @Override
        public Curve inverse() {
            int intervals = samples.length - 1;
            boolean rises = samples[0] < samples[intervals];
            char[] inverse = new char[COMPUTED_SIZE];
            // A value that the curve never takes is extrapolated from the interval before.
            double slope = 0;
            double offset = 0;
            int[] found = intervalsOfSamples(rises);
            for (int i = 0; i < COMPUTED_SIZE; i++) {
                int j = found[i] - 1;
                if (j >= 0) {
                    double start = j * 65535.0 / intervals;
                    double end = (j + 1) * 65535.0 / intervals;
                    if (samples[j] == samples[j + 1]) {
                        inverse[i] = (char) Words.round(samples[0] <= samples[intervals] ? end : start);
                        continue;
                    }
                    slope = (end - start) / (samples[j + 1] - samples[j]);
                    offset = end - slope * samples[j + 1];
                }
                inverse[i] = (char) Words.round(slope * (i * 65535.0 / (COMPUTED_SIZE - 1)) + offset);
            }
            return new Table(inverse);
        }

        /** For each sample of the inverse, the index of the end of the interval that holds it, or 0. */
        private int[] intervalsOfSamples(boolean rises) {
            int[] found = new int[COMPUTED_SIZE];
            for (int step = 1; step < samples.length; step++) {
                int end = rises ? step : samples.length - step;
                int low = Math.ceilDiv(Math.min(samples[end - 1], samples[end]) * (COMPUTED_SIZE - 1), Words.MAX);
                int high = Math.max(samples[end - 1], samples[end]) * (COMPUTED_SIZE - 1) / Words.MAX;
                for (int i = low; i <= high; i++) {
                    found[i] = end;
                }
            }
            return found;
        }
    }

    /** {@code (a x + b) ^ gamma + e} from {@code d} on, and {@code c x + f} below. */
    record Formula(double gamma, double a, double b, double c, double d, double e, double f) implements Curve {
        /** Only the identity keeps negative values. */
        static Formula power(double gamma) {
            return new Formula(gamma, 1, 0, Math.abs(gamma - 1) < 1e-4 ? 1 : 0, 0, 0, 0);
        }

        @Override
        public float at(float x) {
            return (float) (x >= d ? upperPart(x) : c * x + f);
        }

        private double upperPart(double x) {
            return raise(a * x + b, gamma) + e;
        }

        private static double raise(double base, double exponent) {
            return base <= 0 ? 0 : exponent == 1 ? base : Math.pow(base, exponent);
        }

        @Override
        public Curve inverse() {
            double slope = Math.abs(c) < 1e-4 ? 0 : 1 / c;
            double scale = Math.abs(a) < 1e-4 ? 0 : 1 / a;
            return new Inverse(this, upperPart(d), 1 / gamma, scale, slope);
        }
    }

    /** A formula solved for {@code x}. Its two parts meet at {@code knee}. */
    record Inverse(Formula inverse, double knee, double exponent, double scale, double slope) implements Curve {
        @Override
        public float at(float y) {
            if (y < knee) {
                return (float) ((y - inverse.f) * slope);
            }
            return (float) ((Formula.raise(y - inverse.e, exponent) - inverse.b) * scale);
        }
    }
}
