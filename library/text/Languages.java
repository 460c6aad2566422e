package rimage.rt.text;

import java.util.Locale;
import rimage.rt.BuildOptions;

/** The languages whose data the image has: all, unless {@code -H:IncludeLocales} names some. */
final class Languages {
    /** The included languages in the form {@code ,de,fr,}, or null for all. */
    private static final String INCLUDED = included();

    private Languages() {}

    private static String included() {
        String[] tags = BuildOptions.locales();
        if (tags == null) {
            return null;
        }
        StringBuilder list = new StringBuilder(",,en,");
        for (String tag : tags) {
            String language = current(Locale.forLanguageTag(tag.replace('_', '-')).getLanguage());
            // These languages take most of their data from another language.
            list.append(language).append(switch (language) {
                case "no", "nb", "nn" -> ",no,nb,nn,";
                case "ht" -> ",fr,";
                default -> ",";
            });
        }
        return list.toString();
    }

    static boolean includes(String language) {
        return INCLUDED == null || INCLUDED.contains("," + language + ",");
    }

    /** Returns a language's current code, which the tables use even under {@code java.locale.useOldISOCodes}. */
    static String current(String language) {
        return language.equals("iw") ? "he" : language.equals("in") ? "id" : language.equals("ji") ? "yi" : language;
    }

    /** Returns the part of a bundle's name that follows the base name and an underscore. */
    static String suffix(Locale locale) {
        StringBuilder name = new StringBuilder(current(locale.getLanguage()));
        if (!locale.getScript().isEmpty()) {
            name.append('_').append(locale.getScript());
        }
        if (!locale.getCountry().isEmpty() || !locale.getVariant().isEmpty()) {
            name.append('_').append(locale.getCountry());
        }
        return (locale.getVariant().isEmpty() ? name : name.append('_').append(locale.getVariant())).toString();
    }
}
