//! Reachability metadata: what it adds to an image, and what happens without it.
//!
//! One program looks up whatever its arguments name, so nothing in it is a constant.

use std::path::{Path, PathBuf};

use qemu_tests::{Image, compile, copy_folder, hotspot, rimage, run, write};
use tempfile::TempDir;

const PROGRAM: &str = r#"
    package app;

    import java.lang.reflect.*;
    import java.net.URL;
    import java.util.*;

    public class Main {
        public interface Shape { int sides(); }
        public static class Square implements Shape { public int sides() { return 4; } }
        public static class Plugin {
            public int count = 7;
            public Plugin() {}
            public String run() { return "ran"; }
            public String idle() { return "idled"; }
        }
        public static class Extra {}
        public static class Unused {}
        static class Switch {
            static { System.out.println("switched on"); }
            static void touch() {}
        }

        static Object perform(String verb, String name, String member) throws Exception {
            ClassLoader loader = Main.class.getClassLoader();
            return switch (verb) {
                case "class" -> Class.forName(name).getName();
                case "query" -> Class.forName(name).getMethod(member);
                case "call" -> Class.forName(name).getMethod(member).invoke(Class.forName(name).getConstructor().newInstance());
                case "read" -> Class.forName(name).getField(member).get(Class.forName(name).getConstructor().newInstance());
                case "allocate" -> {
                    Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                    field.setAccessible(true);
                    yield ((sun.misc.Unsafe) field.get(null)).allocateInstance(Class.forName(name)).getClass();
                }
                case "proxy" -> Proxy.newProxyInstance(loader, new Class<?>[] {Class.forName(name)}, (self, method, args) -> "proxied");
                case "service" -> ServiceLoader.load(Shape.class).stream().map(found -> found.get().sides()).toList();
                case "resource" -> {
                    URL url = loader.getResource(name);
                    yield url == null ? null : new String(new URL(url, member).openStream().readAllBytes());
                }
                case "constant" -> new String(Main.class.getResourceAsStream("beside.txt").readAllBytes());
                case "bundle" -> ResourceBundle.getBundle(name, Locale.of(member)).getString("word");
                default -> { Switch.touch(); yield "touched"; }
            };
        }

        public static void main(String[] args) {
            for (String command : args) {
                String[] words = (command + "  ").split(" ", -1);
                try {
                    System.out.println(perform(words[0], words[1], words[2]));
                } catch (Throwable t) {
                    System.out.println(t);
                }
            }
        }
    }"#;

/// The program's classes and resources, and any further files.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        copy_folder(&compile(&[("app/Main", PROGRAM)], &[]), &project.classes());
        let resources = [
            ("app/beside.txt", "beside"),
            ("data/a b.txt", "first"),
            ("data/deep/c.txt", "second"),
            ("Vocabulary.properties", "word=yes"),
            ("Vocabulary_de.properties", "word=ja"),
            ("META-INF/services/app.Main$Shape", "\u{feff}# shapes\r\n\r\n  app.Main$Square # four\r\n"),
        ];
        resources.iter().chain(files).for_each(|(name, text)| write(&project.classes().join(name), text));
        project
    }

    fn with_metadata(json: &str) -> Project {
        Project::new(&[("META-INF/native-image/app/reachability-metadata.json", json)])
    }

    fn classes(&self) -> PathBuf {
        self.0.path().join("the classes")
    }

    fn build(&self, options: &[&str]) -> Image {
        Image::of_class(&self.classes(), "app.Main", &[&["-Ob"], options].concat())
    }

    fn assert_as_on_hotspot(&self, image: &Image, commands: &[&str]) {
        let expected = run(hotspot().arg("-cp").arg(self.classes()).arg("app.Main").args(commands));
        run(image.command().args(commands)).assert_same_as(&expected);
    }
}

fn output(image: &Image, commands: &[&str]) -> String {
    run(image.command().args(commands)).succeeded().text().to_owned()
}

