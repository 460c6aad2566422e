package rimage.tables;

import java.io.IOException;
import java.security.Provider;
import java.security.Security;
import java.util.Set;
import java.util.TreeSet;

/** The JDK's security providers and what they offer. */
final class Services {
    private Services() {}

    public static void main(String[] arguments) throws IOException {
        Set<String> providers = new TreeSet<>();
        Set<String> services = new TreeSet<>();
        for (Provider provider : Security.getProviders()) {
            String type = provider.getClass().getName();
            providers.add(provider.getName() + " " + type);
            provider.getServices().forEach(service -> services.add(service.getType() + " " + type + " " + service.getClassName()));
        }
        Table tables = new Table(arguments);
        tables.write("providers", String.join("\n", providers));
        tables.write("services", String.join("\n", services));
    }
}
