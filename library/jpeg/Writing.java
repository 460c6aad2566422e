package rimage.rt.jpeg;

import static rimage.rt.jpeg.Faults.require;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import javax.imageio.plugins.jpeg.JPEGQTable;
import rimage.rt.annotate.Optional;

/** The natives of ImageIO's JPEG writer. The encoder chooses the Huffman tables and the scans. */
final class Writing {
    private Writing() {}

    private static int frameMarker(Frame.Component[] components, Tables tables, boolean isProgressive)
            throws IOException {
        boolean isWide = false;
        for (Frame.Component component : components) {
            isWide |= Tables.isWide(tables.divisors(component.table()));
        }
        return isProgressive ? Segments.PROGRESSIVE_FRAME : isWide ? Segments.EXTENDED_FRAME : Segments.BASELINE_FRAME;
    }

    private static void writeDivisors(Frame frame, Tables tables, Segments to) throws IOException {
        boolean[] isWritten = new boolean[Tables.SLOTS];
        for (Frame.Component component : frame.components()) {
            if (!isWritten[component.table()]) {
                isWritten[component.table()] = true;
                Tables.writeDivisors(component.table(), tables.divisors(component.table()), to);
            }
        }
    }

    /** Moves every so many pixels to the start of the row, and scales their samples to 8 bits. */
    private static void normalize(byte[] row, int width, int step, int bands, int[] bandSizes) {
        for (int band = 0; band < bands; band++) {
            int max = (1 << bandSizes[band]) - 1;
            for (int x = 0; x < width && (step > 1 || max < 0xFF); x++) {
                row[x * bands + band] = (byte) (((row[x * step * bands + band] & 0xFF) * 0xFF + max / 2) / max);
            }
        }
    }

    /** A handle is 1, or 0 once the writer has been disposed of. */
    @Optional
    @TargetClass(className = "com.sun.imageio.plugins.jpeg.JPEGImageWriter")
    static final class Target_JPEGImageWriter {
        @Inject
        volatile boolean isAborted;

        @Alias
        native void writeOutputData(byte[] data, int start, int length) throws IOException;

        @Alias
        native void writeMetadata() throws IOException;

        @Alias
        native void grabPixels(int y);

        static void checkHandle(long handle) {
            if (handle == 0) {
                throw new IllegalStateException("Attempting to use writer after dispose()");
            }
        }

        void writeSegments(Segments segments) throws IOException {
            writeOutputData(segments.array(), 0, segments.size());
        }

        @Substitute
        private static void initWriterIDs(Class<?> divisors, Class<?> codes) {}

        @Substitute
        private long initJPEGImageWriter() {
            return 1;
        }

        @Substitute
        private static void disposeWriter(long handle) {}

        @Substitute
        private void setDest(long handle) {
            resetWriter(handle);
        }

        @Substitute
        private void resetWriter(long handle) {
            checkHandle(handle);
            isAborted = false;
        }

        @Substitute
        private void abortWrite(long handle) {
            checkHandle(handle);
            isAborted = true;
        }

        @Substitute
        private void writeTables(long handle, JPEGQTable[] divisors, JPEGHuffmanTable[] dcCodes,
                JPEGHuffmanTable[] acCodes) throws IOException {
            checkHandle(handle);
            Tables tables = new Tables();
            if (divisors != null) {
                tables.setDivisors(divisors);
            }
            if (dcCodes != null) {
                tables.setCodes(dcCodes, acCodes);
            }
            Segments stream = new Segments().marker(Segments.START_OF_IMAGE);
            tables.writeAll(stream);
            writeSegments(stream.marker(Segments.END_OF_IMAGE));
        }

        @Substitute
        private boolean writeImage(long handle, byte[] row, int givenColors, int storedColors, int bands,
                int[] bandSizes, int sourceWidth, int width, int height, int stepX, int stepY, JPEGQTable[] divisors,
                boolean writesDivisors, JPEGHuffmanTable[] dcCodes, JPEGHuffmanTable[] acCodes, boolean writesCodes,
                boolean optimizes, boolean isProgressive, int scanCount, int[] scans, int[] ids, int[] across,
                int[] down, int[] slots, boolean hasMetadata, int restartInterval) throws IOException {
            checkHandle(handle);
            require(bands <= 4 && width >= 0 && width <= sourceWidth && height >= 0,
                    "Invalid argument to native writeImage");
            Frame.Component[] components = new Frame.Component[bands];
            for (int i = 0; i < bands; i++) {
                require(bandSizes[i] > 0 && bandSizes[i] <= 8, "Invalid Image");
                components[i] = new Frame.Component(ids[i], across[i], down[i], slots[i]);
            }
            Colors given = Colors.values()[givenColors];
            Colors stored = Colors.values()[storedColors];
            require(given == Colors.UNKNOWN || given.components == bands, "Bogus input colorspace");
            Codec.Conversion conversion = stored.encodingFrom(given);
            Tables tables = new Tables();
            tables.setDivisors(JPEGQTable.K1Div2Luminance, JPEGQTable.K2Div2Chrominance);
            tables.setDivisors(divisors);
            if (!writesCodes && dcCodes != null) {
                tables.setCodes(dcCodes, acCodes);
            }
            Frame frame = new Frame(frameMarker(components, tables, isProgressive), 8, width, height, components);
            frame.checkLimits();
            Frame.checkInterleaving(components);
            frame.checkSampling();

            writeSegments(new Segments().marker(Segments.START_OF_IMAGE));
            if (hasMetadata) {
                writeMetadata();
            }
            byte[] files;
            try (Codec.Encoder encoder = new Codec.Encoder(frame)) {
                for (int y = 0; y < height; y++) {
                    if (isAborted) {
                        return true;
                    }
                    grabPixels(y * stepY);
                    normalize(row, width, stepX, bands, bandSizes);
                    encoder.put(y, row);
                }
                files = encoder.finish(conversion, tables, restartInterval, optimizes || isProgressive);
            }
            Segments stream = new Segments();
            if (writesDivisors) {
                writeDivisors(frame, tables, stream);
            }
            frame.write(stream);
            new Splicer(files).copyScans(frame, tables, stream);
            writeSegments(stream.marker(Segments.END_OF_IMAGE));
            return isAborted;
        }
    }
}
