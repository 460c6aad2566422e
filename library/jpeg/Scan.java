package rimage.rt.jpeg;

import static rimage.rt.jpeg.Faults.require;

import java.io.IOException;
import javax.imageio.IIOException;

/**
 * The header of a scan. For each of its components it has the index in the frame, and the two Huffman tables in a byte.
 * A progressive scan has the coefficients from {@code first} to {@code last}, and their bits below {@code high} and
 * down to {@code low}.
 */
record Scan(int[] components, int[] tables, int first, int last, int high, int low) {
    static Scan read(Source source, Frame frame) throws IOException {
        require(frame != null, "Invalid JPEG file structure: SOS before SOF");
        int length = source.word();
        int count = source.next();
        Faults.requireLength(length == 6 + 2 * count && count >= 1 && count <= 4);
        int[] components = new int[count];
        int[] tables = new int[count];
        // Some files give several components the same ID.
        boolean[] isTaken = new boolean[frame.components().length];
        for (int i = 0; i < count; i++) {
            int id = source.next();
            tables[i] = source.next();
            while (isTaken[components[i]] || frame.components()[components[i]].id() != id) {
                require(++components[i] < isTaken.length, "Invalid component ID " + id + " in SOS");
            }
            isTaken[components[i]] = true;
        }
        int first = source.next();
        int last = source.next();
        int bits = source.next();
        return new Scan(components, tables, first, last, bits >> 4, bits & 15);
    }

    /** The scan's indexes count from the frame's component {@code offset}. */
    void write(Frame frame, int offset, Segments to) {
        to.segment(Segments.START_OF_SCAN, 4 + 2 * components.length).write(components.length);
        for (int i = 0; i < components.length; i++) {
            to.bytes(frame.components()[offset + components[i]].id(), tables[i]);
        }
        to.bytes(first, last, high << 4 | low);
    }

    boolean isWhole() {
        return first == 0 && last == 63 && high == 0 && low == 0;
    }

    Scan asWhole() {
        return new Scan(components, tables, 0, 63, 0, 0);
    }

    boolean usesDcTables() {
        return first == 0 && high == 0;
    }

    boolean usesAcTables() {
        return last > 0;
    }

    void checkProgression() throws IIOException {
        boolean hasValidBand = first == 0 ? last == 0 : first <= last && last < 64 && components.length == 1;
        require(hasValidBand && (high == 0 || low == high - 1) && low <= 13,
                "Invalid progressive parameters Ss=" + first + " Se=" + last + " Ah=" + high + " Al=" + low);
    }
}
