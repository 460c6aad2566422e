package rimage.rt.resources;

import java.io.InputStream;
import java.util.Objects;
import rimage.rt.zip.Zip;

/**
 * Reads a deflated resource. Its blocks are deflated separately, so the stream holds only the current block, can skip
 * to any other, and has no native state that a missing {@code close} would leak.
 */
final class ResourceStream extends InputStream {
    /** Must match the block size in compiler/features, resources.rs. */
    private static final int BLOCK_SIZE = 256 << 10;

    private final byte[] deflated;
    private final int[] blockStarts;
    private final int size;
    private byte[] block;
    private int blockIndex = -1;
    private int position;
    private int mark;

    ResourceStream(byte[] deflated, int[] blockStarts, int size) {
        this.deflated = deflated;
        this.blockStarts = blockStarts;
        this.size = size;
    }

    /** Returns the inflated block that holds the position, which must be before the end. */
    private byte[] currentBlock() {
        int index = position / BLOCK_SIZE;
        if (index != blockIndex) {
            block = Zip.inflate(deflated, blockStarts[index], Math.min(BLOCK_SIZE, size - index * BLOCK_SIZE));
            blockIndex = index;
        }
        return block;
    }

    @Override
    public int read() {
        return position == size ? -1 : currentBlock()[position++ % BLOCK_SIZE] & 0xff;
    }

    @Override
    public int read(byte[] into, int start, int length) {
        Objects.checkFromIndexSize(start, length, into.length);
        if (length > 0 && position == size) {
            return -1;
        }
        int total = Math.min(length, available());
        for (int done = 0, count; done < total; done += count, position += count) {
            count = Math.min(total - done, BLOCK_SIZE - position % BLOCK_SIZE);
            System.arraycopy(currentBlock(), position % BLOCK_SIZE, into, start + done, count);
        }
        return total;
    }

    /** The inherited method would hold the contents in memory twice. */
    @Override
    public byte[] readAllBytes() {
        byte[] rest = new byte[available()];
        read(rest, 0, rest.length);
        return rest;
    }

    @Override
    public long skip(long count) {
        int skipped = (int) Math.max(0, Math.min(count, available()));
        position += skipped;
        return skipped;
    }

    @Override
    public int available() {
        return size - position;
    }

    @Override
    public boolean markSupported() {
        return true;
    }

    @Override
    public void mark(int limit) {
        mark = position;
    }

    @Override
    public void reset() {
        position = mark;
    }
}
