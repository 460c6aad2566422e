package rimage.rt.jpeg;

import static rimage.rt.jpeg.Faults.require;

import java.io.IOException;
import javax.imageio.IIOException;

/** An image's size and components. {@code marker} tells how it is coded. */
record Frame(int marker, int precision, int width, int height, Component[] components) {
    /** {@code across} and {@code down} are the sampling factors, and {@code table} is for quantization. */
    record Component(int id, int across, int down, int table) {}

    private static final int MAX_SIZE = 65500;
    private static final int MAX_COMPONENTS = 10;
    private static final int MAX_BLOCKS_IN_UNIT = 10;
    private static final String EMPTY = "Empty JPEG image (DNL not supported)";

    static Frame read(int marker, Source source) throws IOException {
        int length = source.word();
        Frame frame = withSize(marker, source.next(), source.word(), source.word(), source.next());
        require(frame.width > 0 && frame.height > 0 && frame.components.length > 0, EMPTY);
        Faults.requireLength(length == 8 + 3 * frame.components.length);
        for (int i = 0; i < frame.components.length; i++) {
            int id = source.next();
            int factors = source.next();
            frame.components[i] = new Component(id, factors >> 4, factors & 15, source.next());
        }
        return frame;
    }

    private static Frame withSize(int marker, int precision, int height, int width, int components) {
        return new Frame(marker, precision, width, height, new Component[components]);
    }

    void write(Segments to) {
        to.segment(marker, 6 + 3 * components.length).bytes(precision).word(height).word(width);
        to.write(components.length);
        for (Component component : components) {
            to.bytes(component.id, component.across << 4 | component.down, component.table);
        }
    }

    boolean isProgressive() {
        return marker == Segments.PROGRESSIVE_FRAME || marker == Segments.ARITHMETIC_PROGRESSIVE_FRAME;
    }

    void checkLimits() throws IIOException {
        require(width > 0 && height > 0, EMPTY);
        require(width <= MAX_SIZE && height <= MAX_SIZE, "Maximum supported image dimension is 65500 pixels");
        require(precision == 8, "Unsupported JPEG data precision " + precision);
        require(components.length <= MAX_COMPONENTS, "Too many color components: " + components.length + ", max 10");
        for (Component each : components) {
            require(each.across > 0 && each.across <= 4 && each.down > 0 && each.down <= 4, "Bogus sampling factors");
        }
    }

    /** Checks that every sample covers whole pixels. */
    void checkSampling() throws IIOException {
        int across = 1;
        int down = 1;
        for (Component each : components) {
            across = Math.max(across, each.across);
            down = Math.max(down, each.down);
        }
        for (Component each : components) {
            require(across % each.across == 0 && down % each.down == 0, "Fractional sampling not implemented yet");
        }
    }

    static void checkInterleaving(Component... components) throws IIOException {
        int blocks = 0;
        for (Component each : components) {
            blocks += each.across * each.down;
        }
        require(components.length == 1 || blocks <= MAX_BLOCKS_IN_UNIT,
                "Sampling factors too large for interleaved scan");
    }

    boolean hasIds(int first, int second, int third) {
        return components[0].id == first && components[1].id == second && components[2].id == third;
    }
}
