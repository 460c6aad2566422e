package rimage.rt.java2d;

import java.awt.geom.AffineTransform;
import java.awt.image.AffineTransformOp;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;

/**
 * Does the work of an {@code AffineTransformOp}. Like the JDK, it interpolates in fixed point where the source has all
 * the neighbours, and in floating point along the border, whose pixels it repeats.
 */
final class Warp implements Filters.Filter {
    private static final int HALF = 1 << 15;

    private final AffineTransform transform;
    private final int interpolation;
    private Samples source;
    private short[] from;
    private short[] to;
    private int channels;
    private int stride;
    /** Four weights of Catmull and Rom's cubic for each fraction of a pixel. */
    private float[] cubic;
    private int[] fixedCubic;

    Warp(AffineTransformOp operation) {
        transform = operation.getTransform();
        interpolation = operation.getInterpolationType();
    }

    @Override
    public boolean apply(Samples source, Samples target) {
        if (source.width >= HALF || source.height >= HALF || !Double.isFinite(
                transform.getDeterminant() + transform.getTranslateX() + transform.getTranslateY())) {
            return false;
        }
        this.source = source;
        from = source.data;
        to = target.data;
        channels = source.channels;
        stride = source.width * channels;
        boolean isCubic = interpolation == AffineTransformOp.TYPE_BICUBIC;
        if (isCubic) {
            tabulate();
        }
        Footprint whole = new Footprint(transform, source, target, 0);
        Footprint inner = interpolation == AffineTransformOp.TYPE_NEAREST_NEIGHBOR
                ? whole : new Footprint(transform, source, target, isCubic ? 1.5 : 0.5);
        for (int y = 0; y < target.height; y++) {
            int row = y * target.width;
            if (!inner.isEmpty(y)) {
                inside(inner, y, (row + inner.first[y]) * channels, (row + inner.last[y] + 1) * channels);
            }
            for (int x = whole.first[y]; !whole.isEmpty(y) && x <= whole.last[y]; x++) {
                if (!inner.isEmpty(y) && x >= inner.first[y] && x <= inner.last[y]) {
                    x = inner.last[y];
                } else {
                    border(whole.across.starts[y] + (x - whole.first[y]) * whole.across.step - HALF,
                            whole.down.starts[y] + (x - whole.first[y]) * whole.down.step - HALF, (row + x) * channels);
                }
            }
        }
        return true;
    }

    private void tabulate() {
        int fractions = source.isDeep ? 512 : 256;
        cubic = new float[4 * fractions];
        fixedCubic = new int[cubic.length];
        for (int i = 0; i < cubic.length; i++) {
            double weight = Sampler.cubic(Math.abs((i / 4 + 0.5) / fractions + 1 - i % 4));
            cubic[i] = (float) weight;
            fixedCubic[i] = (int) Math.min(Math.round(weight * 64 * fractions), Short.MAX_VALUE);
        }
    }

    @ForceInline
    private int weightsFor(int position) {
        return ((position & 0xffff) >> (source.isDeep ? 7 : 8)) * 4;
    }

    /** A step that rounds badly may leave the source by a little. */
    @ForceInline
    private int index(int u, int v, int before, int after) {
        return Math.max(before, Math.min(v >> 16, source.height - 1 - after)) * stride
                + Math.max(before, Math.min(u >> 16, source.width - 1 - after)) * channels;
    }

    private void inside(Footprint area, int y, int start, int end) {
        int u = area.across.starts[y];
        int v = area.down.starts[y];
        switch (interpolation) {
            case AffineTransformOp.TYPE_BILINEAR -> bilinear(u, v, area.across.step, area.down.step, start, end);
            case AffineTransformOp.TYPE_BICUBIC -> bicubic(u, v, area.across.step, area.down.step, start, end);
            default -> nearest(u, v, area.across.step, area.down.step, start, end);
        }
    }

    private void nearest(int u, int v, int stepU, int stepV, int out, int end) {
        for (; out < end; u += stepU, v += stepV) {
            for (int at = index(u, v, 0, 0), stop = at + channels; at < stop; at++) {
                to[out++] = from[at];
            }
        }
    }

    /** Deep samples leave room for only 15 bits of fraction. */
    @DontInline
    private void bilinear(int u, int v, int stepU, int stepV, int out, int end) {
        short[] samples = from;
        short[] results = to;
        int next = channels;
        int below = stride;
        int lost = source.isDeep ? 1 : 0;
        u &= ~lost;
        v &= ~lost;
        for (; out < end; u += stepU + lost & ~lost, v += stepV + lost & ~lost) {
            for (int at = index(u, v, 0, 1), stop = at + next; at < stop; at++) {
                int left = between(samples[at], samples[at + below], v);
                results[out++] = (short) between(left, between(samples[at + next], samples[at + next + below], v), u);
            }
        }
    }

    @ForceInline
    private static int between(int a, int b, int position) {
        return a + (int) ((position & 0xffffL) * (b - a) + HALF >> 16);
    }

    @DontInline
    private void bicubic(int u, int v, int stepU, int stepV, int out, int end) {
        int rowShift = source.isDeep ? 15 : 12;
        int shift = source.isDeep ? 15 : 16;
        for (; out < end; u += stepU, v += stepV) {
            int across = weightsFor(u);
            int down = weightsFor(v);
            int a = fixedCubic[across];
            int b = fixedCubic[across + 1];
            int c = fixedCubic[across + 2];
            int d = fixedCubic[across + 3];
            int first = index(u, v, 1, 2) - stride - channels;
            for (int corner = first; corner < first + channels; corner++) {
                int sum = 1 << shift - 1;
                for (int line = 0, at = corner; line < 4; line++, at += stride) {
                    sum += (from[at] * a + from[at + channels] * b + from[at + 2 * channels] * c
                            + from[at + 3 * channels] * d >> rowShift) * fixedCubic[down + line];
                }
                to[out++] = (short) Math.max(source.min, Math.min(sum >> shift, source.max));
            }
        }
    }

    private void border(int u, int v, int out) {
        for (int channel = 0; channel < channels; channel++) {
            to[out + channel] = (short) (cubic == null ? linearBorder(u, v, channel) : cubicBorder(u, v, channel));
        }
    }

    private double sample(int u, int v, int columns, int rows, int channel) {
        return from[index(u + (columns << 16), v + (rows << 16), 0, 0) + channel];
    }

    private int linearBorder(int u, int v, int channel) {
        double across = (u & 0xffff) * 0x1p-16;
        double down = (v & 0xffff) * 0x1p-16;
        double upper = sample(u, v, 0, 0, channel) * (1 - across) + sample(u, v, 1, 0, channel) * across;
        double lower = sample(u, v, 0, 1, channel) * (1 - across) + sample(u, v, 1, 1, channel) * across;
        return (int) (upper * (1 - down) + lower * down);
    }

    private int cubicBorder(int u, int v, int channel) {
        double sum = 0;
        for (int line = 0; line < 4; line++) {
            double row = 0;
            for (int column = 0; column < 4; column++) {
                row += sample(u, v, column - 1, line - 1, channel) * cubic[weightsFor(u) + column];
            }
            sum += row * cubic[weightsFor(v) + line];
        }
        // The conversion to an int clamps.
        return source.isDeep ? (int) (sum * 0x1p16) >> 16 : ((int) ((sum - 127.5) * 0x1p24) >> 24) + 128;
    }
}
