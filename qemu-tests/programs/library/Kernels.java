// The parts of the class library that run as vector code or with special instructions, at every length around their limits.
// stress: 20000
// older-cpu: Nehalem max
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Formattable;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Kernels {
    static final Random RANDOM = new Random(2);
    static long sum;

    static void note(Object... values) {
        sum = sum * 1_000_003 + Arrays.deepHashCode(values);
    }

    static void report(String name) {
        System.out.println(name + " " + sum);
        sum = 0;
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static void texts() {
        for (int length = 0; length < 70; length++) {
            for (int odd = 0; odd <= length; odd++) {
                for (char letter : new char[] {'x', '\u00e9', '\u20ac'}) {
                    char[] chars = new char[length + 1];
                    Arrays.fill(chars, 'a');
                    chars[odd] = letter;
                    String text = new String(chars, 0, length);
                    String plain = "a".repeat(length);
                    byte[] encoded = text.getBytes(UTF_8);
                    note(text, text.equals(plain), text.compareTo(plain), text.indexOf(letter), text.indexOf(letter, odd / 2),
                            text.indexOf("a" + letter + "a", odd / 3), text.indexOf('\u0178'), text.toCharArray(), encoded,
                            new String(encoded, UTF_8), new String(encoded, ISO_8859_1), text + '\u03c0',
                            text.substring(odd / 2, odd), new StringBuilder(text).append('\u03c0').substring(0, length),
                            UTF_8.encode(java.nio.CharBuffer.wrap(chars)), Arrays.mismatch(chars, plain.toCharArray()));
                }
            }
            note(bytes(length), RANDOM.ints(length).toArray());
        }
        report("texts");
    }

    /** Texts of two letters have many near matches. */
    static void searches() {
        for (String letters : new String[] {"ab", "a\u00e9", "a\u0161", "\u0161\u0261"}) {
            for (int length = 0; length < 100; length++) {
                StringBuilder builder = new StringBuilder();
                RANDOM.ints(length, 0, 8).forEach(choice -> builder.append(letters.charAt(choice / 7)));
                String text = builder.toString();
                for (int start = 0; start <= length; start += 1 + length / 9) {
                    String wanted = text.substring(start, Math.min(start + 1 + RANDOM.nextInt(24), length));
                    int end = RANDOM.nextInt(start, length + 1);
                    note(text.indexOf(wanted), text.indexOf(wanted, start / 2), text.indexOf(wanted, start / 4, end),
                            text.indexOf(wanted + letters.charAt(1)), builder.indexOf(wanted, start / 3),
                            builder.indexOf(wanted + '\0'), text.indexOf("aa\u0061"));
                }
            }
        }
        report("searches");
    }

    static void numbers() {
        for (int exponent = 0; exponent < Long.SIZE; exponent++) {
            for (long edge : new long[] {1L << exponent, BigInteger.TEN.pow(exponent).longValue()}) {
                for (long number : new long[] {edge - 1, edge, edge + 1, 1 - edge, -edge, -1 - edge}) {
                    note(Long.toString(number), "<" + (int) number + ">");
                }
            }
        }
        int[] sizes = {1, 31, 33, 64, 65, 96, 127, 129, 500, 1024, 2047, 2560, 4100, 17000};
        for (int first : sizes) {
            BigInteger ones = BigInteger.ONE.shiftLeft(first).subtract(BigInteger.ONE);
            for (int second : sizes) {
                BigInteger a = new BigInteger(first, RANDOM), b = new BigInteger(second, RANDOM);
                note(a.multiply(b), a.multiply(a), ones.multiply(b), ones.multiply(ones), b.modPow(BigInteger.valueOf(65537), ones));
                if (second < 500) {
                    note(b.modPow(b, a.setBit(0)), ones.subtract(BigInteger.ONE).modPow(b, ones));
                }
            }
            double x = RANDOM.nextDouble();
            note(Math.fma(x, x, -x * x), Math.fma((float) x, 3f, -1f), Math.fma(Double.POSITIVE_INFINITY, 0, x));
        }
        report("numbers");
    }

    static void checksums() throws Exception {
        for (int length = 0; length < 70_000; length += 1 + length / (length < 700 ? 40 : 1)) {
            byte[] data = bytes(length + 3);
            for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
                checksum.update(data, 3, length);
                checksum.update(ByteBuffer.allocateDirect(length + 3).put(data).flip().position(1));
                note(checksum.getValue());
            }
            for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256"}) {
                note(MessageDigest.getInstance(name).digest(data));
            }
        }
        report("checksums");
    }

    static void ciphers() throws Exception {
        for (int length = 0; length < 600; length += 1 + length / 10) {
            SecretKeySpec key = new SecretKeySpec(bytes(16 + length % 3 * 8), "AES");
            byte[] data = bytes(length), counter = bytes(16);
            Arrays.fill(counter, length % 15, 15, (byte) -1);
            for (String mode : new String[] {"GCM/NoPadding", "CTR/NoPadding", "CBC/PKCS5Padding"}) {
                var parameters = mode.startsWith("GCM") ? new GCMParameterSpec(128, counter, 0, 12) : new IvParameterSpec(counter);
                Cipher cipher = Cipher.getInstance("AES/" + mode);
                cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
                byte[] secret = Arrays.copyOf(data, length + 32);
                int head = cipher.update(data, 0, length / 7, secret, 0);
                int size = head + cipher.doFinal(secret, length / 7, length - length / 7, secret, head);
                cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                note(secret, cipher.doFinal(secret, 0, size));
            }
            Cipher chaCha = Cipher.getInstance("ChaCha20");
            // Some of the counters come close to 2^32.
            int block = length % 3 == 0 ? length : length % 3 == 1 ? Integer.MAX_VALUE - 3 : -30 - length % 8;
            chaCha.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(32), "ChaCha20"), new ChaCha20ParameterSpec(bytes(12), block));
            note(chaCha.update(data), chaCha.update(data), chaCha.doFinal(data));
        }
        report("ciphers");
    }

    static void base64() {
        for (int length = 0; length < 1_000_000; length += 1 + (length < 200 ? 0 : length * 15)) {
            boolean isForUrls = length % 2 == 0;
            byte[] data = bytes(length), text = (isForUrls ? Base64.getUrlEncoder().withoutPadding() : Base64.getEncoder()).encode(data);
            Base64.Decoder decoder = isForUrls ? Base64.getUrlDecoder() : Base64.getDecoder();
            note(text, decoder.decode(text), Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(data)));
            try {
                text[RANDOM.nextInt(text.length)] = (byte) "=+-\n\u00e9".charAt(length % 5);
                note(decoder.decode(text));
            } catch (IllegalArgumentException failure) {
                note(failure.getMessage());
            }
        }
        report("base64");
    }

    static void sorts() {
        double[] special = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY};
        for (int length = 3; length < 400_000; length += 1 + (length < 70 ? length / 8 : length * 7)) {
            int[] ints = new int[length];
            long[] longs = new long[length];
            float[] floats = new float[length];
            double[] doubles = new double[length];
            for (int i = 0; i < length; i++) {
                ints[i] = (int) (longs[i] = RANDOM.nextLong() >> RANDOM.nextInt(64));
                floats[i] = (float) (doubles[i] = i % 5 == 0 ? special[RANDOM.nextInt(4)] : RANDOM.nextDouble() - 0.5);
            }
            Arrays.sort(ints, 1, length - 1);
            Arrays.sort(longs);
            Arrays.sort(floats, 2, length);
            Arrays.sort(doubles);
            note(ints, longs, floats, doubles);
        }
        report("sorts");
    }

    static void show(Supplier<String> formatting) {
        try {
            System.out.println(formatting.get());
        } catch (IllegalFormatException failure) {
            System.out.println(failure);
        }
    }

    static void formats() {
        Formattable shy = (formatter, flags, width, precision) -> formatter.format("shy");
        show(() -> String.format("%s, %s%n%d%% %d %d %d", "a", null, -5, Long.MIN_VALUE, BigInteger.TEN.pow(30), null, "spare"));
        show(() -> "%s %d".formatted((Object[]) null) + "%s!".formatted(shy));
        show(() -> String.format("%s %d", 1));
        show(() -> String.format("%d", 1.5));
        Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("en-u-nu-arab"));
        show(() -> String.format("%d %s", (short) -120, 120));
    }

    public static void main(String[] args) throws Exception {
        texts();
        searches();
        numbers();
        checksums();
        ciphers();
        base64();
        sorts();
        formats();
    }
}
