// Checks String.format, number printing and parsing, DecimalFormat and MessageFormat in the default, root and US locales.
// stress: 50
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.*;
import java.time.LocalDateTime;
import java.util.*;

public class Formatting {
    public static void main(String[] args) throws ParseException {
        System.out.printf("[%5d] [%-5d] [%05d] [%+d] [%,d] [%(d]%n", 42, 42, -42, 42, Long.MIN_VALUE, -7);
        System.out.printf("[%x] [%#X] [%o] [%x] [%,d]%n", -1, 255L, 8, (byte) -1, BigInteger.TEN.pow(21));
        System.out.printf("[%8s] [%-8S] [%.2s] [%c] [%b] [%b] [%%] [%2$s] [%<s]%n", "héllo", "straße", "abc", 0x1f600, null, "x");
        for (double d : new double[] {0.0, -0.0, 0.125, 2.675, 999999.5, 1e-7, 1e21, Double.MIN_VALUE, Double.NaN,
                Double.NEGATIVE_INFINITY})
            System.out.println(String.format(Locale.ROOT, "%.2f | %<,.0f | %<e | %<.3g | %<a | %<s", d));
        System.out.println("%.30f %10.3f".formatted(new BigDecimal(0.1), 1.0005f));
        System.out.println(String.format(Locale.US, "%tF %<tT %<tA %<tb %<tj", LocalDateTime.of(2024, 2, 29, 13, 5, 9)));

        for (String text : new String[] {"2.2250738585072011e-308", "1e23", "9007199254740993", "0x1.8p1", " 1.5f ", "1e400", "1_0"}) {
            try {
                System.out.println(Double.parseDouble(text) + " " + Float.parseFloat(text));
            } catch (NumberFormatException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println(Long.toString(Long.MIN_VALUE, 36) + " " + Long.toUnsignedString(-1) + " " + Integer.parseInt("-٤٢")
                + " " + Integer.decode("#ff"));

        DecimalFormat decimal = new DecimalFormat("#,##0.00;(#)", DecimalFormatSymbols.getInstance(Locale.ROOT));
        System.out.println(decimal.format(1234567.125) + " " + decimal.format(-0.375) + " " + decimal.parse("(1,000.50)"));
        System.out.println(NumberFormat.getCurrencyInstance(Locale.US).format(1999.5)
                + " " + NumberFormat.getPercentInstance(Locale.US).format(0.256));
        MessageFormat message = new MessageFormat("{0}''s {1,choice,0#no files|1#one file|1<{1,number,integer} files}", Locale.US);
        for (int n : new int[] {0, 1, 12000}) System.out.println(message.format(new Object[] {"Ada", n}));

        for (String bad : new String[] {"%d", "%q", "%s %s", "%-s"}) {
            try { String.format(bad, "text"); } catch (IllegalFormatException e) { System.out.println(e); }
        }
    }
}
