// What the JDK's modules answer about their declarations.
// needs: host
import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.TreeSet;

public class NamedModules {
    public static void main(String[] args) {
        Module base = Object.class.getModule();
        Module sql = java.sql.Date.class.getModule();
        Module logging = java.util.logging.Level.class.getModule();
        Module own = NamedModules.class.getModule();
        Module unsupported = ModuleLayer.boot().findModule("jdk.unsupported").orElseThrow();
        List<Module> modules = List.of(base, sql, logging, unsupported, own);
        for (Module module : modules) {
            System.out.println(module.getName() + " " + (module.getLayer() == ModuleLayer.boot()) + " "
                    + module.canUse(java.sql.Driver.class) + " " + module.canUse(System.LoggerFinder.class));
            for (Module other : modules) {
                StringBuilder line = new StringBuilder("  " + other.getName() + " " + module.canRead(other));
                for (String name : List.of("java.lang", "jdk.internal.misc", "jdk.internal.logger", "sun.misc", "java", "")) {
                    line.append(" ").append(module.isExported(name) ? 'E' : '-').append(module.isOpen(name) ? 'O' : '-');
                    line.append(module.isExported(name, other) ? 'e' : '-').append(module.isOpen(name, other) ? 'o' : '-');
                }
                System.out.println(line);
            }
        }
        System.out.println(new TreeSet<>(base.getPackages()));
        for (Module module : List.of(sql, logging, unsupported)) {
            ModuleDescriptor descriptor = module.getDescriptor();
            System.out.println(descriptor.toNameAndVersion() + " " + descriptor.hashCode() + " " + descriptor.uses()
                    + new TreeSet<>(descriptor.requires()) + new TreeSet<>(descriptor.opens()) + descriptor.provides());
        }
        System.out.println(new TreeSet<>(ModuleLayer.boot().modules().stream().map(Module::getName).toList()));
        var resolved = ModuleLayer.boot().configuration().findModule("java.sql").orElseThrow();
        System.out.println(resolved.reference().location() + " " + resolved.reads().size());
        System.out.println(ModuleLayer.boot().findModule("absent") + " " + own.getDescriptor());
    }
}
