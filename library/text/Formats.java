package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Date;
import java.util.Formatter;
import java.util.Locale;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import sun.util.locale.provider.CalendarDataUtility;
import sun.util.locale.provider.LocaleProviderAdapter;

/** Separates {@code Formatter}, which nearly every program reaches, from the locale providers and the calendars. */
final class Formats {
    /** An index among a locale's number elements. */
    private static final int MINUS_SIGN = 6;

    private Formats() {}

    @TargetClass(Formatter.class)
    static final class Target_Formatter {
        @Substitute
        private static char getZero(Locale locale) {
            return NumberSymbols.of(locale).zero;
        }

        @Substitute
        private static char getDecimalSeparator(Locale locale) {
            return NumberSymbols.of(locale).decimalSeparator;
        }

        @Substitute
        private static char getGroupingSeparator(Locale locale) {
            return NumberSymbols.of(locale).groupingSeparator;
        }

        /** Only a negative year has this sign. The JDK makes a {@code DecimalFormatSymbols}, which needs currencies. */
        @Substitute
        private static char getMinusSign(Locale locale) {
            if (locale == null) {
                return '-';
            }
            Locale regional = CalendarDataUtility.findRegionOverride(locale);
            Object[] data = LocaleProviderAdapter.getAdapter(DecimalFormatSymbolsProvider.class, regional)
                    .getLocaleResources(regional).getDecimalFormatSymbolsData();
            for (char sign : ((String[]) data[0])[MINUS_SIGN].toCharArray()) {
                if (Character.getType(sign) != Character.FORMAT) {
                    return sign;
                }
            }
            return '-';
        }
    }

    @TargetClass(value = Formatter.class, innerClass = "FormatSpecifier")
    static final class Target_FormatSpecifier {
        /** The bits of {@code Formatter.Flags}. */
        private static final int ZERO_PAD = 1 << 5;
        private static final int GROUP = 1 << 6;

        @Alias
        private char c;

        @Alias
        private native void print(Formatter formatter, String text, Locale locale) throws IOException;

        @Alias
        private native void print(Formatter formatter, Calendar time, char conversion, Locale locale)
                throws IOException;

        @Alias
        private native void print(Formatter formatter, TemporalAccessor time, char conversion, Locale locale)
                throws IOException;

        @Alias
        private native void failConversion(char conversion, Object argument);

        /**
         * Appends digits in the locale's style. The original makes a {@code DecimalFormat} to learn the grouping size.
         */
        @Substitute
        private StringBuilder localizedMagnitude(Formatter formatter, StringBuilder out, CharSequence digits,
                int start, int flags, int width, Locale locale) {
            StringBuilder text = out == null ? new StringBuilder() : out;
            int padAt = text.length();
            NumberSymbols symbols = NumberSymbols.of(locale);
            symbols.appendDigits(text, digits, start, (flags & GROUP) != 0);
            if ((flags & ZERO_PAD) != 0 && width > text.length()) {
                text.insert(padAt, String.valueOf(symbols.zero).repeat(width - text.length()));
            }
            return text;
        }

        @Substitute
        private void printDateTime(Formatter formatter, Object argument, Locale locale) throws IOException {
            if (argument == null) {
                print(formatter, "null", locale);
            } else if (!Parts.dateConversions) {
                throw Unsupported.without("A conversion of a date or time in a format that the build did not see",
                        "-H:+AddDateConversions");
            } else if (argument instanceof Long || argument instanceof Date) {
                Calendar time = Calendar.getInstance(locale == null ? Locale.US : locale);
                time.setTimeInMillis(argument instanceof Date date ? date.getTime() : (Long) argument);
                print(formatter, time, c, locale);
            } else if (argument instanceof Calendar original) {
                Calendar time = (Calendar) original.clone();
                time.setLenient(true);
                print(formatter, time, c, locale);
            } else if (argument instanceof TemporalAccessor time) {
                print(formatter, time, c, locale);
            } else {
                failConversion(c, argument);
            }
        }
    }
}
