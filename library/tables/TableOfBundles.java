package rimage.tables;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Packs bundles with similar keys for {@code rimage.rt.text.Archive}, which describes the format. */
final class TableOfBundles {
    private static final int NEW_TEXT = 0;
    private static final int NEW_ARRAY = 1;
    private static final int NEW_BYTES = 2;
    private static final int REPEATED = 3;

    private final SortedMap<String, Map<String, Object>> bundles = new TreeMap<>();
    private final Map<String, Integer> keys = new LinkedHashMap<>();

    /** Returns the entries of a bundle that has {@code getContents}, in their original order. */
    static Map<String, Object> contents(Class<?> type) throws ReflectiveOperationException {
        var method = type.getDeclaredMethod("getContents");
        method.setAccessible(true);
        Map<String, Object> entries = new LinkedHashMap<>();
        for (Object[] entry : (Object[][]) method.invoke(instance(type))) {
            entries.put((String) entry[0], entry[1]);
        }
        return entries;
    }

    static ResourceBundle instance(Class<?> type) throws ReflectiveOperationException {
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return (ResourceBundle) constructor.newInstance();
    }

    void add(String name, Map<String, Object> entries) {
        bundles.put(name, entries);
    }

    void write(Table tables, String name) throws IOException {
        // The largest bundles decide the order of the keys, so that most entries have the key after their
        // predecessor's.
        bundles.values().stream().sorted((a, b) -> b.size() - a.size())
                .forEach(entries -> entries.keySet().forEach(key -> keys.putIfAbsent(key, keys.size())));
        Encoder keyBlock = new Encoder();
        keyBlock.value(keys.keySet().toArray(String[]::new));

        List<byte[]> blocks = new ArrayList<>(List.of(keyBlock.deflated()));
        for (Map<String, Object> entries : bundles.values()) {
            blocks.add(encode(entries));
        }
        ByteBuffer data = ByteBuffer.allocate(blocks.stream().mapToInt(block -> Integer.BYTES + block.length).sum());
        blocks.forEach(block -> data.putInt(block.length).put(block));
        tables.write(name + ".blocks", data.array());
        tables.write(name + ".names", String.join(";", bundles.keySet()));
    }

    /** Encodes a bundle. All keys come before all values, since similar data compress better together. */
    private byte[] encode(Map<String, Object> entries) throws IOException {
        Encoder block = new Encoder();
        block.number(entries.size());
        int previous = -1;
        for (String key : entries.keySet()) {
            block.number(Math.floorMod(keys.get(key) - previous - 1, keys.size()));
            previous = keys.get(key);
        }
        entries.values().forEach(block::value);
        return block.deflated();
    }

    private static final class Encoder {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final Map<List<String>, Integer> arrays = new HashMap<>();

        void number(int value) {
            for (; value >= 0x80; value >>>= 7) {
                bytes.write(value | 0x80);
            }
            bytes.write(value);
        }

        void text(String text) {
            number(text.length());
            text.chars().forEach(this::number);
        }

        void value(Object value) {
            switch (value) {
                case String text -> {
                    number(NEW_TEXT);
                    text(text);
                }
                case String[] array when arrays.containsKey(Arrays.asList(array)) ->
                        number(REPEATED + arrays.get(Arrays.asList(array)));
                case String[] array -> {
                    arrays.put(Arrays.asList(array), arrays.size());
                    number(NEW_ARRAY);
                    number(array.length);
                    Arrays.stream(array).forEach(this::text);
                }
                case byte[] data -> {
                    number(NEW_BYTES);
                    number(data.length);
                    bytes.writeBytes(data);
                }
                default -> throw new IllegalArgumentException("a bundle holds a " + value.getClass());
            }
        }

        byte[] deflated() throws IOException {
            ByteArrayOutputStream block = new ByteArrayOutputStream();
            block.write(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.size()).array());
            try (Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION, true);
                    DeflaterOutputStream out = new DeflaterOutputStream(block, deflater)) {
                bytes.writeTo(out);
            }
            return block.toByteArray();
        }
    }
}
