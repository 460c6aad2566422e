//! What libraries that were tested with GraalVM expect: to probe without metadata, and to walk their resources.

use std::path::Path;

use qemu_tests::{Image, compile, copy_folder, hotspot, run, write, write_jar};

const PROGRAM: &str = r#"
    import java.nio.file.*;
    import java.util.*;

    public class Main {
        public interface Shape {}
        public static class Square implements Shape { public int side; public int area() { return 4; } }
        public static class Circle implements Shape { public String toString() { return "round"; } }
        public static class Unused {}
        public static class Bean { @Start String start() { return "started"; } }
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Start {}

        static Object perform(String verb, String name) throws Exception {
            Class<?> type = Arrays.asList(new Square(), name).get(0).getClass();
            ClassLoader loader = Main.class.getClassLoader();
            return switch (verb) {
                case "class" -> new ClassLoader(loader) {}.loadClass(name);
                case "members" -> List.of(type.getDeclaredMethods()[0], type.getFields()[0], type.getConstructors()[0]);
                case "method" -> type.getMethod(name);
                case "field" -> type.getField(name);
                case "constructor" -> type.getConstructor();
                case "invoke" -> type.getDeclaredMethods()[0].invoke(new Square());
                case "start" -> Class.forName(name).getDeclaredMethods()[0].invoke(new Bean());
                case "provider" -> {
                    byte[] file = loader.getResourceAsStream(name + Shape.class.getName()).readAllBytes();
                    yield Class.forName(new String(file)).getConstructor().newInstance();
                }
                case "resource" -> loader.getResource(name);
                default -> walk(Path.of(loader.getResource(name).toURI()));
            };
        }

        static String walk(Path root) throws Exception {
            StringBuilder seen = new StringBuilder();
            PathMatcher isText = root.getFileSystem().getPathMatcher("glob:**.txt");
            for (Path path : Files.walk(root).sorted().toList()) {
                seen.append(root.relativize(path)).append(isText.matches(path) ? Files.readAllLines(path) + "" + Files.size(path) : "");
                seen.append(Path.of(path.toUri()).equals(path)).append(' ');
            }
            Path copy = Files.createTempFile("copy", "");
            Files.copy(root.resolve("deep/../a b.txt"), copy, StandardCopyOption.REPLACE_EXISTING);
            seen.append(Files.readString(copy)).append(Files.exists(root.resolve("absent"))).append(Files.isDirectory(root));
            Files.delete(copy);
            return seen.toString();
        }

        public static void main(String[] args) {
            for (String command : args) {
                try {
                    System.out.println(perform(command.split(" ")[0], command.split(" ")[1]));
                } catch (Throwable t) {
                    System.out.println(t);
                }
            }
        }
    }"#;

fn project(folder: &Path) {
    copy_folder(&compile(&[("Main", PROGRAM)], &[]), folder);
    let files = [
        ("data/a b.txt", "first"),
        ("data/deep/c.txt", "second\nthird"),
        ("other.txt", ""),
        ("META-INF/services/Main$Shape", "Main$Circle"),
        ("META-INF/native-image/reachability-metadata.json", r#"{"resources": [{"glob": "data/**"}]}"#),
    ];
    files.iter().for_each(|(name, text)| write(&folder.join(name), text));
}

#[test]
fn a_lenient_image_lists_truly_and_reports_the_rest_as_absent() {
    let folder = tempfile::tempdir().unwrap();
    project(folder.path());
    // `Main` is a library's class here, since the program's own are inferred.
    let (jar, launcher) = (folder.path().join("library.jar"), tempfile::tempdir().unwrap());
    write_jar(&jar, folder.path());
    let source = r#"package launcher; class Start { public static void main(String[] args) throws Exception {
        Class.forName("Main").getMethod("main", String[].class).invoke(null, (Object) args); } }"#;
    copy_folder(&compile(&[("launcher/Start", source)], &[]), launcher.path());
    let class_path = format!("{}:{}", launcher.path().display(), jar.display());
    let image = Image::build(["-Ob", "--reflection=lenient", "-cp", &class_path, "launcher.Start"]);
    let same =
        ["members of", "method absent", "class Absent", "start Main$Bean", "provider META-INF/services/", "walk data"];
    let expected = run(hotspot().arg("-cp").arg(folder.path()).arg("Main").args(same));
    run(image.command().args(same)).assert_same_as(&expected);

    for (command, thrown, entry) in [
        ("class Main$Unused", "java.lang.ClassNotFoundException", r#"{"type": "Main$Unused"}"#),
        ("method area", "java.lang.NoSuchMethodException", r#"{"type": "Main$Square"}"#),
        ("field side", "java.lang.NoSuchFieldException", r#"{"type": "Main$Square"}"#),
        ("constructor of", "java.lang.NoSuchMethodException", r#"{"type": "Main$Square"}"#),
        ("invoke first", "org.graalvm.nativeimage.MissingReflectionRegistrationError", r#"{"name": "area""#),
    ] {
        let outcome = run(image.command().arg(command)).succeeded();
        assert!(outcome.text().starts_with(thrown) && outcome.text().contains(entry), "{}", outcome.text());
        assert_eq!(outcome.stderr.contains(entry), thrown.ends_with("Exception"), "{}", outcome.stderr);
    }
    let twice = run(image.command().args(["resource other.txt"; 2])).succeeded();
    assert_eq!(twice.text(), "null\nnull\n");
    assert_eq!(twice.stderr.matches(r#"add {"glob": "other.txt"}"#).count(), 1, "{}", twice.stderr);
}

#[test]
fn a_lenient_image_infers_the_programs_own_classes_and_files() {
    let folder = tempfile::tempdir().unwrap();
    project(folder.path());
    let image = Image::of_class(folder.path(), "Main", &["-Ob", "--reflection=lenient"]);
    let commands = ["class Main$Unused", "method area", "field side", "constructor of", "invoke first"];
    let expected = run(hotspot().arg("-cp").arg(folder.path()).arg("Main").args(commands));
    run(image.command().args(commands)).assert_same_as(&expected);
    assert!(run(image.command().arg("resource other.txt")).text().ends_with("/other.txt\n"));
}
