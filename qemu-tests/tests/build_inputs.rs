//! What an image takes from its build, and what it must not: properties, sizes, the JDK's settings and jars' options.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use qemu_tests::{Outcome, compile, copy_folder, jdk, rimage, run, write, write_jar};
use serde_json::{Value, json};
use tempfile::TempDir;

const OPTIONS: &str = "classes/META-INF/native-image/app/native-image.properties";

/// A working directory with `Main` in `classes`.
struct Project(TempDir);

impl Project {
    fn new(source: &str) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        copy_folder(&compile(&[("Main", source)], &[]), &project.path("classes"));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn build(&self, command: &str, options: &str) -> Outcome {
        let mut build = rimage(command);
        build.current_dir(&self.0).args(["-Ob", "-cp", "classes", "Main", "-o", "image"]);
        run(build.args(options.split_whitespace()))
    }

    fn run(&self, line: &str) -> Outcome {
        run(Command::new(self.path("image")).args(line.split_whitespace()))
    }

    fn holds(&self, text: &str) -> bool {
        fs::read(self.path("image")).unwrap().windows(text.len()).any(|window| window == text.as_bytes())
    }
}

#[track_caller]
fn assert_fails(outcome: Outcome, part: &str) {
    assert!(!outcome.status.success() && outcome.stderr.contains(part), "{}", outcome.stderr);
}

const READER: &str = r#"
    class Main {
        static class Early {
            static final int LENGTH = System.getProperty("token", "").length();
            static final int LISTED = System.getProperties().getProperty("listed", "").length();
            static final String MODE = System.getProperty("mode");
        }

        public static void main(String[] args) {
            if (args.length > 1) {
                System.setProperty(args[0], args[1]);
            }
            System.out.print(Early.LENGTH + " " + Early.LISTED + " " + Early.MODE + " " + System.getProperty("token")
                    + " " + System.getProperties().get("mode"));
        }
    }"#;

#[test]
fn a_property_for_the_build_reaches_the_image_only_if_code_stores_it() {
    let project = Project::new(READER);
    let early = "--initialize-at-build-time=Main$Early";
    for (command, options, of_jar) in [
        ("native-image", "-Dtoken=made-up-1 -J-Dlisted=made-up-22 -Dmode=stored -Dunread=made-up-3", ""),
        ("build", "-J-Dtoken=made-up-1 -J-Dmode=stored", "Args = -Dlisted=made-up-22\nJavaArgs = -Dunread=made-up-3"),
    ] {
        write(&project.path(OPTIONS), of_jar);
        project.build(command, &format!("{early} {options}")).succeeded();
        assert!(!project.holds("made-up"));
        assert_eq!(project.run("").text(), "9 10 stored null null");
        assert_eq!(project.run("-Dmode=stored").text(), "9 10 stored null stored");
        assert_fails(project.run("-Dmode=other"), "has mode built in");
        let unchecked = project.run("-Dtoken=other").succeeded();
        assert!(unchecked.text() == "9 10 stored other null" && unchecked.stderr.contains("already read token"));
    }
    project.build("build", "-Dmode=default -J-Dmode=made-up").succeeded();
    assert!(project.run("").text() == "0 0 default null default" && !project.holds("made-up"));
}

#[test]
fn a_class_that_a_jar_chooses_by_its_package_keeps_no_seed() {
    let project = Project::new(
        "class Main { static final java.util.Random DICE = new java.util.Random();
            public static void main(String[] args) { System.out.print(DICE.nextLong()); } }",
    );
    assert_fails(project.build("build", "--initialize-at-build-time"), "a generator seeded");
    write(&project.path(OPTIONS), "Args = --initialize-at-build-time");
    project.build("build", "").succeeded();
    assert_ne!(project.run("").succeeded().text(), project.run("").text());
}

#[test]
fn a_chosen_class_fixes_what_it_looks_up_in_the_properties_object() {
    let project = Project::new(
        r#"import java.util.*;
        class Main {
            static class Lookups {
                static final String VALUE = System.getProperties().getProperty("a", "-") + System.getProperties().get("b")
                        + System.getProperties().containsKey("c") + System.getProperties().getOrDefault("d", "-")
                        + new Properties(System.getProperties()).getProperty("e");
            }

            public static void main(String[] args) {
                System.out.print(Lookups.VALUE);
            }
        }"#,
    );
    project.build("build", "--initialize-at-build-time -Db=1").succeeded();
    assert_eq!(project.run("-Db=1 -Df=2").succeeded().text(), "-1false-null");
    for key in ["a", "b", "c", "d", "e"] {
        assert_fails(project.run(&format!("-D{key}=other")), &format!("has {key} built in"));
    }
}

