package rimage.rt.jpeg;

import static rimage.rt.jpeg.Faults.require;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads the markers of one image. It accepts what the JDK's libjpeg accepts, and fails with its messages. */
final class Parser {
    final Source source;
    final Tables tables;
    final ProfileChunks profile = new ProfileChunks();
    Frame frame;
    /** The scan whose blocks come next, or null at the end of the image. */
    Scan scan;
    int restartInterval;
    boolean isJfif;
    /** The colour transform that Adobe's segment names, or -1. */
    int adobeTransform = -1;

    /** Reads up to the first blocks. A stream that has only tables leaves no frame. */
    Parser(Source source, Tables tables) throws IOException {
        this.source = source;
        this.tables = tables;
        source.startImage();
        int start = source.word();
        require(start == (0xFF00 | Segments.START_OF_IMAGE),
                "Not a JPEG file: starts with " + Faults.hex(start >> 8) + " " + Faults.hex(start & 0xFF));
        readToScan(source.marker());
        if (frame != null) {
            require(scan != null, "Invalid JPEG file structure: missing SOS marker");
            frame.checkLimits();
        }
    }

    /** Goes on from a marker that has been read. */
    void readToScan(int marker) throws IOException {
        for (; marker != Segments.START_OF_SCAN && marker != Segments.END_OF_IMAGE; marker = source.marker()) {
            readSegment(marker);
        }
        scan = marker == Segments.START_OF_SCAN ? Scan.read(source, frame) : null;
    }

    private void readSegment(int marker) throws IOException {
        switch (marker) {
            case Segments.BASELINE_FRAME, Segments.EXTENDED_FRAME, Segments.PROGRESSIVE_FRAME,
                    Segments.ARITHMETIC_FRAME, Segments.ARITHMETIC_PROGRESSIVE_FRAME -> {
                require(frame == null, "Invalid JPEG file structure: two SOF markers");
                frame = Frame.read(marker, source);
            }
            case Segments.HUFFMAN_TABLES -> tables.readCodes(source);
            case Segments.QUANTIZATION_TABLES -> tables.readDivisors(source);
            case Segments.RESTART_INTERVAL -> {
                Faults.requireLength(source.word() == 4);
                restartInterval = source.word();
            }
            case Segments.JFIF -> {
                byte[] body = startOfBody();
                if (body.length >= 14 && startsWith(body, "JFIF\0")) {
                    isJfif = true;
                    checkRevision(body[5] & 0xFF, body[6] & 0xFF);
                }
            }
            case Segments.ADOBE -> {
                byte[] body = startOfBody();
                if (body.length >= 12 && startsWith(body, "Adobe")) {
                    adobeTransform = body[11] & 0xFF;
                }
            }
            case Segments.ICC_PROFILE -> profile.add(source.bytes(source.word() - 2));
            case Segments.ARITHMETIC_TABLES, Segments.NUMBER_OF_LINES, Segments.COMMENT ->
                source.skip(source.word() - 2);
            default -> skipSegment(marker);
        }
    }

    private void skipSegment(int marker) throws IOException {
        require(marker != Segments.START_OF_IMAGE, "Invalid JPEG file structure: two SOI markers");
        require((marker & ~15) != Segments.BASELINE_FRAME, "Unsupported JPEG process: SOF type " + Faults.hex(marker));
        if ((marker & ~15) == Segments.JFIF) {
            source.skip(source.word() - 2);
        } else if (!Segments.isRestart(marker) && marker != Segments.TEMPORARY) {
            source.warn("Unsupported marker type " + Faults.hex(marker));
        }
    }

    private void checkRevision(int major, int minor) {
        if (major != 1) {
            source.warn("Warning: unknown JFIF revision number " + major + (minor < 10 ? ".0" : ".") + minor);
        }
    }

    /** Returns as much of an application's segment as identifies it, and skips the rest. */
    private byte[] startOfBody() throws IOException {
        int size = source.word() - 2;
        byte[] start = source.bytes(Math.min(size, 14));
        source.skip(size - start.length);
        return start;
    }

    /** The body must be long enough. */
    static boolean startsWith(byte[] body, String name) {
        return Arrays.equals(body, 0, name.length(), name.getBytes(StandardCharsets.ISO_8859_1), 0, name.length());
    }
}
