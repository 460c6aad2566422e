package rimage.rt.java2d;

import java.awt.image.ConvolveOp;
import java.awt.image.Kernel;
import java.util.Arrays;
import rimage.rt.annotate.DontInline;

/** Convolves in fixed point, with as many bits as the JDK gives a kernel. Images of different sizes share a centre. */
final class Convolution implements Filters.Filter {
    /** Both are odd. */
    private final int width;
    private final int height;
    /** The kernel turned by half a circle, so that it lies over the source. */
    private final double[] kernel;
    private final boolean copiesEdges;
    private int[] weights;
    private int fractionBits;
    /** Tells whether the weights have all their bits, and not just those whose sums fit an int. */
    private boolean isPrecise;

    Convolution(ConvolveOp operation) {
        Kernel given = operation.getKernel();
        float[] values = given.getKernelData(null);
        width = given.getWidth() | 1;
        height = given.getHeight() | 1;
        kernel = new double[width * height];
        for (int i = 0; i < values.length; i++) {
            kernel[i / given.getWidth() * width + i % given.getWidth()] = values[values.length - 1 - i];
        }
        copiesEdges = operation.getEdgeCondition() == ConvolveOp.EDGE_NO_OP;
    }

    /** Returns false if the kernel is too large. */
    private boolean quantize(boolean isDeep) {
        double positive = 0;
        double negative = 0;
        double largest = 0;
        for (double weight : kernel) {
            positive += Math.max(weight, 0);
            negative -= Math.min(weight, 0);
            largest = Math.max(largest, Math.abs(weight));
        }
        int bits = Math.min(31, isDeep ? 31 - Math.getExponent(Math.max(positive + negative, 2 * largest))
                : 30 - Math.getExponent(Math.max(positive, negative)));
        if (bits <= 16) {
            return false;
        }
        isPrecise = bits < 31 && (long) kernel.length << (isDeep ? 25 : 12) > 1L << bits;
        fractionBits = isPrecise ? bits : bits - (isDeep ? 16 : 8);
        if (isPrecise || !scale(0.5, isDeep)) {
            scale(0, isDeep);
        }
        return true;
    }

    /** Makes the weights, and tells whether their sums fit an int. */
    private boolean scale(double rounding, boolean isDeep) {
        weights = new int[kernel.length];
        long positive = 0;
        long negative = 0;
        int largest = 0;
        for (int i = 0; i < kernel.length; i++) {
            weights[i] = (int) (Math.scalb(kernel[i], fractionBits) + Math.copySign(rounding, kernel[i]));
            positive += Math.max(weights[i], 0);
            negative -= Math.min(weights[i], 0);
            largest = Math.max(largest, Math.abs(weights[i]));
        }
        return isDeep ? positive + negative < 1 << 16 && largest < 1 << 15 : Math.max(positive, negative) < 1 << 23;
    }

    @Override
    public boolean apply(Samples source, Samples target) {
        if (!quantize(source.isDeep)) {
            return false;
        }
        int channels = source.channels;
        int shiftX = source.width - target.width + 1 >> 1;
        int shiftY = source.height - target.height + 1 >> 1;
        int left = Math.max(0, shiftX);
        int length = Math.min(source.width, target.width) * channels;
        int first = Math.max(left, width / 2);
        int end = Math.min(left + length / channels, source.width - width / 2);
        long[] sums = new long[Math.max(0, end - first) * channels];
        for (int y = Math.max(0, shiftY); y < Math.min(source.height, target.height + shiftY); y++) {
            int from = (y * source.width + left) * channels;
            int to = ((y - shiftY) * target.width + left - shiftX) * channels;
            if (copiesEdges) {
                System.arraycopy(source.data, from, target.data, to, length);
            } else {
                Arrays.fill(target.data, to, to + length, (short) 0);
            }
            if (y >= height / 2 && y < source.height - height / 2) {
                sum(source, first - width / 2, y - height / 2, sums);
                store(sums, target, to + (first - left) * channels);
            }
        }
        return true;
    }

    /** Takes the weights in threes, which saves passes over the sums. */
    private void sum(Samples source, int x, int y, long[] sums) {
        short[] data = source.data;
        int step = source.channels;
        Arrays.fill(sums, 0);
        for (int line = 0; line < height; line++) {
            for (int column = 0; column < width; column += 3) {
                int at = ((y + line) * source.width + x + column) * step;
                int second = Math.min(1, width - 1 - column);
                int third = Math.min(2, width - 1 - column);
                long a = weights[line * width + column];
                long b = second == 1 ? weights[line * width + column + 1] : 0;
                long c = third == 2 ? weights[line * width + column + 2] : 0;
                add(sums, data, at, a, at + second * step, b, at + third * step, c);
            }
        }
    }

    @DontInline
    private static void add(long[] sums, short[] data, int atA, long a, int atB, long b, int atC, long c) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += data[atA + i] * a + data[atB + i] * b + data[atC + i] * c;
        }
    }

    /** A precise sum first rounds towards the middle of the range, to the 32 bits that the JDK keeps of it. */
    @DontInline
    private void store(long[] sums, Samples target, int start) {
        long middle = target.isDeep ? 0 : 128L << fractionBits;
        long lost = isPrecise ? (1L << Math.max(0, fractionBits - (target.isDeep ? 16 : 24))) - 1 : 0;
        short[] to = target.data;
        for (int i = 0, bits = fractionBits, min = target.min, max = target.max; i < sums.length; i++) {
            int sample = (int) (sums[i] + (sums[i] - middle >> 63 & lost) >> bits);
            to[start + i] = (short) Math.max(min, Math.min(sample, max));
        }
    }
}