#[test]
fn main_cannot_set_a_built_in_property_unnoticed() {
    let project = Project::new(READER);
    project.build("build", "--initialize-at-build-time=Main$Early -Dmode=built").succeeded();
    assert_fails(project.run("mode other"), "pass -Dmode=other to rimage build");
    // A JVM too has read these before main.
    for harmless in ["mode built", "file.encoding KOI8-R", "line.separator x"] {
        assert_eq!(project.run(harmless).succeeded().stderr, "");
    }
    write(&project.path(OPTIONS), "Args = --initialize-at-build-time=Main$Early");
    project.build("build", "").succeeded();
    assert!(project.run("mode other").succeeded().stderr.contains("already read mode"));

    let project = Project::new(
        r#"class Main {
            public static void main(String[] args) {
                var settings = new java.util.Properties();
                settings.put("jdk.charset.GB18030", "2000");
                switch (args[0]) {
                    case "set" -> System.setProperty("jdk.charset.GB18030", "2000");
                    case "putAll" -> System.getProperties().putAll(settings);
                    case "replace" -> System.setProperties(settings);
                    default -> {}
                }
                System.out.print("\ue78d".getBytes(java.nio.charset.Charset.forName("GB18030")).length);
            }
        }"#,
    );
    project.build("build", "").succeeded();
    assert_eq!(project.run("none").succeeded().text(), "4");
    for way in ["set", "putAll", "replace"] {
        assert_fails(project.run(way), "pass -Djdk.charset.GB18030=2000 to rimage build");
    }
}

#[test]
fn the_sizes_of_the_heap_and_the_machine_are_those_of_the_run() {
    let project = Project::new(
        r#"class Main {
            static class Helper { static final long LIMIT = Runtime.getRuntime().maxMemory(); }
            static class Limit { static final long VALUE = Helper.LIMIT >> 20; }
            static class Total { static final long VALUE = Runtime.getRuntime().totalMemory() >> 30; }
            static class Free { static final long VALUE = Runtime.getRuntime().freeMemory() >> 30; }
            static class Count { static final int VALUE = Runtime.getRuntime().availableProcessors(); }
            static class Home { static final String VALUE = System.getProperty("java.home"); }

            public static void main(String[] args) {
                System.out.print(Limit.VALUE + " " + Total.VALUE + " " + Free.VALUE + " " + Count.VALUE + " " + Home.VALUE);
            }
        }"#,
    );
    let causes = [("Limit", "maxMemory"), ("Total", "totalMemory"), ("Free", "freeMemory"), ("Count", "processors")];
    for (class, cause) in causes.into_iter().chain([("Home", "java.home")]) {
        assert_fails(project.build("build", &format!("--initialize-at-build-time=Main${class}")), cause);
    }
    project.build("build", "--initialize-at-build-time --initialize-at-run-time=Main$Home").succeeded();
    let expected = format!("64 0 0 5 {}", project.0.path().display());
    assert_eq!(project.run("-Xmx64m -XX:ActiveProcessorCount=5").text(), expected);
    assert!(!project.holds(jdk().home().to_str().unwrap()));
}

/// The files include each other as those of Red Hat's JDK do.
#[test]
fn the_includes_of_the_security_settings_are_resolved_by_the_build() {
    let project = Project::new(
        r#"class Main {
            public static void main(String[] args) {
                for (String key : args) System.out.print(java.security.Security.getProperty(key) + " ");
            }
        }"#,
    );
    fs::create_dir(project.path("jdk")).unwrap();
    for part in fs::read_dir(jdk().home()).unwrap().map(Result::unwrap).filter(|part| part.file_name() != "conf") {
        symlink(part.path(), project.path("jdk").join(part.file_name())).unwrap();
    }
    let own = fs::read_to_string(jdk().home().join("conf/security/java.security")).unwrap();
    write(&project.path("etc/java.security"), own + "\na=master\ninclude vendor/${policy}/main\nb=master\n");
    let main = format!("include {}\ninclude ${{__redhat_fips__}}/fips", project.path("policy").display());
    write(&project.path("etc/vendor/main"), main);
    write(&project.path("etc/vendor/false/fips"), "c=not \\\n  fips");
    write(&project.path("policy"), "a=site\nb=site");
    fs::create_dir_all(project.path("jdk/conf/security")).unwrap();
    symlink(project.path("etc/java.security"), project.path("jdk/conf/security/java.security")).unwrap();

    assert_fails(project.build("build", "--jdk jdk -Dpolicy=absent"), "absent/main, which");
    project.build("build", "--jdk jdk").succeeded();
    write(&project.path("policy"), "include etc/java.security");
    assert_fails(project.build("build", "--jdk jdk"), "cycle");
    assert_eq!(project.run("a b c keystore.type").text(), "site master not fips pkcs12 ");
    assert_fails(project.run("-Dpolicy=other"), "has policy built in");
}

