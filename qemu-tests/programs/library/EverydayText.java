// Checks formatting, parsing, scanning, case mapping and charsets, in every locale whose number symbols an image has.
// stress: 500
// needs: host
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Scanner;
import java.util.UUID;
import java.util.regex.Pattern;

public class EverydayText {
    static final String LOCALES = "und en en-US en-GB en-CA en-IE en-NZ en-SG en-PH en-HK en-IN en-IL ja ja-JP ko ko-KR zh zh-CN es-MX"
            + " es-US de de-DE es es-ES it it-IT nl nl-NL pt pt-BR tr tr-TR fr fr-FR fr-CA pl pl-PL cs cs-CZ";

    public static void main(String[] args) throws Exception {
        System.out.printf("%5d|%-5s|%05.1f|%x|%,d|%(,.2f|%+010d|%e|%g|%b|%c|%10.3S|%%%n", 42, "ab", 3.14159, -1, Long.MIN_VALUE,
                -1234.5, 77, 12345.678, 0.00012345, null, 0x1f600, "string");
        System.out.printf("%,.3f %,d %a %2$o %<X%n", new BigDecimal("1e10"), BigInteger.TEN.pow(21), 0.5);
        for (String tag : LOCALES.split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
            System.out.println(String.format(locale, "%s %,015.2f %,d ", locale, -1234567.891, 1000)
                    + NumberFormat.getInstance(locale).format(-9876543.21987) + " " + NumberFormat.getIntegerInstance(locale).format(2.5)
                    + " " + symbols.getNaN() + symbols.getInfinity() + symbols.getExponentSeparator() + symbols.getPerMill());
        }
        System.out.println(new DecimalFormat("#,##0.00;(#)").format(-1234.567) + " " + new DecimalFormat().parse("1,234.5")
                + " " + NumberFormat.getPercentInstance().format(0.256) + " " + new DecimalFormat("0.0E0").format(12345));

        Scanner scanner = new Scanner("12 -7 3.5 1,000 word\nrest of line\n");
        System.out.println(scanner.nextInt() + scanner.nextLong() + scanner.nextDouble() + scanner.nextInt() + scanner.next()
                + scanner.nextLine() + scanner.hasNextInt() + scanner.nextLine() + scanner.hasNext());
        System.out.println(new BufferedReader(new StringReader("a\r\nb\n\nc")).lines().toList());

        System.out.println(Pattern.compile("(?<key>\\p{L}+)=(\\d+)", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                .matcher("größe=12, β=3").replaceAll(match -> match.group("key").toUpperCase() + ":" + match.group(2)));
        System.out.println("ΟΔΟΣ ΣΑΣ.Σ Σ Α-Σ ΑΣ'Α Α1Σ".toLowerCase() + " " + "straße ǆ ŉ".toUpperCase() + " " + "İ".toLowerCase().length());
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.of("tr", "TR"));
        System.out.println("TITLE".toLowerCase() + " " + "mini".toUpperCase() + " " + "%.1f".formatted(1.5) + " " + Locale.getDefault());
        Locale.setDefault(before);
        StringBuilder marked = new StringBuilder();
        for (char mark = '\u02ff'; mark <= '\u0370'; mark++) marked.append("I" + mark + "\u0307 J" + mark + " i" + mark + "\u0307 ");
        for (Locale locale : new Locale[] {Locale.of("tr"), Locale.of("lt")}) {
            System.out.println(marked.toString().toLowerCase(locale).hashCode() + " " + marked.toString().toUpperCase(locale).hashCode());
        }

        for (String name : new String[] {"utf8", "latin1", "ASCII", "UTF-16", "utf-16le", "UnicodeBigUnmarked"}) {
            byte[] bytes = "é€😀".getBytes(name);
            System.out.println(Charset.forName(name) + " " + HexFormat.of().formatHex(bytes) + " "
                    + new BufferedReader(new InputStreamReader(new java.io.ByteArrayInputStream(bytes), name)).readLine());
        }
        System.out.println(Charset.isSupported("no-such") + " " + Charset.defaultCharset() + " " + Base64.getEncoder().encodeToString(new byte[] {1, 2}));

        System.out.println(BigDecimal.TWO.sqrt(new MathContext(40)).setScale(30, RoundingMode.HALF_EVEN) + " "
                + BigInteger.valueOf(3).pow(20_000).toString().hashCode() + " " + BigInteger.TWO.pow(127).nextProbablePrime());
        for (double value : new double[] {0, -0.0, 1, -1.5, 0.1, 0x1.001p-3, Double.MIN_VALUE, Double.MIN_NORMAL / 2, Double.MAX_VALUE, Double.NaN}) {
            System.out.println(Double.toHexString(value) + " " + Float.toHexString((float) value) + String.format(" %.3a", value));
        }
        try {
            System.out.println(Character.toChars(0x1f600).length + " " + Locale.of("IW", "il").equals(Locale.forLanguageTag("he-IL")));
            Character.toChars(0xabcdef);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
        System.out.println(Double.parseDouble("0x1.8p1") + " " + 1e-7f + " " + Long.toUnsignedString(-1, 36) + " " + UUID.randomUUID().version());
    }
}
