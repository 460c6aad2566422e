package rimage.rt.jpeg;

import static rimage.rt.jpeg.Faults.require;

import java.io.IOException;
import rimage.rt.jpeg.Codec.Conversion;

/** Collects the scans of an image into a stream for the decoder, with all that they need and nothing else. */
final class Scans {
    final boolean areSeveral;
    private final Parser parser;
    /** The frame with its components numbered in order, each with a table of its own. */
    private final Frame frame;
    /** A component keeps the table that it had at its first scan. */
    private final int[][] divisors;
    private final Segments blocks = new Segments();
    private int nextMarker;

    Scans(Parser parser) throws IOException {
        this.parser = parser;
        Frame given = parser.frame;
        given.checkSampling();
        require(given.marker() <= Segments.PROGRESSIVE_FRAME,
                "Sorry, there are legal restrictions on arithmetic coding");
        Frame.Component[] components = given.components().clone();
        for (int i = 0; i < components.length; i++) {
            boolean isAlone = components.length == 1;
            components[i] = new Frame.Component(
                    i + 1, isAlone ? 1 : components[i].across(), isAlone ? 1 : components[i].down(), i);
            require(components[i].across() != 3, "A horizontal sampling factor of 3 is not supported by rimage");
        }
        int marker = given.isProgressive() ? Segments.PROGRESSIVE_FRAME : Segments.EXTENDED_FRAME;
        frame = new Frame(marker, 8, given.width(), given.height(), components);
        divisors = new int[components.length][];
        areSeveral = given.isProgressive() || parser.scan.components().length < components.length;
    }

    /** Takes in the scan that the parser has reached. */
    void add() throws IOException {
        Scan scan = parser.scan;
        Frame.Component[] components = new Frame.Component[scan.components().length];
        for (int i = 0; i < components.length; i++) {
            components[i] = parser.frame.components()[scan.components()[i]];
        }
        Frame.checkInterleaving(components);
        for (int index : scan.components()) {
            if (divisors[index] == null) {
                divisors[index] = parser.tables.divisors(parser.frame.components()[index].table());
            }
        }
        if (frame.isProgressive()) {
            scan.checkProgression();
        } else if (!scan.isWhole()) {
            parser.source.warn("Invalid SOS parameters for sequential JPEG");
            scan = scan.asWhole();
        }
        for (int tables : scan.tables()) {
            if (scan.usesDcTables()) {
                addCodes(0, tables >> 4);
            }
            if (scan.usesAcTables()) {
                addCodes(Tables.AC, tables & 15);
            }
        }
        blocks.segment(Segments.RESTART_INTERVAL, 2).word(parser.restartInterval);
        scan.write(frame, 0, blocks);
        nextMarker = parser.source.copyBlocks(blocks, parser.restartInterval > 0);
        if (parser.source.hasEnded() && !isIntact()) {
            parser.source.warn("Corrupt JPEG data: premature end of data segment");
        }
    }

    private void addCodes(int kind, int slot) throws IOException {
        Tables.writeCodes(kind + slot, parser.tables.checkedCodes(kind, slot), blocks);
    }

    private boolean isIntact() {
        try (var decoder = new Codec.Decoder(stream(), Conversion.LUMA, frame.width(), true)) {
            return decoder.advanceTo(frame.height() - 1);
        }
    }

    /** Reads the markers after a scan, and returns whether there is another. */
    boolean advance() throws IOException {
        parser.readToScan(nextMarker);
        require(areSeveral || parser.scan == null, "Didn't expect more than one scan");
        return parser.scan != null;
    }

    /** Returns a decoder of the scans so far, for pixels of so many samples. */
    Codec.Decoder decoder(Conversion conversion, int samples) {
        return new Codec.Decoder(stream(), conversion, frame.width() * samples, false);
    }

    private Segments stream() {
        Segments stream = new Segments().marker(Segments.START_OF_IMAGE);
        for (int i = 0; i < divisors.length; i++) {
            Tables.writeDivisors(i, divisors[i] == null ? new int[64] : divisors[i], stream);
        }
        frame.write(stream);
        stream.write(blocks.array(), 0, blocks.size());
        return stream.marker(Segments.END_OF_IMAGE);
    }
}
