// slow: a large image
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Jars and zips as files, and as a file system. */
public class Archives {
    public static void main(String[] args) throws IOException {
        Path jar = Files.createTempFile("archive", ".jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
        try (OutputStream file = Files.newOutputStream(jar); JarOutputStream out = new JarOutputStream(file, manifest)) {
            for (String name : new String[] {"a.txt", "META-INF/versions/11/a.txt", "größe/€.txt"}) {
                out.putNextEntry(new JarEntry(name));
                out.write((name + "\n").repeat(500).getBytes(StandardCharsets.UTF_8));
            }
        }
        try (JarFile file = new JarFile(jar.toFile(), true, ZipFile.OPEN_READ, Runtime.version())) {
            file.stream().forEach(it -> System.out.println(it + " " + it.getCompressedSize() + " " + it.getCrc()));
            System.out.println(file.isMultiRelease() + " " + file.getJarEntry("a.txt").getRealName());
            System.out.println(file.getInputStream(file.getEntry("größe/€.txt")).readAllBytes().length);
        }
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            Files.writeString(zip.getPath("größe/new.txt"), "added");
            Files.delete(zip.getPath("a.txt"));
        }
        try (FileSystem zip = FileSystems.newFileSystem(URI.create("jar:" + jar.toUri()), Map.of());
                Stream<Path> paths = Files.walk(zip.getPath("/"))) {
            System.out.println(paths.sorted().toList() + " " + Files.readString(zip.getPath("größe/new.txt")));
        }
        Files.writeString(jar, "not a zip");
        try {
            new ZipFile(jar.toFile()).close();
        } catch (ZipException e) {
            System.out.println(e.getMessage());
        }
        Files.delete(jar);
    }
}
