package rimage.rt.icc;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The header and the tags of an ICC profile. It never changes. */
final class IccProfile {
    /** Colour spaces and classes of profile, by their four-letter signatures. */
    static final int XYZ = 0x58595A20;
    static final int LAB = 0x4C616220;
    static final int GRAY = 0x47524159;
    static final int RGB = 0x52474220;
    static final int CMY = 0x434D5920;
    static final int CMYK = 0x434D594B;
    static final int DISPLAY = 0x6D6E7472;
    static final int LINK = 0x6C696E6B;
    static final int ABSTRACT = 0x61627374;

    private static final int HEADER_SIZE = 128;
    private static final int ENTRY_SIZE = 12;

    private final ByteBuffer header;
    private final int[] signatures;
    /** Tags that share their data in the file have the same array. */
    private final byte[][] tags;
    /** Where {@link #toBytes} puts the tags: in their order, as Little CMS does. */
    private final int[] starts;

    private IccProfile(byte[] header, int[] signatures, byte[][] tags) {
        this.header = ByteBuffer.wrap(Arrays.copyOf(header, HEADER_SIZE));
        this.signatures = signatures;
        this.tags = tags;
        starts = new int[tags.length];
        int size = HEADER_SIZE + 4 + ENTRY_SIZE * tags.length;
        for (int i = 0; i < tags.length; i++) {
            int first = 0;
            while (tags[first] != tags[i]) {
                first++;
            }
            starts[i] = first < i ? starts[first] : size;
            size += first < i ? 0 : (tags[i].length + 3) & ~3;
        }
        // The illuminant is always D50, and the header's last bytes are reserved.
        this.header.putInt(0, size).putInt(68, 0xF6D6).putInt(72, 0x10000).putInt(76, 0xD32D).put(100, new byte[28]);
    }

    /** The JDK has checked that the table of tags lies within the data. */
    static IccProfile parse(byte[] data) {
        ByteBuffer file = ByteBuffer.wrap(data);
        int listed = file.getInt(HEADER_SIZE);
        int count = 0;
        int[] signatures = new int[listed];
        long[] places = new long[listed];
        byte[][] tags = new byte[listed][];
        for (int at = HEADER_SIZE + 4; listed > 0; listed--, at += ENTRY_SIZE) {
            int start = file.getInt(at + 4);
            int size = file.getInt(at + 8);
            if (start <= 0 || size <= 0 || size > data.length - start) {
                continue;
            }
            signatures[count] = file.getInt(at);
            places[count] = file.getLong(at + 4);
            for (int earlier = 0; earlier < count; earlier++) {
                if (signatures[earlier] == signatures[count]) {
                    throw new IllegalArgumentException("Invalid profile data");
                }
                if (places[earlier] == places[count]) {
                    tags[count] = tags[earlier];
                }
            }
            if (tags[count] == null) {
                tags[count] = Arrays.copyOfRange(data, start, start + size);
            }
            count++;
        }
        return new IccProfile(data, Arrays.copyOf(signatures, count), Arrays.copyOf(tags, count));
    }

    byte[] header() {
        return header.array().clone();
    }

    byte[] toBytes() {
        ByteBuffer file = ByteBuffer.allocate(header.getInt(0)).put(header.array()).putInt(tags.length);
        for (int i = 0; i < tags.length; i++) {
            file.putInt(signatures[i]).putInt(starts[i]).putInt(tags[i].length).put(starts[i], tags[i]);
        }
        return file.array();
    }

    /** Takes all but the maker's fields: the CMM, the date, the platform and the creator. */
    IccProfile withHeader(byte[] given) {
        IccProfile changed = new IccProfile(header.array(), signatures, tags);
        changed.header.put(8, given, 8, 16).put(44, given, 44, 24).put(84, given, 84, 16);
        return changed;
    }

    /** The tag becomes the first. */
    IccProfile withTag(int signature, byte[] data) {
        int[] newSignatures = new int[tags.length + (has(signature) ? 0 : 1)];
        byte[][] newTags = new byte[newSignatures.length][];
        newSignatures[0] = signature;
        newTags[0] = data.clone();
        for (int from = 0, to = 1; from < tags.length; from++) {
            if (signatures[from] != signature) {
                newSignatures[to] = signatures[from];
                newTags[to++] = tags[from].clone();
            }
        }
        return new IccProfile(header.array(), newSignatures, newTags);
    }

    /** Returns null if the tag is absent. The caller must not change the array. */
    byte[] tag(int signature) {
        for (int i = 0; i < tags.length; i++) {
            if (signatures[i] == signature) {
                return tags[i];
            }
        }
        return null;
    }

    boolean has(int signature) {
        return tag(signature) != null;
    }

    boolean isVersion4() {
        return header.get(8) >= 4;
    }

    int profileClass() {
        return header.getInt(12);
    }

    /** Whether the profile converts in one direction only, and not between a device and a connection space. */
    boolean isLink() {
        return profileClass() == LINK || profileClass() == ABSTRACT;
    }

    int colorSpace() {
        return header.getInt(16);
    }

    int connectionSpace() {
        return header.getInt(20);
    }
}
