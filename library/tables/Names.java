package rimage.tables;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;

/** Writes the English names of locales and the short names of time zones, for {@code rimage.rt.text.DisplayNames}. */
final class Names {
    private Names() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, Object> locales = new TreeMap<>();
        for (Locale locale : Locale.getAvailableLocales()) {
            locales.put(locale.toString(), locale.getDisplayName(Locale.US));
        }
        Map<String, Object> zones = new TreeMap<>();
        for (String id : TimeZone.getAvailableIDs()) {
            TimeZone zone = TimeZone.getTimeZone(id);
            zones.put(id, new String[] {
                zone.getDisplayName(false, TimeZone.SHORT, Locale.US),
                zone.getDisplayName(true, TimeZone.SHORT, Locale.US),
            });
        }
        write(new Table(arguments), "locales", locales);
        write(new Table(arguments), "zones", zones);
    }

    private static void write(Table tables, String name, Map<String, Object> entries) throws IOException {
        TableOfBundles table = new TableOfBundles();
        table.add(":", entries);
        table.write(tables, name);
    }
}
