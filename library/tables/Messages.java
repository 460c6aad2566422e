package rimage.tables;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.util.ListResourceBundle;
import java.util.Map;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the message bundles of the JDK's modules, as one archive for each base name. */
final class Messages {
    private static final Pattern BUNDLE =
            Pattern.compile("([\\w/]+?)(?:_([a-z]{2}(?:_[A-Z]{2})?))?\\.(properties|class)");
    private static final Pattern CLASS_OF_MESSAGES =
            Pattern.compile(".*(/res/|/resources/|Messages|FormatResources).*");
    /** The modules whose bundles {@link Locales} writes, and those that need a display. */
    private static final Set<String> LEFT_OUT = Set.of("jdk.localedata", "jdk.jconsole", "jdk.hotspot.agent");

    private Messages() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Table tables = new Table(arguments);
        Map<String, TableOfBundles> archives = new TreeMap<>();
        TableOfClasses library = new TableOfClasses(arguments);
        for (String module : library.findAll().stream().map(it -> it.descriptor().name()).sorted().toList()) {
            for (String file : LEFT_OUT.contains(module) ? Set.<String>of() : library.files(module)) {
                Matcher match = BUNDLE.matcher(file);
                Map<String, Object> entries = match.matches() ? entries(library, module, file) : null;
                if (entries != null && entries.values().stream().allMatch(String.class::isInstance)) {
                    archives.computeIfAbsent(match.group(1).replace('/', '.'), _ -> new TableOfBundles())
                            .add(":" + (match.group(2) == null ? "" : match.group(2)), entries);
                }
            }
        }
        for (Map.Entry<String, TableOfBundles> archive : archives.entrySet()) {
            archive.getValue().write(tables, archive.getKey());
        }
        tables.write("names", String.join("\n", archives.keySet()));
    }

    /** Returns a bundle's entries, or null if the file is not a bundle. */
    private static Map<String, Object> entries(TableOfClasses library, String module, String file)
            throws IOException, ReflectiveOperationException {
        ResourceBundle bundle;
        if (file.endsWith(".properties")) {
            try (InputStream in = library.open(module, file)) {
                bundle = new PropertyResourceBundle(in);
            }
        } else if (CLASS_OF_MESSAGES.matcher(file).matches() && !file.matches("sun/(text|util)/resources/.*")) {
            Class<?> type = library.load(file);
            boolean isBundle = ListResourceBundle.class.isAssignableFrom(type)
                    && !Modifier.isAbstract(type.getModifiers());
            bundle = isBundle ? TableOfBundles.instance(type) : null;
        } else {
            return null;
        }
        Map<String, Object> entries = new TreeMap<>();
        for (String key : bundle == null ? Set.<String>of() : bundle.keySet()) {
            entries.put(key, bundle.getObject(key));
        }
        return bundle == null ? null : entries;
    }
}
