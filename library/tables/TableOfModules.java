package rimage.tables;

import java.io.File;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.module.ResolutionException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Resolves the modules that {@code java} would, given the options in the properties {@code module.path},
 * {@code module.main}, {@code module.added} and {@code module.limited}. An instance is a finder of only the observable
 * modules.
 */
record TableOfModules(ModuleFinder all, Set<String> observable) implements ModuleFinder {
    static Configuration resolve(ModuleFinder system) {
        ModuleFinder path = ModuleFinder.of(list("module.path", File.pathSeparator).map(Path::of).toArray(Path[]::new));
        ModuleFinder finder = ModuleFinder.compose(system, path);
        Set<String> roots = new TreeSet<>(Stream.concat(list("module.main", ","), list("module.added", ",")).toList());
        boolean wantsDefault = roots.remove("ALL-DEFAULT") || list("module.main", ",").findAny().isEmpty();
        boolean wantsSystem = roots.remove("ALL-SYSTEM");
        boolean wantsPath = roots.remove("ALL-MODULE-PATH");

        List<String> limited = list("module.limited", ",").toList();
        if (!limited.isEmpty()) {
            Set<String> observable = new TreeSet<>(roots);
            Configuration.empty().resolve(finder, ModuleFinder.of(), limited).modules()
                    .forEach(module -> observable.add(module.name()));
            finder = new TableOfModules(finder, observable);
        }
        Stream<ModuleDescriptor> implied = Stream.concat(
                descriptors(system.findAll()).filter(module -> wantsSystem || wantsDefault && hasApi(module)),
                descriptors(wantsPath ? path.findAll() : Set.of()));
        for (String name : implied.map(ModuleDescriptor::name).toList()) {
            finder.find(name).ifPresent(_ -> roots.add(name));
        }
        Configuration boot = Configuration.empty().resolveAndBind(finder, ModuleFinder.of(), roots);
        checkPackages(boot, system);
        return boot;
    }

    private static Stream<String> list(String property, String separator) {
        return Stream.of(System.getProperty(property, "").split(separator)).filter(item -> !item.isEmpty());
    }

    private static Stream<ModuleDescriptor> descriptors(Collection<ModuleReference> references) {
        return references.stream().map(ModuleReference::descriptor)
                .sorted(Comparator.comparing(ModuleDescriptor::name));
    }

    private static boolean hasApi(ModuleDescriptor module) {
        return !module.name().startsWith("jdk.incubator.")
                && module.exports().stream().anyMatch(it -> !it.isQualified());
    }

    /** Rejects split packages, even unexported ones, since the JDK's class loaders share one table of packages. */
    private static void checkPackages(Configuration boot, ModuleFinder system) {
        Map<String, String> owners = new HashMap<>();
        for (ModuleDescriptor module
                : descriptors(boot.modules().stream().map(it -> it.reference()).toList()).toList()) {
            for (String name : new TreeSet<>(module.packages())) {
                String other = owners.put(name, module.name());
                if (other != null) {
                    throw new ResolutionException(
                            "Package " + name + " in both module " + other + " and module " + module.name());
                }
                if ((name + ".").startsWith("java.") && system.find(module.name()).isEmpty()) {
                    throw new ResolutionException("Prohibited name " + name + " in module " + module.name());
                }
            }
        }
    }

    @Override
    public Optional<ModuleReference> find(String name) {
        return observable.contains(name) ? all.find(name) : Optional.empty();
    }

    @Override
    public Set<ModuleReference> findAll() {
        return observable.stream().flatMap(name -> all.find(name).stream()).collect(Collectors.toSet());
    }
}
