// Checks the standard charsets and two named ones, malformed input, split input, case mapping, normalization and Base64.
// stress: 20
import static java.nio.charset.StandardCharsets.*;

import java.net.URLEncoder;
import java.nio.*;
import java.nio.charset.*;
import java.text.Normalizer;
import java.util.*;

public class Charsets {
    static final HexFormat HEX = HexFormat.of();

    public static void main(String[] args) throws Exception {
        String text = "aé€я😀";
        System.out.println(Charset.defaultCharset() + " " + System.out.charset() + " " + text);
        for (Charset charset : List.of(US_ASCII, ISO_8859_1, UTF_8, UTF_16, UTF_16LE, UTF_32BE, Charset.forName("windows-1252"),
                Charset.forName("KOI8-R"))) {
            byte[] bytes = text.getBytes(charset);
            System.out.println(charset + " " + HEX.formatHex(bytes) + " " + new String(bytes, charset)
                    + " " + HEX.formatHex("x\ud800".getBytes(charset)));
        }
        for (String bad : new String[] {"c080", "e282", "eda080", "f4908080", "41ff42"}) {
            byte[] bytes = HEX.parseHex(bad);
            System.out.print(bad + " " + new String(bytes, UTF_8).chars().mapToObj(Integer::toHexString).toList());
            try {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            } catch (MalformedInputException e) {
                System.out.println(" " + e.getInputLength());
            }
        }

        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.allocate(4);
        CharBuffer out = CharBuffer.allocate(16);
        for (byte b : text.getBytes("utf8")) {
            decoder.decode(in.put(b).flip(), out, false);
            in.compact();
        }
        System.out.println(out.flip());

        long hash = 0;
        for (int at = 0; at < 70; at++) {
            String mostlyAscii = "x".repeat(at) + "ÿ" + "y".repeat(70 - at);
            hash = hash * 31 + Arrays.hashCode(mostlyAscii.getBytes(UTF_8))
                    + new String(mostlyAscii.getBytes(ISO_8859_1), UTF_8).indexOf('\ufffd');
        }
        System.out.println(hash);
        System.out.println("straße ÿ ǆ".toUpperCase(Locale.ROOT) + " " + "ΟΔΟΣ İ".toLowerCase(Locale.ROOT)
                + " " + Character.getType(0x1f600));
        System.out.println(Normalizer.normalize("Åﬁ한", Normalizer.Form.NFKD).length()
                + " " + Normalizer.normalize("e\u0301", Normalizer.Form.NFC));
        String encoded = Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
        System.out.println(encoded + " " + new String(Base64.getDecoder().decode(encoded), UTF_8)
                + " " + URLEncoder.encode(text + " &", UTF_8));
        try { Charset.forName("no-such-charset"); } catch (UnsupportedCharsetException e) { System.out.println(e); }
    }
}
