package rimage.tables;

import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleReference;
import java.lang.module.ResolutionException;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import jdk.internal.module.ModuleLoaderMap;

/**
 * Writes the module tables, whose formats {@code rimage.rt.loaders.Modules} describes. The table {@code graph} has a
 * line for each module of the boot layer, in name order: its name, its loader, its file unless it is the JDK's, and its
 * tables, separated by tabs. The table {@code system} has every module of the JDK: its name, and its tables except for
 * the modules that it reads.
 */
final class Modules {
    private Modules() {}

    public static void main(String[] arguments) throws IOException {
        TableOfClasses system = new TableOfClasses(arguments);
        Configuration boot;
        try {
            boot = TableOfModules.resolve(system);
        } catch (FindException | ResolutionException refusal) {
            for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
                System.err.print((cause == refusal ? "" : ": ") + cause.getMessage());
            }
            System.exit(1);
            return;
        }
        Map<String, String> lines = new TreeMap<>();
        for (ResolvedModule resolved : boot.modules()) {
            ModuleDescriptor module = resolved.reference().descriptor();
            Optional<URI> location = resolved.reference().location();
            lines.put(module.name(), String.join("\t",
                    module.name(),
                    location.isPresent() ? "app" : loader(module.name()),
                    location.map(URI::getRawPath).orElse(""),
                    text(module.version()),
                    packages(module),
                    list(resolved.reads().stream().map(ResolvedModule::name).toList()),
                    module.isAutomatic() ? "*" : list(module.uses()),
                    declaration(module)));
        }
        Table tables = new Table(arguments);
        tables.write("graph", String.join("\n", lines.values()));
        tables.write("system", system.findAll().stream().map(ModuleReference::descriptor)
                .map(module -> String.join("\t",
                        module.name(), text(module.version()), packages(module), list(module.uses()),
                        declaration(module)))
                .sorted().collect(Collectors.joining("\n")));
    }

    private static String loader(String module) {
        return ModuleLoaderMap.bootModules().contains(module) ? "bootstrap"
                : ModuleLoaderMap.platformModules().contains(module) ? "platform" : "app";
    }

    /** Replaces the tables' separators, which a version may contain. */
    private static String text(Optional<ModuleDescriptor.Version> version) {
        return version.isEmpty() ? "" : version.get().toString().replaceAll("[\\s;]", "_");
    }

    private static String list(Collection<String> names) {
        return new TreeSet<>(names).stream().map(name -> name + ",").collect(Collectors.joining("", ",", ""));
    }

    private static String names(Set<? extends Enum<?>> modifiers) {
        return list(modifiers.stream().map(modifier -> modifier.name()).toList());
    }

    private static String targets(Set<String> modules) {
        return modules.isEmpty() ? "*" : list(modules);
    }

    private static String packages(ModuleDescriptor module) {
        Map<String, String> exports = new TreeMap<>();
        Map<String, String> opens = new TreeMap<>();
        module.exports().forEach(export -> exports.put(export.source(), targets(export.targets())));
        module.opens().forEach(open -> opens.put(open.source(), targets(open.targets())));
        String implied = module.isOpen() || module.isAutomatic() ? "!" : "";
        StringBuilder text = new StringBuilder(";");
        for (String name : new TreeSet<>(module.packages())) {
            text.append(name + ":" + exports.getOrDefault(name, "") + ":" + opens.getOrDefault(name, implied) + ";");
        }
        return text.toString();
    }

    private static String declaration(ModuleDescriptor module) {
        Set<String> lines = new TreeSet<>();
        lines.add("modifiers " + names(module.modifiers()));
        module.mainClass().ifPresent(name -> lines.add("main " + name));
        for (ModuleDescriptor.Requires requires : module.requires()) {
            lines.add(String.join(" ", "requires", requires.name(), names(requires.modifiers()),
                    text(requires.compiledVersion())));
        }
        for (ModuleDescriptor.Provides provides : module.provides()) {
            lines.add("provides " + provides.service() + " " + String.join(",", provides.providers()));
        }
        return String.join(";", lines);
    }
}
