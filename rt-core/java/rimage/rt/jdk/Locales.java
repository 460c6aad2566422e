package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Calendar;
import java.util.Formatter;
import java.util.Locale;
import rimage.rt.SystemProperties;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;

/** The default locale, and number formats without the JDK's locale providers, which are megabytes of code and data. */
final class Locales {
    private Locales() {}

    static String property(String key, String category, String fallback) {
        String value = category == null ? null : SystemProperties.initial(key.concat(category));
        value = value == null ? SystemProperties.initial(key) : value;
        return value == null ? fallback : value;
    }

    /** The locale that the run's properties name. {@code category} is a suffix of their keys, or null. */
    static Locale initial(String category) {
        return Locale.of(property("user.language", category, "en"), property("user.country", category, ""),
                property("user.variant", category, ""));
    }

    @TargetClass(Locale.class)
    static final class Target_Locale {
        @Alias
        private static Locale defaultLocale;

        /** The initializer calls it, at build time. The default is chosen when it is first asked for. */
        @Substitute
        private static Locale initDefault() {
            return null;
        }

        @Substitute
        private static Locale initDefault(Locale.Category category) {
            return initial(category == Locale.Category.DISPLAY ? ".display" : ".format");
        }

        @Substitute
        static Locale getDefault() {
            if (defaultLocale == null) {
                defaultLocale = initial(null);
            }
            return defaultLocale;
        }
    }

    /** Locales compare by value. The JDK shares equal ones through concurrent tables of soft references. */
    @TargetClass(value = Locale.class, innerClass = "LocaleCache")
    static final class Target_LocaleCache {
        @Alias
        Target_LocaleCache() {}

        @Alias
        native Locale apply(Object key);

        @Substitute
        static Locale cache(Object key) {
            return new Target_LocaleCache().apply(key);
        }
    }

    @TargetClass(className = "sun.util.locale.BaseLocale")
    static final class Target_BaseLocale {
        @Alias
        private Target_BaseLocale(String language, String script, String region, String variant) {}

        @Alias
        static native String convertOldISOCodes(String language);

        /** The parts stay interned, since the JDK compares them by identity. */
        @Substitute
        static Target_BaseLocale getInstance(String language, String script, String region, String variant) {
            return new Target_BaseLocale(
                    convertOldISOCodes(Target_LocaleUtils.toLowerString(language == null ? "" : language)).intern(),
                    Target_LocaleUtils.toTitleString(script == null ? "" : script).intern(),
                    Target_LocaleUtils.toUpperString(region == null ? "" : region).intern(),
                    variant == null ? "" : variant.intern());
        }
    }

    @TargetClass(className = "sun.util.locale.LocaleUtils")
    static final class Target_LocaleUtils {
        @Alias
        static native String toLowerString(String text);

        @Alias
        static native String toUpperString(String text);

        @Alias
        static native String toTitleString(String text);
    }

