package rimage.rt.posix;

import rimage.rt.SystemProperties;
import rimage.rt.Words;

/**
 * The properties that name the default locale, from {@code LC_ALL}, {@code LC_MESSAGES}, {@code LC_CTYPE} and {@code
 * LANG}. A value has the form {@code language_COUNTRY.encoding@modifier}.
 */
public final class Localization {
    private static final String FORMAT = ".format";
    private static final String SCRIPTS = " arabic:Arab cyrillic:Cyrl devanagari:Deva iqtelif:Latn latin:Latn"
            + " Arab:Arab Cyrl:Cyrl Deva:Deva Hans:Hans Hant:Hant Latn:Latn Sund:Sund Syrc:Syrc Tfng:Tfng ";
    private static final String VARIANTS = " nynorsk:NY valencia:valencia ";

    private Localization() {}

    /** Null for any other key. One for formats is set only where it differs, and no option gives the plain one. */
    public static String property(String key) {
        if (!key.endsWith(FORMAT)) {
            return part(key, "LC_MESSAGES");
        }
        String plain = key.substring(0, key.length() - FORMAT.length());
        String value = part(plain, "LC_CTYPE");
        return value == null || SystemProperties.isGiven(plain) || value.equals(part(plain, "LC_MESSAGES")) ? null : value;
    }

    private static String part(String key, String category) {
        if (!key.startsWith("user.")) {
            return null;
        }
        String locale = Environment.variable("LC_ALL");
        locale = locale.isEmpty() ? Environment.variable(category) : locale;
        locale = locale.isEmpty() ? Environment.variable("LANG") : locale;
        locale = locale.isEmpty() || locale.equals("C") || locale.equals("POSIX") ? "en_US" : locale;
        String name = Words.at(Words.at(locale, '@', 0), '.', 0);
        String language = Words.at(name, '_', 0);
        String value = key.equals("user.language") ? (language.equals("C") || language.equals("POSIX") ? "en" : language)
                : key.equals("user.country") ? Words.at(name, '_', 1)
                : key.equals("user.script") ? lookUp(SCRIPTS, Words.at(locale, '@', 1))
                : key.equals("user.variant") ? lookUp(VARIANTS, Words.at(locale, '@', 1)) : "";
        return value.isEmpty() ? null : value;
    }

    private static String lookUp(String table, String modifier) {
        int found = table.indexOf(" " + modifier + ":");
        return found < 0 ? "" : Words.at(table.substring(found + modifier.length() + 2), ' ', 0);
    }
}
