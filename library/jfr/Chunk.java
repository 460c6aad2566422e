package rimage.rt.jfr;

import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * One file of a recording: a header and then events. Among the events are the metadata, and checkpoints that hold
 * constant pools. After each {@link #flush} the header describes a complete chunk, which an event stream can read while
 * more is written.
 */
final class Chunk {
    private static final int HEADER_SIZE = 68;
    private static final int STATE_POSITION = 64;
    /** "FLR\0", and version 2.1. */
    private static final long MAGIC = 0x464c5200_0002_0001L;
    private static final int METADATA = 0;
    private static final int CHECKPOINT = 1;
    /** Special values of the header's state byte. Any other value counts the flushes. */
    private static final int FINISHED = 0;
    private static final int UPDATING = 0xff;
    private static final int COMPRESSED_INTEGERS = 1;
    private static final int FINAL = 2;
    /** The kind of checkpoint at which a stream hands over its events. */
    private static final int FLUSHES = 1;
    private static final int BUFFER_SIZE = 64 << 10;

    private final RandomAccessFile file;
    private final Pools pools;
    private final long start;
    private final Bytes buffer = new Bytes();
    private long written = HEADER_SIZE;
    private long checkpointPosition;
    private long metadataPosition;
    private long writtenMetadata;
    private int flushes;

    /** The JDK's description of all types, and a number that distinguishes it from earlier descriptions. */
    record Metadata(long id, byte[] bytes) {}

    Chunk(String path, long start, int stackDepth) throws IOException {
        this.file = new RandomAccessFile(path, "rw");
        this.pools = new Pools(stackDepth);
        this.start = start;
        file.setLength(0);
        writeHeader(start, 1, 0);
    }

    long size() {
        return written + buffer.size;
    }

    void add(Entry entry) throws IOException {
        pools.add(entry.constants);
        buffer.event(entry);
        if (buffer.size >= BUFFER_SIZE) {
            writeBuffer();
        }
    }

    void flush(Metadata metadata, long now) throws IOException {
        describe(metadata, now);
        writeHeader(now, ++flushes % (UPDATING - 1) + 1, 0);
    }

    /** Completes the file. {@code isFinal} tells readers that no chunk follows in the same folder. */
    void finish(Metadata metadata, long now, boolean isFinal) throws IOException {
        try (file) {
            describe(metadata, now);
            writeHeader(now, FINISHED, isFinal ? FINAL : 0);
        }
    }

    private void describe(Metadata metadata, long now) throws IOException {
        if (metadata.id() != writtenMetadata) {
            Bytes event = begin(METADATA, now);
            event.number(metadata.id());
            event.raw(metadata.bytes(), metadata.bytes().length);
            metadataPosition = append(event);
            writtenMetadata = metadata.id();
        }
        Bytes event = begin(CHECKPOINT, now);
        event.number(checkpointPosition == 0 ? 0 : checkpointPosition - size());
        event.raw(FLUSHES, 1);
        pools.writeTo(event);
        checkpointPosition = append(event);
        pools.clear();
        writeBuffer();
    }

    /** Appends an event and returns its position. If the heap is full, the chunk is left unchanged. */
    private long append(Bytes event) {
        long position = size();
        buffer.event(event);
        return position;
    }

    private static Bytes begin(int type, long now) {
        Bytes event = new Bytes();
        event.number(type);
        event.number(now);
        event.number(0);
        return event;
    }

    private void writeBuffer() throws IOException {
        file.seek(written);
        file.write(buffer.bytes, 0, buffer.size);
        written += buffer.size;
        buffer.size = 0;
    }

    /**
     * Rewrites the header. A concurrent reader accepts it only if the state byte is the same before and after reading.
     */
    private void writeHeader(long now, int state, int flags) throws IOException {
        Bytes header = new Bytes();
        for (long field : new long[] {
            MAGIC, written, checkpointPosition, metadataPosition, Clock.epochNanos(start), now - start, start,
            Clock.FREQUENCY,
        }) {
            header.raw(field, Long.BYTES);
        }
        header.raw(UPDATING << 24 | COMPRESSED_INTEGERS | flags, Integer.BYTES);
        if (written > HEADER_SIZE) {
            writeState(UPDATING);
        }
        file.seek(0);
        file.write(header.bytes, 0, header.size);
        writeState(state);
    }

    private void writeState(int state) throws IOException {
        file.seek(STATE_POSITION);
        file.write(state);
    }
}
