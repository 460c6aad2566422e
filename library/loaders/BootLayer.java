package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import jdk.internal.access.JavaLangModuleAccess;
import jdk.internal.access.SharedSecrets;
import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.loaders.Modules.Target_Module;
import rimage.rt.open.OpenWorld;

/** The boot layer, its configuration and module descriptors, each decoded from the modules' tables on first use. */
final class BootLayer {
    private BootLayer() {}

    /** A separate holder class, so that using one module's descriptor does not make every module reachable. */
    static final class Members {
        static final Map<String, Module> BY_NAME = new HashMap<>();
        static final Target_ModuleLayer LAYER = (Target_ModuleLayer) Builder.allocate(ModuleLayer.class);

        static {
            for (String name : BuildOptions.modules()) {
                BY_NAME.put(name, Builder.module(name));
            }
            LAYER.parents = List.of(ModuleLayer.empty());
            LAYER.nameToModule = BY_NAME;
        }

        private Members() {}
    }

    private static JavaLangModuleAccess access() {
        return SharedSecrets.getJavaLangModuleAccess();
    }

    static ModuleDescriptor describe(Target_Module module) {
        Set<String> packages = new HashSet<>();
        Set<ModuleDescriptor.Exports> exports = new HashSet<>();
        Set<ModuleDescriptor.Opens> opens = new HashSet<>();
        for (String entry : Words.of(module.packageTable, ';')) {
            String name = Words.at(entry, ':', 0);
            packages.add(name);
            if (!Words.at(entry, ':', 1).isEmpty()) {
                exports.add(access().newExports(Set.of(), name, targets(Words.at(entry, ':', 1))));
            }
            if (!Words.at(entry, ':', 2).isEmpty() && !entry.endsWith("!")) {
                opens.add(access().newOpens(Set.of(), name, targets(Words.at(entry, ':', 2))));
            }
        }

        Set<ModuleDescriptor.Requires> requires = new HashSet<>();
        Set<ModuleDescriptor.Provides> provides = new HashSet<>();
        Set<ModuleDescriptor.Modifier> modifiers = Set.of();
        String mainClass = null;
        for (String line : Words.of(module.declarationTable, ';')) {
            String name = Words.at(line, ' ', 1);
            String list = Words.at(line, ' ', 2);
            switch (Words.at(line, ' ', 0)) {
                case "modifiers" -> modifiers = among(ModuleDescriptor.Modifier.values(), name);
                case "main" -> mainClass = name;
                case "requires" -> requires.add(access().newRequires(
                        among(ModuleDescriptor.Requires.Modifier.values(), list), name,
                        version(Words.at(line, ' ', 3))));
                default -> provides.add(access().newProvides(name, List.of(Words.of(list, ','))));
            }
        }
        return access().newModuleDescriptor(module.name, version(module.versionText), modifiers, Set.copyOf(requires),
                Set.copyOf(exports), Set.copyOf(opens), targets(module.useTable), Set.copyOf(provides),
                Set.copyOf(packages), mainClass, 0);
    }

    private static ModuleDescriptor.Version version(String text) {
        return text.isEmpty() ? null : ModuleDescriptor.Version.parse(text);
    }

    private static Set<String> targets(String list) {
        return list.equals("*") ? Set.of() : Set.of(Words.of(list, ','));
    }

    private static <E extends Enum<E>> Set<E> among(E[] all, String list) {
        Set<E> modifiers = new HashSet<>();
        for (E modifier : all) {
            if (Modules.lists(list, modifier.name())) {
                modifiers.add(modifier);
            }
        }
        return Set.copyOf(modifiers);
    }

    private static final class Finder implements ModuleFinder {
        final Map<String, ModuleReference> references = new HashMap<>();

        @Override
        public Optional<ModuleReference> find(String name) {
            return Optional.ofNullable(references.get(name));
        }

        @Override
        public Set<ModuleReference> findAll() {
            return Set.copyOf(references.values());
        }
    }

    private static ModuleReference reference(Module module) {
        String name = module.getName();
        URI location = URI.create(Modules.isOwn(module) ? "resource://" + name + "/" : "jrt:/" + name);
        return new ModuleReference(module.getDescriptor(), location) {
            @Override
            public ModuleReader open() {
                throw Unsupported.feature("Reading the files of the module " + name);
            }
        };
    }

    /** The JDK's modules that are not resolved, of which the image holds only the descriptors. */
    private static final class Unresolved {
        static final List<Module> MODULES = new ArrayList<>();

        static {
            for (String line : Words.of(Builder.jdkText("Modules", "system"), '\n')) {
                String name = Words.at(line, '\t', 0);
                if (Builder.module(name) == null) {
                    MODULES.add((Module) (Object) Target_Module.outsideLayer(name, Words.at(line, '\t', 1),
                            Words.at(line, '\t', 2), Words.at(line, '\t', 3), Words.at(line, '\t', 4)));
                }
            }
        }

        private Unresolved() {}
    }

    private static Configuration configure() {
        Finder finder = new Finder();
        Map<String, Set<String>> graph = new HashMap<>();
        Members.BY_NAME.forEach((name, module) -> {
            graph.put(name, targets(((Target_Module) (Object) module).readTable));
            finder.references.put(name, reference(module));
        });
        return access().newConfiguration(finder, graph);
    }

    @TargetClass(className = "jdk.internal.module.SystemModuleFinders")
    static final class Target_SystemModuleFinders {
        @Substitute
        static ModuleFinder ofSystem() {
            Finder finder = new Finder();
            for (ResolvedModule module : Resolved.CONFIGURATION.modules()) {
                if (!Modules.isOwn(Members.BY_NAME.get(module.name()))) {
                    finder.references.put(module.name(), module.reference());
                }
            }
            for (Module module : Unresolved.MODULES) {
                finder.references.put(module.getName(), reference(module));
            }
            return finder;
        }
    }

    @TargetClass(ModuleLayer.class)
    static final class Target_ModuleLayer {
        @Alias
        private static Target_ModuleLayer EMPTY_LAYER;

        @Alias
        private Configuration cf;

        @Alias
        List<ModuleLayer> parents;

        @Alias
        Map<String, Module> nameToModule;

        /** Only the empty layer is made by this constructor. Defining another layer is unsupported. */
        @Substitute
        @ClosedWorldOnly
        private Target_ModuleLayer(Configuration cf, List<ModuleLayer> parents, Function<String, ClassLoader> loaders) {
            if (!parents.isEmpty()) {
                throw Unsupported.inClosedImage("Defining a module layer");
            }
            this.cf = cf;
            this.parents = parents;
            nameToModule = Map.of();
        }

        @Substitute
        static Target_ModuleLayer boot() {
            return Members.LAYER;
        }

        @Substitute
        Configuration configuration() {
            return this == EMPTY_LAYER || OpenWorld.isOn() && cf != null ? cf : Resolved.CONFIGURATION;
        }

        /** Does not search the parents, since the boot layer's only parent is empty. */
        @Substitute
        @ClosedWorldOnly
        Optional<Module> findModule(String name) {
            return Optional.ofNullable(nameToModule.get(java.util.Objects.requireNonNull(name)));
        }
    }

    private static final class Resolved {
        static final Configuration CONFIGURATION;

        static {
            Builder.requireBoot("decodes every module's descriptor");
            CONFIGURATION = configure();
        }

        private Resolved() {}
    }
}
