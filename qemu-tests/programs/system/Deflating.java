// stress: 200
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Compressed bytes are HotSpot's, for every level, strategy, flush and size of buffer. */
public class Deflating {
    static final int[] FLUSHES = {Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH};

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 120;
        for (int seed = 0; seed < rounds; seed++) {
            System.out.println(seed + ": " + session(new Random(seed * 0x9e3779b97f4a7c15L), seed % 11 - 1));
        }
        badData();
        checksums();
    }

    static byte[] data(Random random, int size) {
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; ) {
            int end = Math.min(size, at + 1 + random.nextInt(1 << random.nextInt(17)));
            int kind = random.nextInt(5);
            int distance = 1 + random.nextInt(1 << random.nextInt(16));
            for (; at < end; at++) {
                bytes[at] = (byte) switch (kind) {
                    case 0 -> random.nextInt();
                    case 1 -> "etaoin shrdlu".charAt(random.nextInt(1 + random.nextInt(13)));
                    // So skewed that the best code would be longer than the format allows.
                    case 2 -> (int) (Math.log(1 - random.nextDouble()) * -2.1) * 7 + random.nextInt(2);
                    case 3 -> at < distance || random.nextInt(40) == 0 ? random.nextInt() : bytes[at - distance];
                    default -> at < distance ? 0 : bytes[at - distance];
                };
            }
        }
        return bytes;
    }

    static String session(Random random, int level) throws DataFormatException {
        byte[] input = data(random, random.nextInt(1 << 4 + random.nextInt(16)));
        byte[] dictionary = random.nextInt(4) == 0 ? data(random, 3 + random.nextInt(1 << random.nextInt(17))) : null;
        boolean isRaw = random.nextBoolean();
        boolean isEventful = random.nextBoolean();
        int room = 8 + random.nextInt(1 << random.nextInt(19));
        ByteBuffer output = random.nextBoolean() ? ByteBuffer.allocate(room) : ByteBuffer.allocateDirect(room);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();

        Deflater deflater = new Deflater(level, isRaw);
        if (random.nextBoolean()) {
            deflater.setInput(input);
            deflater.deflate(new byte[100]);
            deflater.reset();
        }
        if (dictionary != null) {
            deflater.setDictionary(dictionary);
        }
        int most = 1 << 3 + random.nextInt(18);
        for (int at = 0, count; at < input.length; at += count) {
            count = Math.min(input.length - at, 1 + random.nextInt(most));
            if (isEventful && random.nextInt(6) == 0) {
                deflater.setLevel(random.nextInt(10));
                deflater.setStrategy(random.nextInt(3));
            }
            deflater.setInput(input, at, count);
            int flush = isEventful && random.nextInt(5) == 0 ? FLUSHES[random.nextInt(2)] : Deflater.NO_FLUSH;
            while (drain(deflater, output, flush, packed) == room || !deflater.needsInput()) {}
        }
        deflater.finish();
        while (!deflater.finished()) {
            drain(deflater, output, Deflater.NO_FLUSH, packed);
        }
        String result = "level " + level + ", " + input.length + " -> " + packed.size() + " "
                + Arrays.hashCode(packed.toByteArray()) + " " + deflater.getAdler();
        deflater.end();

        Inflater inflater = new Inflater(isRaw);
        if (isRaw && dictionary != null) {
            inflater.setDictionary(dictionary);
        }
        inflater.setInput(packed.toByteArray());
        ByteBuffer unpacked = ByteBuffer.allocate(input.length + 1);
        while (!inflater.finished()) {
            if (inflater.inflate(unpacked) == 0 && inflater.needsDictionary()) {
                result += " wants " + inflater.getAdler();
                inflater.setDictionary(dictionary);
            }
        }
        boolean isSame = unpacked.flip().equals(ByteBuffer.wrap(input));
        result += " " + isSame + " " + inflater.getRemaining() + " " + inflater.getAdler();
        inflater.end();
        return result;
    }

    static int drain(Deflater deflater, ByteBuffer output, int flush, ByteArrayOutputStream packed) {
        byte[] bytes = new byte[deflater.deflate(output.clear(), flush)];
        output.flip().get(bytes);
        packed.writeBytes(bytes);
        return bytes.length;
    }

    static void badData() {
        byte[][] inputs = {
            {1, 2, 3}, {0x78, (byte) 0x9c, 7}, {0x78, (byte) 0x9c, 1, 1, 0, 1, 0}, {0x79, 0x18, 0},
            {0x78, (byte) 0x9c, 0x4b, 4, 0, 0, 0, 0, 0}, {0x78, (byte) 0x9c, 0x4b, 4, 0x42, 0, 0, 0},
        };
        for (byte[] input : inputs) {
            try (Inflater inflater = new Inflater()) {
                inflater.setInput(input);
                try {
                    System.out.println(inflater.inflate(new byte[10]));
                } catch (DataFormatException e) {
                    System.out.println(e.getMessage() + " after " + inflater.getBytesWritten());
                }
                inflater.setDictionary(input);
            } catch (IllegalArgumentException e) {
                System.out.println("no dictionary is wanted");
            }
        }
        try {
            new Deflater(10);
        } catch (IllegalArgumentException e) {
            System.out.println("no level 10");
        }
    }

    static void checksums() {
        byte[] bytes = data(new Random(1), 3_000_000);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (java.util.zip.Checksum checksum : new java.util.zip.Checksum[] {new CRC32(), new Adler32()}) {
            for (int length : new int[] {0, 1, 15, 16, 5553, bytes.length - 3}) {
                checksum.update(bytes, 3, length);
                checksum.update(-length);
                checksum.update(direct.limit(2 + length).position(2));
                System.out.println(checksum.getValue());
            }
        }
    }
}
