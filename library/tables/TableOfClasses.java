package rimage.tables;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import jdk.internal.jimage.BasicImageReader;

/**
 * Reads the class library that the tables are made for. It may be another operating system's, with other modules and
 * packages than the JDK that runs these programs. Only classes that hold data can be loaded from it.
 */
final class TableOfClasses extends ClassLoader implements ModuleFinder {
    /** Matches the classes that bundles extend or call. They work only as part of the running JDK. */
    private static final Pattern RUNNING =
            Pattern.compile("java\\..*|sun\\.util\\.(locale\\.provider\\..*|resources\\.(LocaleData|\\w+Bundle))");

    private final BasicImageReader image;
    private final Map<String, List<String>> files = new HashMap<>();
    private final Map<String, ModuleReference> modules = new TreeMap<>();
    private final Map<String, String> modulesOfPackages = new HashMap<>();

    /** The program's second argument is the library's {@code lib/modules}. */
    TableOfClasses(String[] arguments) throws IOException {
        Object.class.getModule().addExports("sun.util.locale.provider", getUnnamedModule());
        Object.class.getModule().addExports("sun.util.resources", getUnnamedModule());
        image = BasicImageReader.open(Path.of(arguments[1]));
        for (String entry : image.getEntryNames()) {
            String[] parts = entry.split("/", 3);
            if (parts.length == 3 && !parts[1].equals("modules") && !parts[1].equals("packages")) {
                files.computeIfAbsent(parts[1], _ -> new ArrayList<>()).add(parts[2]);
            }
        }
        // A build with --limit-modules lists the remaining modules in this property.
        Optional.ofNullable(System.getProperty("modules"))
                .ifPresent(it -> files.keySet().retainAll(List.of(it.split(","))));
        for (String name : files.keySet()) {
            ModuleDescriptor descriptor = ModuleDescriptor.read(open(name, "module-info.class"), () -> packages(name));
            descriptor.packages().forEach(contained -> modulesOfPackages.put(contained, name));
            modules.put(name, new ModuleReference(descriptor, null) {
                @Override
                public ModuleReader open() {
                    throw new UnsupportedOperationException("resolution reads only descriptors");
                }
            });
        }
    }

    /** Finds a module's packages, for a descriptor that does not list them. */
    private Set<String> packages(String module) {
        return Set.copyOf(files(module).stream().filter(file -> file.endsWith(".class") && file.contains("/"))
                .map(TableOfClasses::packageOf).toList());
    }

    private static String packageOf(String file) {
        return file.substring(0, Math.max(file.lastIndexOf('/'), 0)).replace('/', '.');
    }

    /** Returns a module's files, named from its root. The list is empty if there is no such module. */
    List<String> files(String module) {
        return files.getOrDefault(module, List.of()).stream().sorted().toList();
    }

    /** Opens a file, or returns null if there is no such file. */
    InputStream open(String module, String file) {
        byte[] bytes = image.getResource("/" + module + "/" + file);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    Class<?> load(String file) throws ClassNotFoundException {
        return loadClass(file.replace(".class", "").replace('/', '.'));
    }

    @Override
    public Optional<ModuleReference> find(String name) {
        return Optional.ofNullable(modules.get(name));
    }

    @Override
    public Set<ModuleReference> findAll() {
        return Set.copyOf(modules.values());
    }

    @Override
    public InputStream getResourceAsStream(String file) {
        return open(modulesOfPackages.get(packageOf(file)), file);
    }

    /** A class's module calls this method to find its files. */
    @Override
    protected URL findResource(String module, String file) throws IOException {
        return URL.of(URI.create("library:/" + file), new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL address) {
                return new URLConnection(address) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() {
                        return getResourceAsStream(file);
                    }
                };
            }
        });
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        Class<?> loaded = RUNNING.matcher(name).matches() ? super.loadClass(name, resolves) : findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
