// The parts of the class library that run as vector code or with special instructions, at every length around their limits.
// stress: 20000
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Formattable;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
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

    static void numbers() {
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
        for (int length = 0; length < 700; length += 1 + length / 40) {
            byte[] data = bytes(length + 3);
            CRC32 crc = new CRC32();
            crc.update(data, 3, length);
            crc.update(ByteBuffer.allocateDirect(length + 3).put(data).flip());
            note(crc.getValue(), MessageDigest.getInstance("SHA-256").digest(data), MessageDigest.getInstance("SHA-224").digest(data));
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
        }
        report("ciphers");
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
        numbers();
        checksums();
        ciphers();
        formats();
    }
}
