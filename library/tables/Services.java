package rimage.tables;

import java.io.IOException;
import java.security.Provider;
import java.security.Security;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes the JDK's security providers, and the service classes of the providers in {@code java.base}. */
final class Services {
    private Services() {}

    public static void main(String[] arguments) throws IOException {
        Set<String> providers = new TreeSet<>();
        Set<String> services = new TreeSet<>();
        for (Provider provider : Security.getProviders()) {
            String type = provider.getClass().getName();
            providers.add(provider.getName() + " " + type);
            for (Provider.Service service : provider.getServices()) {
                // SunEC writes some nested classes with a dot.
                String name = service.getClassName().replaceAll("(\\.[A-Z]\\w*)\\.", "$1\\$");
                if (provider.getClass().getModule() == Object.class.getModule()) {
                    services.add(service.getType() + " " + name);
                }
            }
        }
        Table tables = new Table(arguments);
        tables.write("providers", String.join("\n", providers));
        tables.write("services", String.join("\n", services));
        tables.write("digests", digests(Security.getProvider("SUN")));
    }

    /** Returns a line for each digest: its class, a tab, and its names separated by spaces. */
    private static String digests(Provider provider) {
        Map<String, String> names = new TreeMap<>();
        for (String key : new TreeSet<>(provider.stringPropertyNames())) {
            String name = key.replaceFirst("^(Alg\\.Alias\\.)?MessageDigest\\.", "");
            if (!name.equals(key) && !name.contains(" ")) {
                names.merge(provider.getService("MessageDigest", name).getClassName(), name, (a, b) -> a + " " + b);
            }
        }
        return names.entrySet().stream().map(entry -> entry.getKey() + "\t" + entry.getValue())
                .collect(Collectors.joining("\n"));
    }
}
