package rimage.rt.jpeg;

import java.util.ArrayList;
import java.util.List;
import javax.imageio.IIOException;

/** The numbered parts of an embedded ICC profile. */
final class ProfileChunks {
    private static final String NAME = "ICC_PROFILE\0";
    private static final int NUMBER = NAME.length();
    private static final int COUNT = NUMBER + 1;
    private static final int DATA = COUNT + 1;

    private final List<byte[]> chunks = new ArrayList<>();

    /** Ignores a segment of another kind. More chunks than there are numbers are an error however many follow. */
    void add(byte[] body) {
        if (body.length >= DATA && Parser.startsWith(body, NAME) && chunks.size() <= 256) {
            chunks.add(body);
        }
    }

    /** Returns null if there is no profile. The numbers may start at 0 or 1. */
    byte[] join() throws IIOException {
        byte[][] numbered = new byte[256][];
        int count = 0;
        for (byte[] chunk : chunks) {
            require(count == 0 || count == (chunk[COUNT] & 0xFF), "inconsistent num_markers fields");
            count = chunk[COUNT] & 0xFF;
            int number = chunk[NUMBER] & 0xFF;
            require(number <= count, "bad sequence number");
            require(numbered[number] == null, "duplicate sequence numbers");
            numbered[number] = chunk;
        }
        if (count == 0) {
            return null;
        }
        require(count == chunks.size(), "invalid number of icc markers");
        Segments profile = new Segments();
        for (int i = 0; i < count; i++) {
            byte[] chunk = numbered[numbered[0] == null ? i + 1 : i];
            require(chunk != null, "missing sequence number");
            profile.write(chunk, DATA, chunk.length - DATA);
        }
        require(profile.size() > 0, "found only empty markers");
        return profile.toByteArray();
    }

    private static void require(boolean condition, String fault) throws IIOException {
        Faults.require(condition, "Invalid icc profile: " + fault);
    }
}
