package rimage.rt.jpeg;

import static rimage.rt.jpeg.Faults.require;

import java.io.IOException;
import java.util.Arrays;
import javax.imageio.IIOException;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import javax.imageio.plugins.jpeg.JPEGQTable;

/** Quantization and Huffman tables. They outlast an image, since an abbreviated stream leaves them out. */
final class Tables {
    static final int SLOTS = 4;
    /** Added to the slot of a Huffman table that is not for a block's first coefficient. */
    static final int AC = 0x10;

    private static final int MAX_CODE_LENGTH = 16;
    private static final int[] ZIGZAG = zigzag();

    private final int[][] divisors = new int[SLOTS][];
    /** As in a stream: how many codes have each length, and then their values. */
    private final byte[][] codes = new byte[AC + SLOTS][];

    /** A stream lists a block's cells along the diagonals, up and down in turn. */
    private static int[] zigzag() {
        int[] cells = new int[64];
        for (int diagonal = 0, count = 0; diagonal < 15; diagonal++) {
            for (int i = Math.max(0, diagonal - 7); i <= Math.min(diagonal, 7); i++) {
                cells[count++] = diagonal % 2 == 0 ? 8 * (diagonal - i) + i : 8 * i + diagonal - i;
            }
        }
        return cells;
    }

    boolean hasDivisors(int slot) {
        return slot >= 0 && slot < SLOTS && divisors[slot] != null;
    }

    /** In the order of rows. A table that is replaced does not change. */
    int[] divisors(int slot) throws IIOException {
        require(hasDivisors(slot), "Quantization table " + Faults.hex(slot) + " was not defined");
        return divisors[slot];
    }

    /** Returns null if the slot is empty. */
    byte[] codes(int slot) {
        return codes[slot];
    }

    /** Returns a table that a scan uses, once it is known to be a prefix code. */
    byte[] checkedCodes(int kind, int slot) throws IIOException {
        require(slot < SLOTS && codes[kind + slot] != null, "Huffman table " + Faults.hex(slot) + " was not defined");
        byte[] table = codes[kind + slot];
        boolean isValid = true;
        for (int length = 1, used = 0; length <= MAX_CODE_LENGTH; length++) {
            used = 2 * used + (table[length - 1] & 0xFF);
            isValid &= used < 1 << length;
        }
        for (int i = MAX_CODE_LENGTH; kind != AC && i < table.length; i++) {
            isValid &= (table[i] & 0xFF) <= 15;
        }
        require(isValid, "Bogus Huffman table definition");
        return table;
    }

    void setDivisors(JPEGQTable... tables) {
        for (int slot = 0; slot < Math.min(tables.length, SLOTS); slot++) {
            divisors[slot] = tables[slot].getTable();
        }
    }

    void setCodes(JPEGHuffmanTable[] dc, JPEGHuffmanTable[] ac) {
        for (int slot = 0; slot < SLOTS; slot++) {
            setCodes(slot, slot < dc.length ? dc[slot] : null);
            setCodes(AC + slot, slot < ac.length ? ac[slot] : null);
        }
    }

    void setCodes(int slot, byte[] table) {
        codes[slot] = table;
    }

    private void setCodes(int slot, JPEGHuffmanTable table) {
        if (table != null) {
            Segments bytes = new Segments();
            for (short count : Arrays.copyOf(table.getLengths(), MAX_CODE_LENGTH)) {
                bytes.write(count);
            }
            for (short value : table.getValues()) {
                bytes.write(value);
            }
            codes[slot] = bytes.toByteArray();
        }
    }

    void readDivisors(Source source) throws IOException {
        int left = source.word() - 2;
        while (left > 0) {
            int kind = source.next();
            require((kind & 15) < SLOTS, "Bogus DQT index " + (kind & 15));
            int[] table = new int[64];
            for (int cell : ZIGZAG) {
                table[cell] = kind > 15 ? source.word() : source.next();
            }
            divisors[kind & 15] = table;
            left -= kind > 15 ? 129 : 65;
        }
        Faults.requireLength(left == 0);
    }

    void readCodes(Source source) throws IOException {
        int left = source.word() - 2;
        while (left > MAX_CODE_LENGTH) {
            int slot = source.next();
            byte[] counts = source.bytes(MAX_CODE_LENGTH);
            int total = 0;
            for (byte count : counts) {
                total += count & 0xFF;
            }
            left -= 1 + MAX_CODE_LENGTH + total;
            require(total <= 256 && left >= 0, "Bogus Huffman table definition");
            byte[] table = Arrays.copyOf(counts, MAX_CODE_LENGTH + total);
            System.arraycopy(source.bytes(total), 0, table, MAX_CODE_LENGTH, total);
            require((slot & ~AC) < SLOTS, "Bogus DHT index " + (slot & ~AC));
            codes[slot] = table;
        }
        Faults.requireLength(left == 0);
    }

    /** Whether a table needs 16 bits, which a baseline image cannot have. */
    static boolean isWide(int[] divisors) {
        int bits = 0;
        for (int divisor : divisors) {
            bits |= divisor;
        }
        return (char) bits > 0xFF;
    }

    static void writeDivisors(int slot, int[] divisors, Segments to) {
        boolean isWide = isWide(divisors);
        to.segment(Segments.QUANTIZATION_TABLES, isWide ? 129 : 65).write(isWide ? 0x10 + slot : slot);
        for (int cell : ZIGZAG) {
            if (isWide) {
                to.write(divisors[cell] >> 8);
            }
            to.write(divisors[cell]);
        }
    }

    static void writeCodes(int slot, byte[] codes, Segments to) {
        to.segment(Segments.HUFFMAN_TABLES, 1 + codes.length).bytes(slot).writeBytes(codes);
    }

    void writeAll(Segments to) {
        for (int slot = 0; slot < SLOTS; slot++) {
            if (hasDivisors(slot)) {
                writeDivisors(slot, divisors[slot], to);
            }
        }
        for (int i = 0; i < 2 * SLOTS; i++) {
            int slot = i / 2 + i % 2 * AC;
            if (codes[slot] != null) {
                writeCodes(slot, codes[slot], to);
            }
        }
    }
}
