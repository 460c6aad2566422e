package rimage.tables;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sun.util.locale.provider.JRELocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter;

/**
 * Writes the bundles of the JDK's locale providers, grouped by the kinds that {@code rimage.rt.text.LocaleBundles} asks
 * for.
 */
final class Locales {
    private static final Pattern BUNDLE =
            Pattern.compile("sun/(?:text|util)/resources/(cldr/)?(ext/)?([A-Za-z]+)(?:_(\\w+))?\\.class");
    private static final Pattern NUMBER_KEY =
            Pattern.compile("(.*\\.)?Number(Elements|Patterns)|DefaultNumberingSystem");
    /** The keys that {@code DateFormatSymbols} must have, and those that name a zone by its offset. */
    private static final Pattern DATE_NAME_KEY = Pattern.compile(
            "(Month|Day)(Names|Abbreviations)|AmPmMarkers|Eras|DateTimePatternChars"
            + "|timezone\\.(gmt|gmtZero|hour)Format");
    private static final Map<String, String> NEW_CODES = Map.of("iw", "he", "in", "id", "ji", "yi");

    private final Map<String, TableOfBundles> kinds = new TreeMap<>();
    private final TableOfClasses library;

    private Locales(TableOfClasses library) {
        this.library = library;
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Table tables = new Table(arguments);
        Locales locales = new Locales(new TableOfClasses(arguments));
        for (String name : List.of("java.base", "jdk.localedata")) {
            for (String file : locales.library.files(name)) {
                Matcher match = BUNDLE.matcher(file);
                // The JDK looks for a root bundle in java.base only.
                if (match.matches() && (match.group(2) == null || match.group(4) != null)) {
                    locales.add(locales.library.load(file), match);
                }
            }
        }
        for (Map.Entry<String, TableOfBundles> kind : locales.kinds.entrySet()) {
            kind.getValue().write(tables, kind.getKey());
        }
        tables.write("tags", tags());
    }

    private void add(Class<?> type, Matcher file) throws ReflectiveOperationException {
        String[] parts = (file.group(4) == null ? "" : file.group(4)).split("_", -1);
        parts[0] = NEW_CODES.getOrDefault(parts[0], parts[0]);
        String name = (file.group(1) == null ? "JRE:" : "CLDR:") + String.join("_", parts);
        switch (file.group(3)) {
            case "FormatData" -> {
                Map<String, Object> entries = TableOfBundles.contents(type);
                if (name.equals("JRE:")) {
                    Class<?> supplement = library.loadClass("sun.text.resources.JavaTimeSupplementary");
                    TableOfBundles.contents(supplement).forEach(entries::putIfAbsent);
                }
                split(name, entries, NUMBER_KEY.asMatchPredicate(), "NumberData", "FormatData");
                entries.keySet().removeIf(DATE_NAME_KEY.asMatchPredicate().negate());
                kind("DateNames").add(name, entries);
            }
            case "CurrencyNames" -> split(name, TableOfBundles.contents(type),
                    key -> Character.isUpperCase(key.charAt(0)), "CurrencySymbols", "CurrencyNames");
            case "BreakIteratorResources" -> {
                ResourceBundle bundle = TableOfBundles.instance(type);
                Map<String, Object> entries = new TreeMap<>();
                bundle.keySet().forEach(key -> entries.put(key, bundle.getObject(key)));
                kind(file.group(3)).add(name, entries);
            }
            case "TimeZoneNames" -> {
                kind("TimeZoneNames").add(name, TableOfBundles.contents(type));
                kind("ShortZoneNames").add(name, shortNames(TableOfBundles.contents(type)));
            }
            case "BreakIteratorInfo", "CalendarData", "CollationData", "LocaleNames" ->
                    kind(file.group(3)).add(name, TableOfBundles.contents(type));
            default -> {}
        }
    }

    /** Leaves out the cities, and has a placeholder for each long name. A zone's long and short names alternate. */
    private static Map<String, Object> shortNames(Map<String, Object> entries) {
        Map<String, Object> zones = new LinkedHashMap<>();
        entries.forEach((zone, value) -> {
            if (value instanceof String[] all) {
                String[] names = all.clone();
                for (int i = 0; i < names.length; i += 2) {
                    names[i] = "?";
                }
                zones.put(zone, names);
            }
        });
        return zones;
    }

    private void split(String name, Map<String, Object> entries, Predicate<String> isFirst, String first, String rest) {
        Map<String, Object> chosen = new LinkedHashMap<>();
        Map<String, Object> others = new LinkedHashMap<>();
        entries.forEach((key, value) -> (isFirst.test(key) ? chosen : others).put(key, value));
        kind(first).add(name, chosen);
        kind(rest).add(name, others);
    }

    private TableOfBundles kind(String name) {
        return kinds.computeIfAbsent(name, _ -> new TableOfBundles());
    }

    /** Returns one line for each category, with its language tags. CLDR has the same tags in all categories. */
    private static String tags() {
        StringBuilder text = new StringBuilder("CLDR" + tags(LocaleProviderAdapter.Type.CLDR, "AvailableLocales"));
        for (String category : List.of("AvailableLocales", "BreakIteratorInfo", "BreakIteratorResources",
                "BreakIteratorRules", "CalendarData", "CollationData", "CurrencyNames", "FormatData", "LocaleNames",
                "TimeZoneNames")) {
            text.append(category).append(tags(LocaleProviderAdapter.Type.JRE, category));
        }
        return text.toString();
    }

    private static String tags(LocaleProviderAdapter.Type type, String category) {
        var adapter = (JRELocaleProviderAdapter) LocaleProviderAdapter.forType(type);
        return ":" + String.join(" ", new TreeSet<>(adapter.getLanguageTagSet(category))) + "\n";
    }
}