    @TargetClass(className = "sun.util.locale.provider.LocaleProviderAdapter")
    static final class Target_LocaleProviderAdapter {
        @Substitute
        @DontInline
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            throw Unsupported.feature("Locale data beyond number formats");
        }
    }

    @TargetClass(DecimalFormatSymbols.class)
    static final class Target_DecimalFormatSymbols {
        @Alias
        private Locale locale;

        @Alias
        private char zeroDigit, groupingSeparator, decimalSeparator, monetarySeparator, monetaryGroupingSeparator;

        @Alias
        private char perMill, percent, digit, patternSeparator, minusSign, exponential;

        @Alias
        private String infinity, NaN, exponentialSeparator, perMillText, percentText, minusSignText;

        @Substitute
        static DecimalFormatSymbols getInstance(Locale locale) {
            return new DecimalFormatSymbols(locale);
        }

        @Substitute
        private void initialize(Locale locale) {
            this.locale = locale;
            decimalSeparator = monetarySeparator = NumberSymbols.decimalSeparator(locale);
            groupingSeparator = monetaryGroupingSeparator = NumberSymbols.groupingSeparator(locale);
            zeroDigit = '0';
            digit = '#';
            patternSeparator = ';';
            infinity = "\u221e";
            NaN = "NaN";
            percent = (percentText = "%").charAt(0);
            perMill = (perMillText = "\u2030").charAt(0);
            minusSign = (minusSignText = "-").charAt(0);
            exponential = (exponentialSeparator = "E").charAt(0);
        }

        @Substitute
        private void initializeCurrency(Locale locale) {
            throw Unsupported.feature("Currency data");
        }
    }

    @TargetClass(NumberFormat.class)
    static final class Target_NumberFormat {
        private static final int NUMBER = 0;
        private static final int PERCENT = 2;
        private static final int INTEGER = 4;

        @Substitute
        private static NumberFormat getInstance(Locale locale, NumberFormat.Style style, int kind) {
            boolean isEnglish = locale.getLanguage().isEmpty() || locale.getLanguage().equals("en");
            if (kind != NUMBER && kind != INTEGER && !(kind == PERCENT && isEnglish)) {
                throw Unsupported.feature("This kind of NumberFormat for the locale " + locale);
            }
            String pattern = kind == PERCENT ? "#,##0%" : "#,##0.###";
            DecimalFormat format = new DecimalFormat(pattern, new DecimalFormatSymbols(locale));
            if (kind == INTEGER) {
                format.setMaximumFractionDigits(0);
                format.setDecimalSeparatorAlwaysShown(false);
                format.setParseIntegerOnly(true);
            }
            return format;
        }
    }

    @TargetClass(DecimalFormat.class)
    static final class Target_DecimalFormat {
        @Substitute
        Target_DecimalFormat() {
            this("#,##0.###");
        }

        @Alias
        Target_DecimalFormat(String pattern) {}
    }

    @TargetClass(Formatter.class)
    static final class Target_Formatter {
        @Substitute
        private static char getZero(Locale locale) {
            return NumberSymbols.zeroDigit(locale);
        }

        @Substitute
        private static char getDecimalSeparator(Locale locale) {
            return NumberSymbols.decimalSeparator(locale);
        }

        @Substitute
        private static char getGroupingSeparator(Locale locale) {
            return NumberSymbols.groupingSeparator(locale);
        }
    }

    @TargetClass(value = Formatter.class, innerClass = "FormatSpecifier")
    static final class Target_FormatSpecifier {
        /** The bits of {@code Formatter.Flags}. */
        private static final int ZERO_PAD = 1 << 5;
        private static final int GROUP = 1 << 6;

        /** Appends digits in the locale's style. The JDK makes a {@code DecimalFormat} to learn the size of a group. */
        @Substitute
        private StringBuilder localizedMagnitude(Formatter formatter, StringBuilder out, CharSequence digits,
                int start, int flags, int width, Locale locale) {
            StringBuilder text = out == null ? new StringBuilder() : out;
            int padAt = text.length();
            char zero = NumberSymbols.zeroDigit(locale);
            int point = start;
            while (point < digits.length() && digits.charAt(point) != '.') {
                point++;
            }
            for (int i = start; i < digits.length(); i++) {
                if ((flags & GROUP) != 0 && i > start && i < point && (point - i) % NumberSymbols.GROUP_SIZE == 0) {
                    text.append(NumberSymbols.groupingSeparator(locale));
                }
                char digit = (char) (digits.charAt(i) - '0' + zero);
                text.append(i == point ? NumberSymbols.decimalSeparator(locale) : digit);
            }
            if ((flags & ZERO_PAD) != 0 && width > text.length()) {
                text.insert(padAt, String.valueOf(zero).repeat(width - text.length()));
            }
            return text;
        }
    }

    @TargetClass(Calendar.class)
    static final class Target_Calendar {
        /** Every {@code String.format} can reach it, through {@code %t}. */
        @Substitute
        @DontInline
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            throw Unsupported.feature("java.util.Calendar");
        }
    }
}
