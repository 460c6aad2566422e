package rimage.rt.jpeg;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import javax.imageio.plugins.jpeg.JPEGQTable;
import rimage.rt.annotate.Optional;

/** The state and the natives of ImageIO's JPEG reader. */
final class Reading extends Source {
    private static final int BUFFER_SIZE = 8192;
    private static final int WARNING_NO_EOI = 0;

    private final Target_JPEGImageReader reader;
    private final Tables tables = new Tables();
    private Parser parser;
    private Colors stored;
    private Colors wanted;
    private volatile boolean isAborted;

    /** The pixels to read, and the order of their samples. */
    private record Region(int x, int y, int width, int height, int stepX, int stepY, int[] bands) {}

    private Reading(Target_JPEGImageReader reader) {
        super(new byte[BUFFER_SIZE], 0);
        this.reader = reader;
    }

    @Override
    int fill(byte[] buffer) throws IOException {
        return reader.readInputData(buffer, 0, buffer.length);
    }

    @Override
    void reportEarlyEnd() {
        reader.warningOccurred(WARNING_NO_EOI);
    }

    @Override
    void report(String warning) {
        reader.warningWithMessage(warning);
    }

    /** Leaves the stream after the last byte that was used. */
    private void returnBuffer() throws IOException {
        if (buffered() > 0 && !hasEnded()) {
            reader.pushBack(buffered());
        }
        discardBuffer();
    }

    /** Returns whether the stream has only tables. */
    private boolean readHeader() throws IOException {
        parser = new Parser(this, tables);
        Frame frame = parser.frame;
        if (frame == null) {
            returnBuffer();
            return true;
        }
        stored = Colors.forImageIo(parser);
        wanted = stored.usualPixels();
        reader.setImageData(frame.width(), frame.height(), stored.ordinal(), wanted.ordinal(),
                frame.components().length, parser.profile.join());
        return false;
    }

    /** Each scan is a pass. Only listeners can see a pass before the last, so only for them is one decoded. */
    private void readPasses(int index, Region region, byte[] row, int firstPass, int lastPass, boolean hasListeners)
            throws IOException {
        Codec.Conversion conversion = stored.decodingTo(wanted);
        Scans scans = new Scans(parser);
        int samples = wanted == Colors.UNKNOWN ? parser.frame.components().length : wanted.components;
        Faults.require(samples == region.bands.length, "Invalid argument to native readImage");
        boolean hasMore = true;
        for (int pass = firstPass; hasMore && pass <= lastPass && !(isAborted && pass > firstPass); pass++) {
            if (hasListeners) {
                reader.passStarted(scans.areSeveral ? pass : 0);
            }
            scans.add();
            hasMore = scans.areSeveral && scans.advance();
            if (hasListeners || !hasMore || pass == lastPass) {
                try (Codec.Decoder decoder = scans.decoder(conversion, samples)) {
                    readRows(decoder, region, row, scans.areSeveral);
                }
            }
            if (hasListeners) {
                reader.passComplete();
            }
        }
        if (!isAborted && region.y + region.height == parser.frame.height()) {
            if (!scans.areSeveral) {
                scans.advance();
            }
            returnBuffer();
            if (hasMore) {
                reader.skipPastImage(index);
            }
        }
    }

    private void readRows(Codec.Decoder decoder, Region region, byte[] row, boolean isPass) throws IOException {
        int[] bands = region.bands;
        boolean isPlain = region.stepX == 1 && row.length == region.width * bands.length;
        for (int i = 0; i < bands.length; i++) {
            isPlain &= bands[i] == i;
        }
        byte[] whole = isPlain ? row : new byte[region.width * bands.length];
        int step = Math.min(region.stepX, region.width) * bands.length;
        for (int y = 0; y <= (region.height - 1) / region.stepY && !isAborted; y++) {
            decoder.read(region.y + y * region.stepY, region.x * bands.length, whole);
            for (int from = 0, to = 0; !isPlain && from < whole.length && to < row.length; from += step) {
                for (int band : bands) {
                    row[to++] = whole[from + band];
                }
            }
            reader.acceptPixels(y, isPass);
        }
    }

    /** A handle is 1, or 0 once the reader has been disposed of. */
    @Optional
    @TargetClass(className = "com.sun.imageio.plugins.jpeg.JPEGImageReader")
    static final class Target_JPEGImageReader {
        @Inject
        Reading reading;

        @Alias
        native int readInputData(byte[] buffer, int start, int length) throws IOException;

        @Alias
        native void pushBack(int count) throws IOException;

        @Alias
        native void skipPastImage(int index);

        @Alias
        native void warningOccurred(int code);

        @Alias
        native void warningWithMessage(String message);

        @Alias
        native void setImageData(int width, int height, int stored, int wanted, int components, byte[] profile);

        @Alias
        native void acceptPixels(int y, boolean isPass);

        @Alias
        native void passStarted(int pass);

        @Alias
        native void passComplete();

        Reading reading(long handle) {
            if (handle == 0) {
                throw new IllegalStateException("Attempting to use reader after dispose()");
            }
            return reading;
        }

        @Substitute
        private static void initStatic() {}

        @Substitute
        private long initJPEGImageReader() {
            reading = new Reading(this);
            return 1;
        }

        @Substitute
        private static void disposeReader(long handle) {}

        @Substitute
        private void setSource(long handle) {
            reading(handle).discardBuffer();
        }

        @Substitute
        private void resetReader(long handle) {
            reading(handle).parser = null;
        }

        @Substitute
        private void resetLibraryState(long handle) {
            reading(handle).parser = null;
        }

        @Substitute
        private void clearNativeReadAbortFlag(long handle) {
            reading(handle).isAborted = false;
        }

        @Substitute
        private void abortRead(long handle) {
            reading(handle).isAborted = true;
        }

        @Substitute
        private void setOutColorSpace(long handle, int code) {
            reading(handle).wanted = Colors.values()[code];
        }

        @Substitute
        private boolean readImageHeader(long handle, boolean hasMoved, boolean isOnlyForHeader) throws IOException {
            if (hasMoved) {
                reading(handle).discardBuffer();
            }
            return reading(handle).readHeader();
        }

        @Substitute
        private boolean readImage(int index, long handle, byte[] row, int bandCount, int[] bands, int[] bandSizes,
                int x, int y, int width, int height, int stepX, int stepY, JPEGQTable[] divisors,
                JPEGHuffmanTable[] dcCodes, JPEGHuffmanTable[] acCodes, int firstPass, int lastPass,
                boolean hasListeners) throws IOException {
            Frame frame = reading(handle).parser.frame;
            Faults.require(frame != null && bandCount == bands.length && bandCount <= 4 && firstPass <= lastPass
                    && x + width <= frame.width() && y + height <= frame.height(),
                    "Invalid argument to native readImage");
            if (divisors != null && !reading.tables.hasDivisors(0)) {
                reading.tables.setDivisors(divisors);
            }
            if (dcCodes != null && reading.tables.codes(0) == null) {
                reading.tables.setCodes(dcCodes, acCodes);
            }
            Region region = new Region(x, y, width, height, stepX, stepY, bands);
            reading.readPasses(index, region, row, firstPass, lastPass, hasListeners);
            return reading.isAborted;
        }
    }
}
