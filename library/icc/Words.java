package rimage.rt.icc;

/** Arithmetic on 16-bit samples. It rounds as Little CMS does, so that results equal HotSpot's. */
final class Words {
    static final int MAX = 0xFFFF;

    private Words() {}

    static int round(double value) {
        return Math.clamp((int) (value + 0.5), 0, MAX);
    }

    static int fromUnit(float value) {
        return round(value * 65535.0);
    }

    static float toUnit(int word) {
        return word / 65535.0f;
    }

    static int fromByte(int value) {
        return (value & 0xFF) * 0x101;
    }

    static int toByte(int word) {
        return (word * 65281 + 0x800000) >>> 24;
    }

    /** Where a word lies among so many equal intervals, as a number with 16 bits of fraction. */
    static int position(int word, int intervals) {
        int scaled = word * intervals;
        return scaled + (scaled + 0x7FFF) / MAX;
    }

    static int between(int low, int high, int fraction) {
        return (char) (low + (((high - low) * fraction + 0x8000) >> 16));
    }
}
