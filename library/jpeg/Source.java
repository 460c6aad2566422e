package rimage.rt.jpeg;

import java.io.IOException;

/** Buffers a JPEG stream. Past its end it gives the marker that ends an image, over and over. */
abstract class Source {
    private final byte[] buffer;
    private int at;
    private int limit;
    private boolean hasEnded;
    private boolean hasWarned;

    /** The buffer starts with {@code filled} bytes of the stream. */
    Source(byte[] buffer, int filled) {
        this.buffer = buffer;
        limit = filled;
    }

    abstract int fill(byte[] buffer) throws IOException;

    abstract void reportEarlyEnd();

    abstract void report(String warning);

    /** As libjpeg does, reports only the first warning about an image. */
    final void warn(String warning) {
        if (!hasWarned) {
            hasWarned = true;
            report(warning);
        }
    }

    final void startImage() {
        hasWarned = false;
        hasEnded = false;
    }

    final boolean hasEnded() {
        return hasEnded;
    }

    final int buffered() {
        return limit - at;
    }

    final void discardBuffer() {
        at = limit;
    }

    private void require() throws IOException {
        if (at < limit) {
            return;
        }
        int count = fill(buffer);
        at = 0;
        limit = Math.min(count, buffer.length);
        if (count <= 0) {
            buffer[0] = (byte) 0xFF;
            buffer[1] = (byte) Segments.END_OF_IMAGE;
            limit = 2;
            hasEnded = true;
            reportEarlyEnd();
        }
    }

    final int next() throws IOException {
        require();
        return buffer[at++] & 0xFF;
    }

    final int word() throws IOException {
        return next() << 8 | next();
    }

    final byte[] bytes(int count) throws IOException {
        byte[] bytes = new byte[Math.max(count, 0)];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) next();
        }
        return bytes;
    }

    /** Stops at the end of the stream. */
    final void skip(int count) throws IOException {
        while (count > buffered()) {
            count -= buffered();
            discardBuffer();
            require();
            if (hasEnded) {
                return;
            }
        }
        at += Math.max(count, 0);
    }

    final int marker() throws IOException {
        for (int skipped = 0; ; skipped += 2) {
            while (next() != 0xFF) {
                skipped++;
            }
            int marker = afterPadding();
            if (marker != 0) {
                if (skipped > 0) {
                    warn("Corrupt JPEG data: " + skipped + " extraneous bytes before marker " + Faults.hex(marker));
                }
                return marker;
            }
        }
    }

    private int afterPadding() throws IOException {
        int value = next();
        while (value == 0xFF) {
            value = next();
        }
        return value;
    }

    /** Copies a scan's coded blocks, and returns the marker after them. */
    final int copyBlocks(Segments to, boolean hasRestarts) throws IOException {
        int marker = copyInterval(to);
        for (int due = 0; hasRestarts && (marker < Segments.BASELINE_FRAME || Segments.isRestart(marker)); ) {
            int ahead = (marker - due) & 7;
            if (marker != Segments.FIRST_RESTART + due) {
                warn("Corrupt JPEG data: found marker " + Faults.hex(marker) + " instead of RST" + due);
            }
            // As in libjpeg, a restart just behind is dropped, and one just ahead means that intervals were lost.
            if (!Segments.isRestart(marker) || ahead >= 6) {
                marker = marker();
                continue;
            }
            to.marker(Segments.FIRST_RESTART + due);
            due = (due + 1) & 7;
            if (ahead == 0 || ahead > 2) {
                marker = copyInterval(to);
            }
        }
        return marker;
    }

    private int copyInterval(Segments to) throws IOException {
        while (true) {
            require();
            int end = at;
            while (end < limit && buffer[end] != (byte) 0xFF) {
                end++;
            }
            to.write(buffer, at, end - at);
            at = end;
            if (end < limit) {
                int marker = afterPadding();
                if (marker != 0) {
                    return marker;
                }
                to.marker(0);
            }
        }
    }
}
