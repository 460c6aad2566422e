package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.math.BigInteger;
import java.util.Formattable;
import java.util.Formatter;
import java.util.IllegalFormatConversionException;
import java.util.Locale;
import java.util.MissingFormatArgumentException;

/**
 * A small replacement for {@code String.format}. The compiler calls it when the format is a constant with only plain
 * %s, %d, %n and %%.
 */
final class PlainFormats {
    private PlainFormats() {}

    /** Formats with a format that has no %d, and so needs no locale. */
    static String texts(String format, Object[] arguments) {
        return format(format, arguments, NumberSymbols.PLAIN);
    }

    static String numbers(String format, Object[] arguments) {
        return format(format, arguments, NumberSymbols.of(Locale.getDefault(Locale.Category.FORMAT)));
    }

    private static String format(String format, Object[] arguments, NumberSymbols symbols) {
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            if (arguments[i] instanceof Formattable) {
                return new Formatter().format(format, arguments).toString();
            }
        }
        StringBuilder text = new StringBuilder();
        int start = 0;
        int used = 0;
        for (int at; (at = format.indexOf('%', start)) >= 0; start = at + 2) {
            text.append(format, start, at);
            char conversion = format.charAt(at + 1);
            if (conversion == '%' || conversion == 'n') {
                text.append(conversion == '%' ? "%" : System.lineSeparator());
            } else if (arguments != null && used == arguments.length) {
                throw new MissingFormatArgumentException(format.substring(at, at + 2));
            } else {
                append(text, conversion, arguments == null ? null : arguments[used++], symbols);
            }
        }
        return text.append(format, start, format.length()).toString();
    }

    private static void append(StringBuilder text, char conversion, Object argument, NumberSymbols symbols) {
        if (conversion == 's' || argument == null) {
            text.append(argument);
            return;
        }
        String digits;
        if (argument instanceof BigInteger number) {
            // Make the same calls as Formatter, since a subclass of BigInteger could observe them.
            text.append(number.signum() == -1 ? "-" : "");
            digits = number.abs().toString();
        } else if (argument instanceof Integer || argument instanceof Long || argument instanceof Short
                || argument instanceof Byte) {
            long number = ((Number) argument).longValue();
            text.append(number < 0 ? "-" : "");
            digits = Long.toString(number).substring(number < 0 ? 1 : 0);
        } else {
            throw new IllegalFormatConversionException(conversion, argument.getClass());
        }
        symbols.appendDigits(text, digits, 0, false);
    }

    @TargetClass(IllegalFormatConversionException.class)
    static final class Target_IllegalFormatConversionException {
        @Alias
        private char c;

        @Alias
        private Class<?> arg;

        /** The original would pull in {@code Formatter} after all. */
        @Substitute
        String getMessage() {
            return c + " != " + arg.getName();
        }
    }
}
