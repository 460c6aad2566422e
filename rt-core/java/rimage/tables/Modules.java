package rimage.tables;

import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The JDK's modules, as a program on the class path finds them. {@code rimage.rt.jdk.Modules} gives the formats. */
final class Modules {
    private Modules() {}

    public static void main(String[] arguments) throws IOException {
        Table tables = new Table(arguments);
        TableOfClasses library = new TableOfClasses(arguments);
        Configuration boot = library.bootModules();
        tables.write("layer", list(boot.modules().stream().map(ResolvedModule::name).toList()));
        for (ModuleReference reference : library.findAll()) {
            ModuleDescriptor module = reference.descriptor();
            Collection<String> reads = boot.findModule(module.name())
                    .map(resolved -> resolved.reads().stream().map(other -> other.name()).toList())
                    .orElseGet(() -> module.requires().stream().map(ModuleDescriptor.Requires::name).toList());
            tables.write(module.name() + ".packageTable", packages(module));
            tables.write(module.name() + ".readTable", list(reads));
            tables.write(module.name() + ".useTable", list(module.uses()));
            tables.write(module.name() + ".declarationTable", declaration(module));
        }
    }

    private static String list(Collection<String> names) {
        return new TreeSet<>(names).stream().map(name -> name + ",").collect(Collectors.joining("", ",", ""));
    }

    private static String targets(Set<String> modules) {
        return modules.isEmpty() ? "*" : list(modules);
    }

    private static String packages(ModuleDescriptor module) {
        Map<String, String> exports = new TreeMap<>();
        Map<String, String> opens = new TreeMap<>();
        module.exports().forEach(export -> exports.put(export.source(), targets(export.targets())));
        module.opens().forEach(open -> opens.put(open.source(), targets(open.targets())));
        StringBuilder text = new StringBuilder(";");
        for (String name : new TreeSet<>(module.packages())) {
            text.append(name + ":" + exports.getOrDefault(name, "") + ":" + opens.getOrDefault(name, "") + ";");
        }
        return text.toString();
    }

    private static String declaration(ModuleDescriptor module) {
        Set<String> lines = new TreeSet<>();
        module.rawVersion().ifPresent(version -> lines.add("version " + version));
        module.mainClass().ifPresent(name -> lines.add("main " + name));
        for (ModuleDescriptor.Requires requires : module.requires()) {
            lines.add("requires " + requires.name() + " " + list(requires.modifiers().stream().map(Enum::name).toList()));
        }
        for (ModuleDescriptor.Provides provides : module.provides()) {
            lines.add("provides " + provides.service() + " " + String.join(",", provides.providers()));
        }
        return String.join(";", lines);
    }
}
