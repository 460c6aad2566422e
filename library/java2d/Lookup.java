package rimage.rt.java2d;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ByteLookupTable;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.LookupOp;
import java.awt.image.Raster;
import java.awt.image.SinglePixelPackedSampleModel;

/** Replaces samples of 8 bits through a table for each channel. A channel without a table stays as it is. */
final class Lookup implements Filters.Filter {
    private final byte[][] tables = new byte[4][];

    private Lookup() {}

    /** Returns null unless the tables are of bytes, and cover every sample of the source. */
    private static byte[][] tablesFor(LookupOp operation, Raster source) {
        if (!(operation.getTable() instanceof ByteLookupTable table) || table.getOffset() != 0
                || Samples.depth(source) != 8) {
            return null;
        }
        for (byte[] entries : table.getTable()) {
            if (entries.length < 256) {
                return null;
            }
        }
        return table.getTable();
    }

    /** A single table serves every colour, but not the alpha. */
    static Lookup ofImage(LookupOp operation, BufferedImage source, BufferedImage target) {
        byte[][] tables = tablesFor(operation, source.getRaster());
        ColorModel model = source.getColorModel();
        boolean isRgb = model.getColorSpace().getType() == ColorSpace.TYPE_RGB;
        if (tables == null || model.getComponentSize(0) != 8 || !isRgb && !model.equals(target.getColorModel())) {
            return null;
        }
        Lookup lookup = new Lookup();
        for (int band = 0; band < Math.max(tables.length, model.getNumColorComponents()); band++) {
            lookup.tables[band] = tables[tables.length == 1 ? 0 : band];
        }
        return lookup;
    }

    /** The JDK assigns the tables to the bytes of an int from the lowest up, whatever bands those hold. */
    static Lookup ofRaster(LookupOp operation, Raster source) {
        byte[][] tables = tablesFor(operation, source);
        if (tables == null) {
            return null;
        }
        int[] offsets = source.getTransferType() == DataBuffer.TYPE_INT
                && source.getSampleModel() instanceof SinglePixelPackedSampleModel model ? model.getBitOffsets() : null;
        Lookup lookup = new Lookup();
        for (int band = 0; band < source.getNumBands(); band++) {
            int place = offsets == null ? band : offsets[band] / 8;
            lookup.tables[band] = place >= source.getNumBands() ? null : tables[tables.length == 1 ? 0 : place];
        }
        return lookup;
    }

    @Override
    public boolean apply(Samples source, Samples target) {
        short[] from = source.data;
        short[] to = target.data;
        for (int channel = 0; channel < source.channels; channel++) {
            byte[] table = tables[channel];
            for (int i = channel; i < from.length; i += source.channels) {
                to[i] = table == null ? from[i] : (short) (table[from[i]] & 255);
            }
        }
        return true;
    }
}
