package rimage.rt.java2d;

import java.util.Arrays;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import rimage.rt.annotate.ForceInline;

/** The storage of an image, as pixels of up to 32 bits whose meaning it does not know. Callers clip. */
abstract class Pixels {
    /** The index of the first pixel and the distance between rows, in elements of the array. */
    private final int origin;
    private final int stride;

    private Pixels(int origin, int stride) {
        this.origin = origin;
        this.stride = stride;
    }

    /** The offset and the strides count bytes. A pixel stride of zero means pixels of less than a byte. */
    static Pixels of(Object array, int offset, int bitOffset, int pixelStride, int rowStride, int bits) {
        if (array instanceof int[] ints) {
            return new Ints(ints, offset >>> 2, rowStride / 4);
        } else if (array instanceof short[] shorts) {
            return new Shorts(shorts, offset >>> 1, rowStride / 2);
        }
        return switch (pixelStride) {
            case 0 -> new Bits((byte[]) array, offset, rowStride, bitOffset, bits);
            case 3 -> new ThreeBytes((byte[]) array, offset, rowStride);
            case 4 -> new FourBytes((byte[]) array, offset, rowStride);
            default -> new Bytes((byte[]) array, offset, rowStride, 1);
        };
    }

    @ForceInline
    final int row(int y) {
        return origin + y * stride;
    }

    abstract int get(int x, int y);

    abstract void set(int x, int y, int pixel);

    void fill(int x, int y, int count, int pixel) {
        for (int i = 0; i < count; i++) {
            set(x + i, y, pixel);
        }
    }

    void read(int x, int y, int count, int[] to) {
        for (int i = 0; i < count; i++) {
            to[i] = get(x + i, y);
        }
    }

    void write(int x, int y, int count, int[] from) {
        for (int i = 0; i < count; i++) {
            set(x + i, y, from[i]);
        }
    }

    /** Copies pixels from storage of the same class. */
    void copy(Pixels source, int sourceX, int sourceY, int x, int y, int count) {
        for (int i = 0; i < count; i++) {
            set(x + i, y, source.get(sourceX + i, sourceY));
        }
    }

    /** Repeats the first elements of a range through the rest of it, with copies that double in length. */
    private static void repeat(Object array, int start, int period, int length) {
        for (int done = period; done < length; done *= 2) {
            System.arraycopy(array, start, array, start + done, Math.min(done, length - done));
        }
    }

    static final class Ints extends Pixels {
        final int[] data;

        Ints(int[] data, int origin, int stride) {
            super(origin, stride);
            this.data = data;
        }

        @Override
        int get(int x, int y) {
            return data[row(y) + x];
        }

        @Override
        void set(int x, int y, int pixel) {
            data[row(y) + x] = pixel;
        }

        @Override
        void fill(int x, int y, int count, int pixel) {
            int start = row(y) + x;
            int first = Math.min(count, 32);
            Arrays.fill(data, start, start + first, pixel);
            repeat(data, start, first, count);
        }

        @Override
        void read(int x, int y, int count, int[] to) {
            System.arraycopy(data, row(y) + x, to, 0, count);
        }

        @Override
        void write(int x, int y, int count, int[] from) {
            System.arraycopy(from, 0, data, row(y) + x, count);
        }

        @Override
        void copy(Pixels source, int sourceX, int sourceY, int x, int y, int count) {
            System.arraycopy(((Ints) source).data, source.row(sourceY) + sourceX, data, row(y) + x, count);
        }
    }

    private static final class Shorts extends Pixels {
        private final short[] data;

        Shorts(short[] data, int origin, int stride) {
            super(origin, stride);
            this.data = data;
        }

        @Override
        int get(int x, int y) {
            return data[row(y) + x] & 0xffff;
        }

        @Override
        void set(int x, int y, int pixel) {
            data[row(y) + x] = (short) pixel;
        }
    }

    private static class Bytes extends Pixels {
        final byte[] data;
        private final int size;

