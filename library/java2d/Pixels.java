package rimage.rt.java2d;

import static rimage.rt.NativeMemory.UNSAFE;

import java.util.Arrays;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import rimage.rt.annotate.ForceInline;

/** The storage of an image, as pixels of up to 32 bits whose meaning it does not know. Callers clip. */
abstract class Pixels {
    /** The index of the first pixel and the distance between rows, in elements of the array. */
    private final int origin;
    final int stride;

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
            case 3, 4 -> new Bytes((byte[]) array, offset, rowStride, pixelStride);
            default -> new Bytes((byte[]) array, offset, rowStride, 1);
        };
    }

    @ForceInline
    final int row(int y) {
        return origin + y * stride;
    }

    /** Returns how many elements of the array a pixel of whole bytes takes. */
    int size() {
        return 1;
    }

    /** Reads the pixels that start at these distances from an index of the array. They are of whole bytes. */
    abstract void gather(int start, int[] distances, int count, int[] to);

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
        void gather(int start, int[] distances, int count, int[] to) {
            int[] from = data;
            for (int i = 0; i < count; i++) {
                to[i] = from[start + distances[i]];
            }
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
            int first = Math.min(count, 16);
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
        void gather(int start, int[] distances, int count, int[] to) {
            for (int i = 0; i < count; i++) {
                to[i] = data[start + distances[i]] & 0xffff;
            }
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

    /** Pixels of one, three or four bytes. */
    static final class Bytes extends Pixels {
        private final byte[] data;
        private final int size;

        Bytes(byte[] data, int origin, int stride, int size) {
            super(origin, stride);
            this.data = data;
            this.size = size;
        }

        /** Checks that the pixels lie in the array, which makes the accesses sound. */
        @ForceInline
        private long address(int index, int count) {
            if (index < 0 || index + (long) count * size > data.length) {
                throw new ArrayIndexOutOfBoundsException(index);
            }
            return Unsafe.ARRAY_BYTE_BASE_OFFSET + index;
        }

        /** Reads the four bytes that end with the pixel, which at worst start in the array's header. */
        @ForceInline
        private static int load(byte[] data, long address, int size) {
            return UNSAFE.getIntUnaligned(data, address + size - 4, false) >>> 32 - 8 * size;
        }

        @ForceInline
        private static void store(byte[] data, long address, int size, int pixel) {
            if (size == 4) {
                UNSAFE.putIntUnaligned(data, address, pixel, false);
            } else if (size == 3) {
                UNSAFE.putShortUnaligned(data, address, (short) pixel, false);
                UNSAFE.putByte(data, address + 2, (byte) (pixel >> 16));
            } else {
                UNSAFE.putByte(data, address, (byte) pixel);
            }
        }

        @Override
        int size() {
            return size;
        }

        @Override
        void gather(int start, int[] distances, int count, int[] to) {
            byte[] bytes = data;
            int step = size;
            for (int i = 0, last = bytes.length - step + 1; i < count; i++) {
                long index = Objects.checkIndex(start + distances[i], last);
                to[i] = load(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + index, step);
            }
        }

        @Override
        int get(int x, int y) {
            return load(data, address(row(y) + x * size, 1), size);
        }

        @Override
        void set(int x, int y, int pixel) {
            put(row(y) + x * size, pixel);
        }

        @ForceInline
        void put(int index, int pixel) {
            store(data, address(index, 1), size, pixel);
        }

        @Override
        void read(int x, int y, int count, int[] to) {
            byte[] bytes = data;
            int step = size;
            long address = address(row(y) + x * step, count);
            for (int i = 0; i < count; i++, address += step) {
                to[i] = load(bytes, address, step);
            }
        }

        @Override
        void write(int x, int y, int count, int[] from) {
            byte[] bytes = data;
            int step = size;
            long address = address(row(y) + x * step, count);
            for (int i = 0; i < count; i++, address += step) {
                store(bytes, address, step, from[i]);
            }
        }

        @Override
        void fill(int x, int y, int count, int pixel) {
            int start = row(y) + x * size;
            int first = Math.min(count, 16);
            long address = address(start, count);
            for (int i = 0; i < first; i++) {
                store(data, address + i * size, size, pixel);
            }
            repeat(data, start, first * size, count * size);
        }

        @Override
        void copy(Pixels source, int sourceX, int sourceY, int x, int y, int count) {
            int from = source.row(sourceY) + sourceX * size;
            System.arraycopy(((Bytes) source).data, from, data, row(y) + x * size, count * size);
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
        void gather(int start, int[] distances, int count, int[] to) {
            throw new InternalError("No loop stretches pixels of less than a byte");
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
