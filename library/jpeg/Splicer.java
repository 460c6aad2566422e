package rimage.rt.jpeg;

import java.io.IOException;
import java.util.Arrays;

/** Moves the scans from the encoder's files into an image whose frame and tables the program chose. */
final class Splicer extends Source {
    Splicer(byte[] files) {
        super(files, files.length);
    }

    @Override
    int fill(byte[] buffer) {
        throw new InternalError("The JPEG encoder's output ends early");
    }

    @Override
    void reportEarlyEnd() {}

    @Override
    void report(String warning) {
        throw new InternalError(warning);
    }

    /** Writes each Huffman table that a scan needs, unless a reader has it from {@code known}. */
    void copyScans(Frame frame, Tables known, Segments to) throws IOException {
        for (int first = 0; buffered() > 0; first++) {
            Parser file = new Parser(this, new Tables());
            for (boolean isFirstScan = first == 0; file.scan != null; isFirstScan = false) {
                for (int tables : file.scan.tables()) {
                    copyCodes(tables >> 4, file.tables, known, to);
                    copyCodes(Tables.AC + (tables & 15), file.tables, known, to);
                }
                if (isFirstScan && file.restartInterval > 0) {
                    to.segment(Segments.RESTART_INTERVAL, 2).word(file.restartInterval);
                }
                file.scan.write(frame, first, to);
                file.readToScan(copyBlocks(to, file.restartInterval > 0));
            }
        }
    }

    private static void copyCodes(int slot, Tables from, Tables known, Segments to) {
        if (!Arrays.equals(from.codes(slot), known.codes(slot))) {
            known.setCodes(slot, from.codes(slot));
            Tables.writeCodes(slot, from.codes(slot), to);
        }
    }
}