        Bytes(byte[] data, int origin, int stride, int size) {
            super(origin, stride);
            this.data = data;
            this.size = size;
        }

        @Override
        int get(int x, int y) {
            return data[row(y) + x] & 255;
        }

        @Override
        void set(int x, int y, int pixel) {
            data[row(y) + x] = (byte) pixel;
        }

        @Override
        final void fill(int x, int y, int count, int pixel) {
            int first = Math.min(count, 4);
            super.fill(x, y, first, pixel);
            repeat(data, row(y) + x * size, first * size, count * size);
        }

        @Override
        final void copy(Pixels source, int sourceX, int sourceY, int x, int y, int count) {
            int from = source.row(sourceY) + sourceX * size;
            System.arraycopy(((Bytes) source).data, from, data, row(y) + x * size, count * size);
        }
    }

    private static final class ThreeBytes extends Bytes {
        ThreeBytes(byte[] data, int origin, int stride) {
            super(data, origin, stride, 3);
        }

        @Override
        @ForceInline
        int get(int x, int y) {
            int at = row(y) + 3 * x;
            return data[at] & 255 | (data[at + 1] & 255) << 8 | (data[at + 2] & 255) << 16;
        }

        @Override
        @ForceInline
        void set(int x, int y, int pixel) {
            int at = row(y) + 3 * x;
            data[at] = (byte) pixel;
            data[at + 1] = (byte) (pixel >> 8);
            data[at + 2] = (byte) (pixel >> 16);
        }

        // The inherited loops would make a virtual call for each pixel.
        @Override
        void read(int x, int y, int count, int[] to) {
            for (int i = 0; i < count; i++) {
                to[i] = get(x + i, y);
            }
        }

        @Override
        void write(int x, int y, int count, int[] from) {
            for (int i = 0; i < count; i++) {
                set(x + i, y, from[i]);
            }
        }
    }

    private static final class FourBytes extends Bytes {
        private static final Unsafe UNSAFE = Unsafe.getUnsafe();

        FourBytes(byte[] data, int origin, int stride) {
            super(data, origin, stride, 4);
        }

        /** Checks that the pixels lie in the array, which makes the accesses sound. Every target is little-endian. */
        @ForceInline
        private long address(int x, int y, int count) {
            return Unsafe.ARRAY_BYTE_BASE_OFFSET
                    + Objects.checkFromIndexSize(row(y) + 4L * x, 4L * count, data.length);
        }

        @Override
        int get(int x, int y) {
            return UNSAFE.getIntUnaligned(data, address(x, y, 1));
        }

        @Override
        void set(int x, int y, int pixel) {
            UNSAFE.putIntUnaligned(data, address(x, y, 1), pixel);
        }

        @Override
        void read(int x, int y, int count, int[] to) {
            long start = address(x, y, count);
            for (int i = 0; i < count; i++) {
                to[i] = UNSAFE.getIntUnaligned(data, start + 4L * i);
            }
        }

        @Override
        void write(int x, int y, int count, int[] from) {
            long start = address(x, y, count);
            for (int i = 0; i < count; i++) {
                UNSAFE.putIntUnaligned(data, start + 4L * i, from[i]);
            }
        }
    }

    /** The leftmost pixel of a byte is in its highest bits. */
    private static final class Bits extends Pixels {
        private final byte[] data;
        private final int firstBit;
        private final int bits;

        Bits(byte[] data, int origin, int stride, int firstBit, int bits) {
            super(origin, stride);
            this.data = data;
            this.firstBit = firstBit;
            this.bits = bits;
        }

        @Override
        int get(int x, int y) {
            int bit = firstBit + x * bits;
            return data[row(y) + (bit >> 3)] >> 8 - bits - (bit & 7) & (1 << bits) - 1;
        }

        @Override
        void set(int x, int y, int pixel) {
            int bit = firstBit + x * bits;
            int change = (get(x, y) ^ pixel) & (1 << bits) - 1;
            data[row(y) + (bit >> 3)] ^= (byte) (change << 8 - bits - (bit & 7));
        }
    }
}
