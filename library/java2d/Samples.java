package rimage.rt.java2d;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.SinglePixelPackedSampleModel;
import java.awt.image.WritableRaster;
import java.util.Arrays;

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

    /** Returns how far each band of a packed pixel is from having 8 bits, or null if none is. */
    private int[] shifts(Raster raster) {
        if (isDeep || !(raster.getSampleModel() instanceof SinglePixelPackedSampleModel model)) {
            return null;
        }
        int[] shifts = model.getSampleSize();
        for (int band = 0; band < channels; band++) {
            shifts[band] = 8 - shifts[band];
        }
        return Arrays.equals(shifts, new int[channels]) ? null : shifts;
    }

    static Samples of(Raster raster) {
        Samples samples = blank(raster);
        int[] shifts = samples.shifts(raster);
        int[] row = new int[samples.width * samples.channels];
        for (int y = 0; y < samples.height; y++) {
            raster.getPixels(raster.getMinX(), raster.getMinY() + y, samples.width, 1, row);
            for (int i = 0; i < row.length; i++) {
                samples.data[y * row.length + i] =
                        (short) (shifts == null ? row[i] : row[i] << shifts[i % shifts.length]);
            }
        }
        return samples;
    }

    void store(WritableRaster raster) {
        int[] shifts = shifts(raster);
        int[] row = new int[width * channels];
        for (int y = 0; y < height; y++) {
            for (int i = 0; i < row.length; i++) {
                int sample = data[y * row.length + i] & 0xffff;
                row[i] = shifts == null ? sample : sample >> shifts[i % channels];
            }
            raster.setPixels(raster.getMinX(), raster.getMinY() + y, width, 1, row);
        }
    }

    private static boolean holdsColors(BufferedImage image) {
        return image.getType() == BufferedImage.TYPE_INT_RGB || image.getType() == BufferedImage.TYPE_INT_ARGB;
    }

    /** The channels are red, green, blue and alpha. */
    static Samples ofColors(BufferedImage image) {
        Samples samples = blankColors(image);
        int missingAlpha = image.getColorModel().hasAlpha() ? 0 : 255;
        int[] row = new int[samples.width];
        for (int y = 0, at = 0; y < samples.height; y++) {
            if (holdsColors(image)) {
                image.getRaster().getDataElements(0, y, row.length, 1, row);
            } else {
                image.getRGB(0, y, row.length, 1, row, 0, row.length);
            }
            for (int argb : row) {
                samples.data[at++] = (short) (argb >> 16 & 255);
                samples.data[at++] = (short) (argb >> 8 & 255);
                samples.data[at++] = (short) (argb & 255);
                samples.data[at++] = (short) (argb >>> 24 | missingAlpha);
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
            if (holdsColors(image)) {
                image.getRaster().setDataElements(0, y, width, 1, row);
            } else {
                image.setRGB(0, y, width, 1, row, 0, width);
            }
        }
    }
}
