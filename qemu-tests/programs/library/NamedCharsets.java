// Checks that charsets beyond the six standard ones, named by constants, are found and convert correctly.
// stress: 10
// needs: host
import java.nio.charset.Charset;
import java.nio.charset.UnsupportedCharsetException;
import java.util.HexFormat;

public class NamedCharsets {
    static void show(Charset charset, String text) {
        byte[] bytes = text.getBytes(charset);
        boolean intact = new String(bytes, charset).equals(text);
        System.out.println(charset.name() + " " + HexFormat.of().formatHex(bytes) + " round trip " + intact);
    }

    public static void main(String[] args) throws Exception {
        show(Charset.forName("cp1252"), "5\u20ac \u201cq\u201d");
        show(Charset.forName("windows-1252"), "\u0416");
        show(Charset.forName("ISO-8859-15"), "\u0153uf \u20ac");
        show(Charset.forName("KOI8-R"), "\u043c\u0438\u0440");
        show(Charset.forName("UTF-32LE"), "a\ud83d\ude00");
        show(Charset.forName("Shift_JIS"), "\u65e5\u672c");
        System.out.println(HexFormat.of().formatHex("\u00e9\u2591".getBytes("IBM437")));
        System.out.println(Charset.isSupported("GBK") + " " + Charset.isSupported("x-made-up"));
        try {
            Charset.forName("x-made-up");
        } catch (UnsupportedCharsetException e) {
            System.out.println("unsupported: " + e.getCharsetName());
        }
    }
}
