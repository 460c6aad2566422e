package rimage.rt.java2d;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.SinglePixelPackedSampleModel;
import java.awt.image.WritableRaster;
import java.util.Arrays;
import rimage.rt.annotate.DontInline;

/** An interleaved copy of a raster for the filters. As in the JDK, samples of 16 bits count as signed. */
final class Samples {
    final int width;
    final int height;
    final int channels;
    final boolean isDeep;
    final int min;
    final int max;
    final short[] data;

    private Samples(int width, int height, int channels, boolean isDeep) {
        this.width = width;
        this.height = height;
        this.channels = channels;
        this.isDeep = isDeep;
        min = isDeep ? Short.MIN_VALUE : 0;
        max = isDeep ? Short.MAX_VALUE : 255;
        data = new short[Math.multiplyExact(Math.multiplyExact(width, height), channels)];
    }

    /** Returns 8 or 16, or zero if the filters do not take such a raster. */
    static int depth(Raster raster) {
        int bits = 0;
        for (int size : raster.getSampleModel().getSampleSize()) {
            bits = Math.max(bits, size);
        }
        boolean isShort = raster.getTransferType() == DataBuffer.TYPE_USHORT;
        return raster.getNumBands() > 4 ? 0 : bits <= 8 ? 8 : isShort ? 16 : 0;
    }

    static Samples blank(Raster raster) {
        return new Samples(raster.getWidth(), raster.getHeight(), raster.getNumBands(), depth(raster) == 16);
    }

    static Samples blankColors(BufferedImage image) {
        return new Samples(image.getWidth(), image.getHeight(), 4, false);
    }

    Samples fill(int sample) {
        Arrays.fill(data, (short) sample);
        return this;
    }

    /** Returns null unless the bands share an int or a short. Such bands are moved to the top of their 8 bits. */
    private SinglePixelPackedSampleModel packing(Raster raster) {
        return !isDeep && raster.getSampleModel() instanceof SinglePixelPackedSampleModel model ? model : null;
    }

    private static boolean hasByteSamples(Raster raster) {
        return raster.getTransferType() == DataBuffer.TYPE_BYTE && raster.getNumDataElements() == raster.getNumBands();
    }

    /** Returns how far to rotate a packed pixel to the right, to get a band into its lowest byte. */
    private static int rotation(SinglePixelPackedSampleModel packing, int band) {
        return packing.getBitOffsets()[band] + packing.getSampleSize(band) - 8;
    }

    static Samples of(Raster raster) {
        Samples samples = blank(raster);
        samples.load(raster);
        return samples;
    }

    private void load(Raster raster) {
        SinglePixelPackedSampleModel packing = packing(raster);
        short[] to = data;
        int[] row = new int[width * channels];
        byte[] bytes = packing == null && hasByteSamples(raster) ? new byte[row.length] : null;
        for (int line = 0, x = raster.getMinX(); line < height; line++) {
            int y = raster.getMinY() + line;
            int start = line * row.length;
            if (bytes != null) {
                raster.getDataElements(x, y, width, 1, bytes);
                for (int i = 0; i < bytes.length; i++) {
                    to[start + i] = (short) (bytes[i] & 255);
                }
            } else if (packing != null && raster.getTransferType() == DataBuffer.TYPE_INT) {
                raster.getDataElements(x, y, width, 1, row);
                for (int band = 0; band < channels; band++) {
                    unpack(row, packing.getBitMasks()[band], rotation(packing, band), start + band);
                }
            } else {
                raster.getPixels(x, y, width, 1, row);
                for (int i = 0; i < row.length; i++) {
                    to[start + i] = (short) (row[i] << spareBits(packing, i));
                }
            }
        }
    }

    void store(WritableRaster raster) {
        SinglePixelPackedSampleModel packing = packing(raster);
        short[] from = data;
        int[] row = new int[width * channels];
        byte[] bytes = packing == null && hasByteSamples(raster) ? new byte[row.length] : null;
        for (int line = 0, x = raster.getMinX(); line < height; line++) {
            int y = raster.getMinY() + line;
            int start = line * row.length;
            if (bytes != null) {
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = (byte) from[start + i];
                }
                raster.setDataElements(x, y, width, 1, bytes);
            } else if (packing != null && raster.getTransferType() == DataBuffer.TYPE_INT) {
                // The raster may have only some of the bands of its pixels.
                raster.getDataElements(x, y, width, 1, row);
                for (int band = 0; band < channels; band++) {
                    pack(row, packing.getBitMasks()[band], rotation(packing, band), start + band);
                }
                raster.setDataElements(x, y, width, 1, row);
            } else {
                for (int i = 0; i < row.length; i++) {
                    row[i] = (from[start + i] & 0xffff) >> spareBits(packing, i);
                }
                raster.setPixels(x, y, width, 1, row);
            }
        }
    }

    private int spareBits(SinglePixelPackedSampleModel packing, int index) {
        return packing == null ? 0 : 8 - packing.getSampleSize(index % channels);
    }

    @DontInline
    private void unpack(int[] pixels, int mask, int rotation, int at) {
        short[] to = data;
        for (int i = 0, step = channels, count = width; i < count; i++, at += step) {
            to[at] = (short) Integer.rotateRight(pixels[i] & mask, rotation);
        }
    }

    @DontInline
    private void pack(int[] pixels, int mask, int rotation, int at) {
        short[] from = data;
        for (int i = 0, step = channels, count = width; i < count; i++, at += step) {
            pixels[i] = pixels[i] & ~mask | Integer.rotateLeft(from[at], rotation) & mask;
        }
    }

    /** The channels are red, green, blue and alpha. */
    static Samples ofColors(BufferedImage image) {
        Samples samples = blankColors(image);
        int[] row = new int[samples.width];
        short[] to = samples.data;
        for (int y = 0, at = 0; y < samples.height; y++) {
            image.getRGB(0, y, row.length, 1, row, 0, row.length);
            for (int argb : row) {
                to[at++] = (short) (argb >> 16 & 255);
                to[at++] = (short) (argb >> 8 & 255);
                to[at++] = (short) (argb & 255);
                to[at++] = (short) (argb >>> 24);
            }
        }
        return samples;
    }

    void storeColors(BufferedImage image) {
        int[] row = new int[width];
        for (int y = 0, at = 0; y < height; y++) {
            for (int x = 0; x < width; x++, at += 4) {
                row[x] = data[at + 3] << 24 | data[at] << 16 | data[at + 1] << 8 | data[at + 2];
            }
            image.setRGB(0, y, width, 1, row, 0, width);
        }
    }
}
