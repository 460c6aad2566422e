package rimage.rt.posix.locale;

import rimage.rt.Builder;
import rimage.rt.Words;
import rimage.rt.lang.SystemProperties;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.process.Environment;

/**
 * The properties that name the default locale, from {@code LC_ALL}, {@code LC_MESSAGES}, {@code LC_CTYPE} and {@code
 * LANG}. A value has the form {@code language_COUNTRY.encoding@modifier}.
 */
public final class Localization {
    private static final String FORMAT = ".format";
    private static final String SCRIPTS = " arabic:Arab cyrillic:Cyrl devanagari:Deva iqtelif:Latn latin:Latn"
            + " Arab:Arab Cyrl:Cyrl Deva:Deva Hans:Hans Hant:Hant Latn:Latn Sund:Sund Syrc:Syrc Tfng:Tfng ";
    private static final String VARIANTS = " nynorsk:NY valencia:valencia ";
    private static final String CATEGORIES = "LC_CTYPE LC_NUMERIC LC_TIME LC_COLLATE LC_MONETARY LC_MESSAGES LC_PAPER"
            + " LC_NAME LC_ADDRESS LC_TELEPHONE LC_MEASUREMENT LC_IDENTIFICATION";

    private static volatile boolean isChecked;
    private static boolean isInstalled;

    private Localization() {}

    /**
     * Returns null for a key that does not name part of a locale. A key that ends in {@code .format} has a value only
     * if that differs from the plain key's, and no option has set the plain key.
     */
    public static String property(String key) {
        if (!key.endsWith(FORMAT)) {
            return part(key, "LC_MESSAGES");
        }
        String plain = key.substring(0, key.length() - FORMAT.length());
        String value = part(plain, "LC_CTYPE");
        boolean isSet = value != null && !SystemProperties.isGiven(plain) && !value.equals(part(plain, "LC_MESSAGES"));
        return isSet ? value : null;
    }

    private static String part(String key, String category) {
        if (!key.equals("user.language") && !key.equals("user.country") && !key.equals("user.script")
                && !key.equals("user.variant")) {
            return null;
        }
        String locale = isInstalled() ? named(category) : "C";
        locale = locale.equals("C") || locale.equals("POSIX") ? "en_US" : locale;
        String name = Words.at(Words.at(locale, '@', 0), '.', 0);
        String language = Words.at(name, '_', 0);
        String value = key.equals("user.language")
                ? (language.equals("C") || language.equals("POSIX") ? "en" : language)
                : key.equals("user.country") ? Words.at(name, '_', 1)
                : key.equals("user.script") ? lookUp(SCRIPTS, Words.at(locale, '@', 1))
                : lookUp(VARIANTS, Words.at(locale, '@', 1));
        return value.isEmpty() ? null : value;
    }

    private static String named(String category) {
        String locale = Environment.variable("LC_ALL");
        locale = locale.isEmpty() ? Environment.variable(category) : locale;
        locale = locale.isEmpty() ? Environment.variable("LANG") : locale;
        return locale.isEmpty() ? "C" : locale;
    }

    /** The C library uses the environment's locales only if those of all categories are installed. */
    private static boolean isInstalled() {
        if (Builder.isBuilding()) {
            return true;
        } else if (!isChecked) {
            boolean hasAll = true;
            String last = "C";
            for (String category : Words.of(CATEGORIES, ' ')) {
                String locale = named(category);
                hasAll = hasAll && (locale.equals(last) || PosixPlatform.current().hasLocale(locale, category));
                last = locale;
            }
            isInstalled = hasAll;
            isChecked = true;
        }
        return isInstalled;
    }

    private static String lookUp(String table, String modifier) {
        int found = table.indexOf(" " + modifier + ":");
        return found < 0 ? "" : Words.at(table.substring(found + modifier.length() + 2), ' ', 0);
    }
}
