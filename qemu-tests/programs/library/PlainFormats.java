// A constant format with only %s, %d, %n and %% needs no Formatter, and gives what one would.
// needs: host
import java.math.BigInteger;
import java.util.Formattable;
import java.util.Formatter;
import java.util.Locale;
import java.util.function.Supplier;

public class PlainFormats {
    @SuppressWarnings("serial")
    static class Cents extends BigInteger {
        Cents(String digits) {
            super(digits);
        }

        @Override
        public String toString() {
            return super.toString() + ".00 cents";
        }
    }

    record Loud(String name, String text) {
        @Override
        public String toString() {
            System.out.println("asked " + name);
            return text;
        }
    }

    record Own() implements Formattable {
        @Override
        public void formatTo(Formatter formatter, int flags, int width, int precision) {
            formatter.format("own %s %d %d %d", formatter.locale(), flags, width, precision);
        }
    }

    static void show(Supplier<String> formatted) {
        try {
            System.out.println(formatted.get().chars().mapToObj(c -> c < 128 ? "" + (char) c : "<" + c + ">").reduce("", String::concat));
        } catch (RuntimeException failure) {
            System.out.println(failure);
        }
    }

    public static void main(String[] args) {
        for (String tag : new String[] {"en-US", "de-DE", "ar-EG"}) {
            Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag(tag));
            show(() -> String.format("%d %d %d", new Cents("-12"), new Cents("12"), new BigInteger("-123456789012345678901")));
            show(() -> String.format("%d %d %d %d%%%n", (byte) -128, (short) 7, Integer.MIN_VALUE, Long.MIN_VALUE));
            show(() -> String.format("%s %d", new Own(), 5));
        }
        show(() -> String.format("%s %d", null, null));
        show(() -> String.format("%s %d", (Object[]) null));
        show(() -> "%s %s".formatted(new Loud("first", null), new Loud("second", "2"), new Loud("unused", "3")));
        show(() -> String.format("%s %d %s", new Loud("before", "1"), 'c', new Loud("after", "2")));
        show(() -> String.format("%d", 1.5));
        show(() -> String.format("%d", new Own()));
        show(() -> String.format("%s %s", new Loud("only", "1")));
    }
}
