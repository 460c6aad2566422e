package rimage.rt.jpeg;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.io.InputStream;
import javax.imageio.IIOException;
import rimage.rt.annotate.Optional;
import sun.awt.image.ImageFormatException;

/** The natives of the JPEG decoder behind {@code Toolkit}'s images. It delivers a progressive image once, whole. */
final class ToolkitReading extends Source {
    private final InputStream stream;

    private ToolkitReading(InputStream stream, byte[] buffer) {
        super(buffer, 0);
        this.stream = stream;
    }

    @Override
    int fill(byte[] buffer) throws IOException {
        return stream.read(buffer, 0, buffer.length);
    }

    @Override
    void reportEarlyEnd() {
        warn("Premature end of JPEG file");
    }

    @Override
    void report(String warning) {
        System.err.println(warning);
    }

    private void deliver(Target_JPEGImageDecoder to) throws IOException {
        Parser parser = new Parser(this, new Tables());
        Frame frame = parser.frame;
        Faults.require(frame != null, "JPEG datastream contains no image");
        Colors stored = Colors.of(parser);
        Colors wanted = stored == Colors.GREY ? Colors.GREY : Colors.RGB;
        Scans scans = new Scans(parser);
        to.sendHeaderInfo(frame.width(), frame.height(), wanted == Colors.GREY, false, scans.areSeveral);
        Codec.Conversion conversion = stored.decodingTo(wanted);
        do {
            scans.add();
        } while (scans.areSeveral && scans.advance());
        byte[] row = new byte[frame.width() * wanted.components];
        int[] packed = new int[frame.width()];
        try (Codec.Decoder decoder = scans.decoder(conversion, wanted.components)) {
            for (int y = 0; y < frame.height(); y++) {
                decoder.read(y, 0, row);
                if (!(wanted == Colors.GREY ? to.sendPixels(row, y) : to.sendPixels(pack(row, packed), y))) {
                    return;
                }
            }
        }
        if (!scans.areSeveral) {
            scans.advance();
        }
    }

    private static int[] pack(byte[] rgb, int[] pixels) {
        for (int x = 0; x < pixels.length; x++) {
            pixels[x] = (rgb[3 * x] & 0xFF) << 16 | (rgb[3 * x + 1] & 0xFF) << 8 | rgb[3 * x + 2] & 0xFF;
        }
        return pixels;
    }

    @Optional
    @TargetClass(className = "sun.awt.image.JPEGImageDecoder")
    static final class Target_JPEGImageDecoder {
        @Alias
        native boolean sendHeaderInfo(int width, int height, boolean isGrey, boolean hasAlpha, boolean hasPasses);

        @Alias
        native boolean sendPixels(int[] pixels, int y);

        @Alias
        native boolean sendPixels(byte[] pixels, int y);

        @Substitute
        private static void initIDs(Class<?> stream) {}

        @Substitute
        private void readImage(InputStream stream, byte[] buffer) throws ImageFormatException, IOException {
            try {
                new ToolkitReading(stream, buffer).deliver(this);
            } catch (IIOException fault) {
                throw new ImageFormatException(fault.getMessage());
            }
        }
    }
}
