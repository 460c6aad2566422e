package rimage.rt.jdk;

import java.util.Locale;
import rimage.rt.Unsupported;

/** The separators of the locales that an image can format numbers for. In all else they agree with the root. */
final class NumberSymbols {
    static final int GROUP_SIZE = 3;

    /** Each row is a decimal separator, a grouping separator, and the locales that use them. */
    private static final String[] ROWS = {
        ".,  en en_US en_GB en_CA en_IE en_NZ en_SG en_PH en_HK en_IN en_IL ja ja_JP ko ko_KR zh zh_CN es_MX es_US ",
        ",. de de_DE es es_ES it it_IT nl nl_NL pt pt_BR tr tr_TR ",
        ",\u202f fr fr_FR ",
        ",\u00a0 fr_CA pl pl_PL cs cs_CZ ",
    };

    private static Locale lastLocale;
    private static String lastRow;

    private NumberSymbols() {}

    static char zeroDigit(Locale locale) {
        row(locale);
        return '0';
    }

    static char decimalSeparator(Locale locale) {
        return row(locale).charAt(0);
    }

    static char groupingSeparator(Locale locale) {
        return row(locale).charAt(1);
    }

    /** To {@code Formatter}, null means no localization. */
    private static String row(Locale locale) {
        if (locale == null || locale == Locale.ROOT || locale == Locale.US || locale == Locale.ENGLISH) {
            return ROWS[0];
        }
        if (locale != lastLocale) {
            lastRow = search(locale);
            lastLocale = locale;
        }
        return lastRow;
    }

    private static String search(Locale locale) {
        String name = " " + locale + " ";
        for (String row : ROWS) {
            if (row.contains(name)) {
                return row;
            }
        }
        throw Unsupported.feature("Formatting numbers for the locale " + locale);
    }
}