fn assert_missing(image: &Image, command: &str, entry: &str) {
    let text = output(image, &[command]);
    assert!(
        text.starts_with("org.graalvm.nativeimage.MissingReflectionRegistrationError") && text.contains(entry),
        "{text}"
    );
}

#[test]
fn without_metadata_a_lookup_names_its_entry_and_what_is_absent_is_absent() {
    let project = Project::new(&[]);
    let image = project.build(&["--list-unresolved"]);
    assert_missing(&image, "class app.Main$Plugin", r#"{"type": "app.Main$Plugin"}"#);
    assert_missing(&image, "class javax.swing.JButton", r#"{"type": "javax.swing.JButton"}"#);
    assert_missing(&image, "query app.Main$Square sides", r#"{"type": "app.Main$Square"}"#);
    assert_missing(&image, "proxy app.Main$Shape", r#"{"type": {"proxy": ["app.Main$Shape"]}}"#);
    assert_missing(&image, "resource data/deep/c.txt", r#"{"glob": "data/deep/c.txt"}"#);
    assert_missing(&image, "bundle Vocabulary de", r#"{"glob": "Vocabulary.properties"}"#);
    project.assert_as_on_hotspot(&image, &["class app.Absent", "resource absent.txt", "constant"]);
    assert_eq!(output(&image, &["service"]), "[4]\n");
    assert!(image.log.contains("(Main.java:28) calls java.lang.Class.forName(java.lang.String)"), "{}", image.log);
    assert!(!image.log.contains("getResourceAsStream") && !image.log.contains("getDeclaredField"), "{}", image.log);
}

const COMMANDS: &[&str] = &[
    "call app.Main$Plugin run",
    "query app.Main$Plugin idle",
    "query app.Main$Plugin absent",
    "read app.Main$Plugin count",
    "allocate app.Main$Extra",
    "proxy app.Main$Shape",
    "resource data/deep/c.txt ../a%20b.txt",
    "resource data/ .",
    "bundle Vocabulary de",
    "bundle Vocabulary fr",
];

fn assert_registered(project: &Project, image: &Image) {
    project.assert_as_on_hotspot(image, COMMANDS);
    assert_missing(image, "call app.Main$Plugin idle", r#""methods": [{"name": "idle", "parameterTypes": []}]"#);
    assert_missing(image, "allocate app.Main$Plugin", r#""unsafeAllocated": true"#);
}

#[test]
fn the_current_format_on_the_class_path() {
    let project = Project::with_metadata(
        r#"{
            "reflection": [
                {"type": "app.Main$Plugin", "fields": [{"name": "count"}],
                 "methods": [{"name": "<init>", "parameterTypes": []}, {"name": "run", "parameterTypes": []}]},
                {"type": "app.Main$Extra", "unsafeAllocated": true},
                {"type": {"proxy": ["app.Main$Shape"]}},
                {"type": "app.NotThere"}
            ],
            "resources": [{"glob": "data/**/*.txt"}, {"bundle": "Vocabulary"}]
        }"#,
    );
    let image = project.build(&["-H:ServiceLoaderFeatureExcludeServices=app.Main$Shape"]);
    assert_registered(&project, &image);
    assert_eq!(output(&image, &["service"]), "[]\n");
}

#[test]
fn the_older_formats_from_options() {
    let project = Project::new(&[("elsewhere/proxies.json", r#"[{"interfaces": ["app.Main$Shape"]}]"#)]);
    let folder = project.0.path().join("my config");
    write(
        &folder.join("reflect-config.json"),
        r#"[{"name": "app.Main$Plugin", "allPublicConstructors": true, "queryAllPublicMethods": true,
             "allPublicFields": true, "methods": [{"name": "run"}]},
            {"name": "app.Main$Extra", "unsafeAllocated": true}]"#,
    );
    write(&folder.join("resource-config.json"), r#"{"resources": {"includes": [{"pattern": "\\Qdata/\\E.*"}]}}"#);
    write(
        &folder.join("predefined-classes-config.json"),
        r#"[{"type": "agent-extracted", "classes": [{"hash": "0"}]}]"#,
    );
    let image = project.build(&[
        &format!("-H:ConfigurationFileDirectories={}", folder.display()),
        "-H:DynamicProxyConfigurationResources=elsewhere/proxies.json",
        "-H:IncludeResourceBundles=Vocabulary",
    ]);
    assert_registered(&project, &image);
    assert!(image.log.contains("predefined-classes-config.json is ignored"), "{}", image.log);
}

#[test]
fn preserving_the_class_path_needs_no_entries() {
    let project = Project::new(&[]);
    let commands: Vec<&str> = COMMANDS.iter().copied().filter(|command| !command.starts_with("proxy")).collect();
    project.assert_as_on_hotspot(&project.build(&["-H:Preserve=all"]), &commands);
}

#[test]
fn an_entry_whose_condition_is_unreachable_adds_no_bytes() {
    let image = |entries: &str| {
        let json = format!(
            r#"{{"reflection": [{entries}], "resources": [{}]}}"#,
            entries.replace(r#""type": "app.Main$Plugin", "allDeclaredMethods": true"#, r#""glob": "data/**""#)
        );
        Project::with_metadata(&json).build(&[]).bytes()
    };
    let entry = |class: &str| {
        format!(
            r#"{{"condition": {{"typeReached": "{class}"}}, "type": "app.Main$Plugin", "allDeclaredMethods": true}}"#
        )
    };
    let plain = image("");
    assert!(plain == image(&entry("app.Main$Unused")));
    let holds_resource = |image: &[u8]| image.windows(15).any(|window| window == b"data/deep/c.txt");
    assert!(!holds_resource(&plain) && holds_resource(&image(&entry("app.Main$Square"))));
}

#[test]
fn type_reached_waits_for_the_initialization_and_type_reachable_does_not() {
    let project = Project::new(&[
        (
            "META-INF/native-image/reachability-metadata.json",
            r#"{"reflection": [{"condition": {"typeReached": "app.Main$Switch"}, "type": "app.Main$Plugin"}],
                "resources": [{"condition": {"typeReached": "app.Main$Switch"}, "glob": "data/deep/c.txt"}]}"#,
        ),
        (
            "META-INF/native-image/reflect-config.json",
            r#"[{"condition": {"typeReachable": "app.Main$Switch"}, "name": "app.Main$Extra"}]"#,
        ),
    ]);
    let image = project.build(&[]);
    assert_missing(&image, "class app.Main$Plugin", "app.Main$Plugin");
    assert_missing(&image, "resource data/deep/c.txt c.txt", "data/deep/c.txt");
    project.assert_as_on_hotspot(
        &image,
        &["class app.Main$Extra", "touch", "class app.Main$Plugin", "resource data/deep/c.txt c.txt"],
    );
}

#[test]
fn a_malformed_file_is_reported_with_its_jar_line_and_column() {
    let project = Project::with_metadata("{\n  \"reflection\": [\n    {\"type\": \"a.B\",}\n  ]\n}");
    let jar = project.0.path().join("app.jar");
    run(qemu_tests::jdk().tool("jar").arg("cf").arg(&jar).arg("-C").arg(project.classes()).arg(".")).succeeded();
    let refusal = |options: &[&str], class_path: &Path| {
        let outcome = run(rimage("build")
            .arg("-cp")
            .arg(class_path)
            .args(["app.Main", "-o"])
            .arg(project.0.path().join("out"))
            .args(options));
        assert!(matches!(outcome.status.code(), Some(1 | 2)), "{}", outcome.status);
        outcome.stderr
    };
    let message = refusal(&[], &jar);
    assert!(
        message.contains("app.jar!/META-INF/native-image/app/reachability-metadata.json:3:20: trailing comma"),
        "{message}"
    );

    let clean = Project::new(&[]);
    assert!(refusal(&["-H:Preserve=package=typo"], &clean.classes()).contains("the package typo"));
    assert!(refusal(&["-H:ReflectionConfigurationFiles=absent.json"], &clean.classes()).contains("absent.json"));
    assert!(refusal(&["-H:Unknown=1"], &clean.classes()).contains("-H:Unknown=1"));
}
