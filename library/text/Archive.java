package rimage.rt.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.Builder;
import rimage.rt.Words;
import rimage.rt.zip.Zip;

/**
 * Resource bundles of one kind, each deflated separately and decoded when a program asks for it.
 *
 * <p>A bundle is named {@code PROVIDER:LOCALE}. A block is its inflated length in four bytes, and then raw deflate
 * data, in which numbers have seven bits in each byte. The first block is an array of all keys. A bundle's block has
 * the number of entries, then for each entry the number of keys skipped since the previous entry, and then the values.
 */
final class Archive {
    private static final int NEW_TEXT = 0;
    private static final int NEW_ARRAY = 1;
    private static final int NEW_BYTES = 2;
    /** A tag of at least this value is the index of an earlier array, plus this value. */
    private static final int REPEATED = 3;

    /** {@code ;NAME;NAME;}, in the order of the blocks after the first. */
    private final String names;
    private final byte[][] blocks;
    private volatile String[] keys;

    /** Runs at build time, and keeps the bundles of the languages that the image includes. */
    Archive(String group, String table) {
        byte[] data = Builder.jdkTable(group, table.concat(".blocks"));
        String[] all = Words.of(Builder.jdkText(group, table.concat(".names")), ';');
        StringBuilder kept = new StringBuilder(";");
        List<byte[]> keptBlocks = new ArrayList<>();
        for (int index = -1, start = 0, end; index < all.length; index++, start = end) {
            end = start + Integer.BYTES + length(data, start);
            if (index < 0 || Languages.includes(Words.at(Words.at(all[index], ':', 1), '_', 0))) {
                keptBlocks.add(Arrays.copyOfRange(data, start + Integer.BYTES, end));
                kept.append(index < 0 ? "" : all[index].concat(";"));
            }
        }
        names = kept.toString();
        blocks = keptBlocks.toArray(new byte[0][]);
    }

    private static int length(byte[] data, int at) {
        return data[at] << 24 | (data[at + 1] & 0xff) << 16 | (data[at + 2] & 0xff) << 8 | data[at + 3] & 0xff;
    }

    /** Returns the bundle's pairs of key and value, or null if there is no such bundle. */
    Object[][] contents(String name) {
        int found = names.indexOf(";" + name + ";");
        if (found < 0) {
            return null;
        }
        int index = 1;
        for (int i = 0; i < found; i++) {
            index += names.charAt(i) == ';' ? 1 : 0;
        }
        if (keys == null) {
            keys = (String[]) new Decoder(blocks[0]).value();
        }
        Decoder block = new Decoder(blocks[index]);
        Object[][] entries = new Object[block.number()][2];
        int key = -1;
        for (Object[] entry : entries) {
            key = (key + 1 + block.number()) % keys.length;
            entry[0] = keys[key];
        }
        for (Object[] entry : entries) {
            entry[1] = block.value();
        }
        return entries;
    }

    private static final class Decoder {
        private final byte[] bytes;
        private final List<String[]> arrays = new ArrayList<>();
        private int next;

        Decoder(byte[] block) {
            bytes = Zip.inflate(block, Integer.BYTES, length(block, 0));
        }

        int number() {
            int value = 0;
            for (int shift = 0; ; shift += 7) {
                byte part = bytes[next++];
                value |= (part & 0x7f) << shift;
                if (part >= 0) {
                    return value;
                }
            }
        }

        String text() {
            char[] text = new char[number()];
            for (int i = 0; i < text.length; i++) {
                text[i] = (char) number();
            }
            return new String(text);
        }

        Object value() {
            int tag = number();
            switch (tag) {
                case NEW_TEXT:
                    return text();
                case NEW_ARRAY:
                    String[] array = new String[number()];
                    for (int i = 0; i < array.length; i++) {
                        array[i] = text();
                    }
                    arrays.add(array);
                    return array;
                case NEW_BYTES:
                    int length = number();
                    return Arrays.copyOfRange(bytes, next, next += length);
                default:
                    return arrays.get(tag - REPEATED);
            }
        }
    }
}