#[test]
fn a_jar_can_ask_to_be_a_module_and_excludes_only_what_it_says() {
    let project = Project::new(
        r#"class Main {
            static class Unused {}

            public static void main(String[] args) {
                System.out.print(ModuleLayer.boot().findModule("lib").isPresent());
                for (String name : args) {
                    System.out.print(" " + (ClassLoader.getSystemResource(name + ".txt") != null));
                }
            }
        }"#,
    );
    let excludes = json!([
        {"pattern": "lib:(own|mine).txt"},
        {"pattern": "ALL-UNNAMED:(theirs|plain).txt"},
        {"pattern": "reached.txt", "condition": {"typeReachable": "Main"}},
        {"pattern": "unreached.txt", "condition": {"typeReachable": "Main$Unused"}},
    ]);
    let resources = json!({"resources": {"includes": [{"pattern": "\\Q*.txt\\E"}], "excludes": excludes}});
    write(&project.path("lib/META-INF/native-image/lib/resource-config.json"), resources.to_string());
    let options = "ForceOnModulePath = lib\nArgs = -H:ConfigurationFileDirectories=${java.home}/lib";
    write(&project.path("lib/META-INF/native-image/lib/native-image.properties"), options);
    for name in ["lib/own", "lib/theirs", "classes/mine", "classes/plain", "classes/reached", "classes/unreached"] {
        write(&project.path(&format!("{name}.txt")), "text");
    }
    write_jar(&project.path("lib.jar"), &project.path("lib"));
    project.build("build", "-cp lib.jar").succeeded();
    let found = project.run("own theirs mine plain reached unreached").succeeded();
    assert_eq!(found.text(), "true false true true false false true");
}

#[test]
fn a_container_image_has_a_full_name_a_user_labels_and_a_folder_for_temporary_files() {
    let project = Project::new("class Main { public static void main(String[] args) {} }");
    let tar = |arguments: &[&str]| run(Command::new("tar").current_dir(&project.0).args(arguments)).succeeded();
    let document = |name: &str| serde_json::from_slice::<Value>(&tar(&["-xOf", "image", name]).stdout).unwrap();
    for (options, name, user, labels) in [
        ("", "docker.io/library/main:latest", "65532:65532", json!({})),
        ("--oci-tag 1.2 --oci-user 0 --oci-label a=\"b=c", "docker.io/library/main:1.2", "0", json!({"a": "\"b=c"})),
        ("--oci-tag team/app", "docker.io/team/app:latest", "65532:65532", json!({})),
        ("--oci-tag localhost:5000/app:v1 --oci-user 1:2", "localhost:5000/app:v1", "1:2", json!({})),
    ] {
        project.build("build", &format!("--emit oci {options}")).succeeded();
        assert_eq!(document("index.json")["manifests"][0]["annotations"]["io.containerd.image.name"], name);
        let manifest = document("manifest.json")[0].take();
        let config = document(manifest["Config"].as_str().unwrap())["config"].take();
        assert_eq!(
            (&manifest["RepoTags"][0], &config["User"], &config["Labels"]),
            (&json!(name), &json!(user), &labels)
        );
        write(&project.path("layer"), tar(&["-xOf", "image", manifest["Layers"][0].as_str().unwrap()]).stdout);
        assert!(tar(&["-tvf", "layer", "tmp/"]).text().starts_with("drwxrwxrwt"));
    }
    for bad in ["--oci-tag=App:1", "--oci-tag=.1", "--oci-user=nobody", "--oci-label=bare"] {
        assert_fails(project.build("build", &format!("--emit oci {bad}")), bad.split('=').next().unwrap());
    }
    assert_fails(project.build("build", "--oci-tag 1"), "add --emit oci");
}
