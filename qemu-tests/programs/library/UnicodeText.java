// Case mapping in context, normalization, bidirectional text, character names and international domain names.
// stress: 0
import java.net.IDN;
import java.text.Bidi;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

public class UnicodeText {
    public static void main(String[] args) {
        int[] alphabet = ("\u03a3\u03a3\u03a3AIiJj\u0130\u00cc\u0391 .'-_:,1\u00ad\u0301\u0307\u0323\u0345\u0483\u05b0\u1dc0\u20d2"
                + "\u3042\u4e00\u200d\ud801\udc00\ud834\udd85").codePoints().toArray();
        for (String language : new String[] {"en", "tr", "az", "lt", "el"}) {
            Random random = new Random(3);
            int digest = 0;
            for (int i = 0; i < 20_000; i++) {
                int[] points = random.ints(1 + random.nextInt(6), 0, alphabet.length).map(index -> alphabet[index]).toArray();
                String text = new String(points, 0, points.length);
                digest = digest * 31 + (text.toLowerCase(Locale.of(language)) + text.toUpperCase(Locale.of(language))).hashCode();
            }
            System.out.println(language + " " + digest);
        }

        StringBuilder plane = new StringBuilder();
        int marks = 0;
        for (int c = 0; c < 0x20000; c++) {
            plane.appendCodePoint(c);
            marks = marks * 31 + ("I" + Character.toString(c) + "\u0307").toLowerCase(Locale.of("tr")).length();
        }
        System.out.println(marks);
        for (Normalizer.Form form : Normalizer.Form.values()) {
            System.out.println(form + " " + Normalizer.normalize(plane, form).hashCode() + " " + Normalizer.isNormalized("\u00e9", form));
        }

        Bidi bidi = new Bidi("abc \u05d0\u05d1 (12) d", Bidi.DIRECTION_DEFAULT_LEFT_TO_RIGHT);
        System.out.println(bidi.getRunCount() + " " + bidi.getRunLevel(1) + " " + bidi.getRunLimit(1));
        System.out.println(Character.getName(0x1f600) + " " + Character.codePointOf("greek small letter pi") + " " + Character.UnicodeScript.of(0x3042));
        System.out.println("\u2603".matches("\\N{SNOWMAN}") + " " + Pattern.compile("e\u0301", Pattern.CANON_EQ).matcher("\u00e9").matches());
        for (String pattern : new String[] {"\\N{NO SUCH}", "\\N{open", "\\Nx"}) {
            try {
                Pattern.compile(pattern);
            } catch (PatternSyntaxException e) {
                System.out.println(e.getDescription() + " " + e.getIndex());
            }
        }
        System.out.println(IDN.toASCII("B\u00fccher.example") + " " + IDN.toUnicode("xn--mnchen-3ya.example"));
    }
}
