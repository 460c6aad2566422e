package rimage.tables;

import java.io.IOException;
import java.text.DecimalFormat;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import sun.util.cldr.CLDRBaseLocaleDataMetaInfo;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.ResourceBundleBasedAdapter;

/**
 * Writes the symbols that {@code Formatter} uses in every locale, as the decision graph that
 * {@code rimage.rt.text.NumberSymbols} describes. It queries the JDK for each locale that the JDK's data name, and for
 * made-up locales that stand for all the rest.
 */
final class Numbers {
    private static final int LANGUAGE = 0;
    private static final int SCRIPT = 1;
    private static final int REGION = 2;
    private static final int VARIANT = 3;
    private static final int NUMBERING = 4;
    /** For each level of the graph, a value that no locale data name. */
    private static final String[] UNKNOWN = {"qqq", "Qaaa", "QQ", "unknown", "unknown"};

    private final Map<String, Integer> nodes = new LinkedHashMap<>();
    private final Map<ResourceBundle, Integer> nodesOfBundles = new IdentityHashMap<>();
    private final Map<String, List<Locale>> byLanguage = new TreeMap<>();
    private final Map<String, String> likelyScripts;

    @SuppressWarnings("unchecked")
    private Numbers() throws ReflectiveOperationException {
        CLDRBaseLocaleDataMetaInfo cldr = new CLDRBaseLocaleDataMetaInfo();
        var scripts = cldr.getClass().getDeclaredMethod("likelyScriptMap");
        scripts.setAccessible(true);
        likelyScripts = (Map<String, String>) scripts.invoke(cldr);
        List<Locale> named = new ArrayList<>(List.of(Locale.getAvailableLocales()));
        cldr.getLanguageAliasMap().keySet().forEach(tag -> named.add(Locale.forLanguageTag(tag)));
        cldr.parentLocales().values().stream().flatMap(Stream::of)
                .forEach(tag -> named.add(Locale.forLanguageTag(tag)));
        named.forEach(locale -> byLanguage.computeIfAbsent(locale.getLanguage(), _ -> new ArrayList<>()).add(locale));
        // Each of the Norwegian codes falls back on the others.
        List<Locale> norwegian =
                Stream.of("no", "nb", "nn").flatMap(code -> byLanguage.getOrDefault(code, List.of()).stream()).toList();
        Stream.of("no", "nb", "nn").forEach(code -> byLanguage.put(code, norwegian));
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Numbers numbers = new Numbers();
        int root = numbers.choice(LANGUAGE, numbers.byLanguage.keySet(), numbers::language);
        new Table(arguments).write("graph", root + ";" + String.join(";", numbers.nodes.keySet()));
    }

    private int language(String language) {
        List<Locale> named = byLanguage.getOrDefault(language, List.of());
        Set<String> scripts = new TreeSet<>(named.stream().map(Locale::getScript).toList());
        likelyScripts.forEach((script, languages) -> {
            if (languages.contains(" " + language + " ")) {
                scripts.add(script);
            }
        });
        Set<String> regions = new TreeSet<>(named.stream().map(Locale::getCountry).toList());
        Set<String> variants = new TreeSet<>(named.stream().map(Locale::getVariant).toList());
        return choice(SCRIPT, scripts, script -> choice(REGION, regions, region -> choice(VARIANT, variants,
                variant -> locale(language, script, region, variant))));
    }

    private int locale(String language, String script, String region, String variant) {
        Locale locale = Locale.of(language, region, variant);
        if (!script.isEmpty()) {
            String tag = locale.stripExtensions().toLanguageTag();
            locale = Locale.forLanguageTag(tag.replaceFirst("^[a-z]+", "$0-" + script));
        }
        var adapter = (ResourceBundleBasedAdapter) LocaleProviderAdapter.getAdapter(DecimalFormatSymbolsProvider.class,
                locale);
        return nodesOfBundles.computeIfAbsent(adapter.getLocaleData().getNumberFormatData(locale), this::bundle);
    }

    private int bundle(ResourceBundle bundle) {
        Set<String> systems = new TreeSet<>();
        bundle.keySet().stream().filter(key -> key.matches("\\w+\\.Number(Elements|Patterns)"))
                .forEach(key -> systems.add(key.substring(0, key.indexOf('.'))));
        return choice(NUMBERING, systems, system -> {
            String[] symbols = strings(bundle, system, "NumberElements");
            DecimalFormat format = new DecimalFormat(strings(bundle, system, "NumberPatterns")[0]);
            int group = format.isGroupingUsed() ? format.getGroupingSize() : 0;
            return node("= " + (int) symbols[4].charAt(0) + " " + (int) symbols[0].charAt(0) + " "
                    + (int) symbols[1].charAt(0) + " " + group);
        });
    }

    private static String[] strings(ResourceBundle bundle, String system, String kind) {
        String usual = bundle.containsKey("DefaultNumberingSystem") ? bundle.getString("DefaultNumberingSystem") : "";
        return bundle.getStringArray(
                Stream.of(system + "." + kind, usual + "." + kind).filter(bundle::containsKey).findFirst()
                .orElse(kind));
    }

    /** Returns a node that branches on one part of the locale, or the only child if all branches are the same. */
    private int choice(int level, Set<String> parts, ToIntFunction<String> child) {
        int absent = child.applyAsInt("");
        int other = child.applyAsInt(UNKNOWN[level]);
        StringBuilder branches = new StringBuilder();
        for (String part : parts) {
            int node = part.isEmpty() ? other : child.applyAsInt(part);
            if (node != other) {
                branches.append(" " + part + ":" + node);
            }
        }
        return branches.isEmpty() && other == absent ? absent : node(level + " " + absent + " " + other + branches);
    }

    private int node(String text) {
        return nodes.computeIfAbsent(text, _ -> nodes.size() + 1);
    }
}
