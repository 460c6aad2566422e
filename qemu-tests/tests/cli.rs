//! The command line: the forms of input, the subcommands, and the errors that bad input gets.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use qemu_tests::{Outcome, compile, copy_folder, hotspot, rimage, run, write};
use rimage_target::Target;
use tempfile::TempDir;

const MAIN: &str = r#"
    package app;
    public class Main {
        public static void main(String[] args) {
            System.out.println(lib.Greeting.text() + " " + String.join("|", args) + " " + System.getProperty("mood"));
            System.exit(args.length);
        }
    }"#;

fn greeting(text: &str) -> String {
    format!(r#"package lib; public class Greeting {{ public static String text() {{ return "{text}"; }} }}"#)
}

/// A working directory, with a space in its name, that holds the program in the folder `classes`.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(tempfile::Builder::new().prefix("my project").tempdir().unwrap());
        copy_folder(
            &compile(&[("app/Main", MAIN), ("lib/Greeting", &greeting("hello"))], &[]),
            &project.path("classes"),
        );
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn class(&self, name: &str) -> (String, Vec<u8>) {
        (format!("{name}.class"), fs::read(self.path(&format!("classes/{name}.class"))).unwrap())
    }

    fn jar(&self, name: &str, manifest: &str, entries: &[(String, Vec<u8>)]) {
        let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let manifest =
            ("META-INF/MANIFEST.MF".into(), format!("Manifest-Version: 1.0\r\n{manifest}\r\n\r\n").into_bytes());
        for (name, bytes) in [&manifest].into_iter().chain(entries) {
            jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            jar.write_all(bytes).unwrap();
        }
        write(&self.path(name), jar.finish().unwrap().into_inner());
    }

    fn app_jar(&self) {
        self.jar("app.jar", "Main-Class: app.Main", &[self.class("app/Main"), self.class("lib/Greeting")]);
    }

    fn patch(&self, class: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let (name, mut bytes) = self.class(class);
        change(&mut bytes);
        write(&self.path("classes").join(name), bytes);
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = rimage(words.next().unwrap());
        command.current_dir(&self.0).args(words);
        command
    }

    fn run(&self, line: &str) -> Outcome {
        run(&mut self.command(line))
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, parts: &[&str]) {
        self.assert_command_fails(&mut self.command(line), parts);
    }

    /// The command must print one error that holds all the parts, and leave no file behind.
    #[track_caller]
    fn assert_command_fails(&self, command: &mut Command, parts: &[&str]) {
        let before = listing(self.0.path());
        let Outcome { status, stdout, stderr, .. } = run(command);
        assert_eq!((status.code(), stderr.matches("error: ").count()), (Some(1), 1), "{stderr}");
        assert!(parts.iter().all(|part| stderr.contains(part)), "{stderr}");
        assert!(stdout.is_empty());
        assert_eq!(listing(self.0.path()), before);
    }
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn every_form_of_input_builds_the_same_program() {
    let project = Project::new();
    project.app_jar();
    project.jar("lib/plain.jar", "", &[project.class("app/Main"), project.class("lib/Greeting")]);
    write(&project.path("src/app/Main.java"), MAIN.replace('\n', "\r\n"));
    write(&project.path("src/lib/Greeting.java"), greeting("hello"));
    let forms = [
        ("app.jar", "app"),
        ("-jar app.jar", "app"),
        ("classes", "main"),
        ("-cp absent:classes app.Main", "main"),
        ("-classpath lib/* app/Main -o out/put", "out/put"),
        ("lib/plain.jar app.Main", "main"),
        ("src/app/Main.java", "main"),
    ];
    for (inputs, output) in forms {
        let log = project.run(&format!("build -Ob {inputs}")).succeeded().stderr;
        assert!(log.contains(&format!("Built {output} (")) && log.contains("methods reached"), "{log}");
        assert_eq!(run(&mut Command::new(project.path(output))).succeeded().text(), "hello  null\n");
        fs::remove_file(project.path(output)).unwrap();
    }
}

#[test]
fn a_manifest_brings_its_class_path_and_a_multi_release_jar_answers_for_25() {
    let project = Project::new();
    let versioned = |release: u32| {
        let classes = compile(&[("lib/Greeting", &greeting(&format!("from {release}")))], &[]);
        (
            format!("META-INF/versions/{release}/lib/Greeting.class"),
            fs::read(classes.join("lib/Greeting.class")).unwrap(),
        )
    };
    let library = [project.class("lib/Greeting"), versioned(9), versioned(21), versioned(26)];
    project.jar("dist/my lib/lib.jar", "Multi-Release: true\r\nClass-Path: ../app.jar", &library);
    project.jar(
        "dist/app.jar",
        "Main-Class: app.Main\r\nClass-Path: gone.jar my%20l\r\n ib/lib.jar",
        &[project.class("app/Main")],
    );
    let outcome = project.run("run -Ob dist/app.jar");
    outcome.assert_same_as(&run(hotspot().arg("-jar").arg(project.path("dist/app.jar"))));
    assert_eq!(outcome.text(), "from 21  null\n");
}

#[test]
fn run_and_exec_pass_arguments_and_the_exit_code_on_every_target() {
    let project = Project::new();
    for target in Target::built_in() {
        let ran = project.run(&format!("run classes -Ob -Dmood=built --target {} -o image -- one -cp", target.name));
        assert_eq!((ran.text(), ran.status.code()), ("hello one|-cp built\n", Some(2)), "{}", ran.stderr);
        let again = project.run("exec image -Dmood=run --help -- -jar");
        assert_eq!((again.text(), again.status.code()), ("hello --help|--|-jar run\n", Some(3)), "{}", again.stderr);
    }
}

#[test]
fn emit_obj_keeps_the_object_file() {
    let project = Project::new();
    project.run("build classes -Ob --emit obj -o app.bin").succeeded();
    let elf_type = |name| fs::read(project.path(name)).unwrap()[16];
    assert_eq!([elf_type("app.bin.o"), elf_type("app.bin")], [1, 2], "a relocatable file and an executable");
}

#[test]
fn why_shows_the_path_to_a_member() {
    let project = Project::new();
    let path = project.run("why classes java.lang.System.exit").succeeded();
    let place = |name| path.text().find(name).unwrap_or_else(|| panic!("{}", path.text()));
    assert!(place("app.Main.main") < place("java.lang.System.exit"));
    project.assert_fails("why classes java.util.zip.CRC32", &["java.util.zip.CRC32 is not reachable"]);
}

#[test]
fn targets_are_listed_and_shown() {
    let project = Project::new();
    let list = project.run("target list").succeeded();
    assert!(
        ["x86_64-unknown-linux-none", "aarch64-unknown-linux-none", "(default)"]
            .iter()
            .all(|part| list.text().contains(part))
    );
    assert!(project.run("target show aarch64-unknown-linux-musl").succeeded().text().contains("qemu-aarch64"));
    project.assert_fails("build classes --target pdp11", &["pdp11", "aarch64-unknown-linux-none"]);
}

#[test]
fn a_missing_main_class_is_an_error() {
    let project = Project::new();
    project.assert_fails("build -cp classes app.Absent", &["main class app.Absent is not on the class path", "fix:"]);
    project.assert_fails("build -cp classes lib.Greeting", &["lib.Greeting", "no main method", "fix:"]);
    project.assert_fails("build -cp classes/app Main", &["wrong name: app/Main"]);
    project.jar("plain.jar", "", &[project.class("app/Main")]);
    project.assert_fails("build plain.jar", &["plain.jar has no Main-Class", "fix:"]);
    project.assert_fails("build", &["no program", "fix:"]);
}

#[test]
fn a_truncated_or_absent_jar_is_an_error() {
    let project = Project::new();
    project.assert_fails("build app.jar", &["cannot read app.jar"]);
    project.app_jar();
    let whole = fs::read(project.path("app.jar")).unwrap();
    for length in [0, whole.len() / 2, whole.len() - 30] {
        write(&project.path("app.jar"), &whole[..length]);
        project.assert_fails("build app.jar", &["app.jar is truncated", "fix:"]);
    }
}

#[test]
fn a_corrupt_class_file_is_an_error() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes.truncate(bytes.len() - 9), |bytes| bytes[0] = 0, |bytes| bytes[10] = 99];
    for class in ["app/Main", "lib/Greeting"] {
        for damage in damages {
            let project = Project::new();
            project.patch(class, damage);
            project.assert_fails(
                "build -cp classes app.Main",
                &[&format!("{class}.class in classes is not a valid class file"), "fix:"],
            );
        }
    }
}

#[test]
fn a_class_version_above_69_is_an_error() {
    for class in ["app/Main", "lib/Greeting"] {
        let project = Project::new();
        project.patch(class, |bytes| bytes[7] = 70);
        for inputs in ["-cp classes app.Main", "classes"] {
            project.assert_fails(&format!("build {inputs}"), &[class, "version 70 (Java 26)", "--release 25"]);
        }
    }
}

#[test]
fn a_jdk_other_than_25_is_an_error() {
    let project = Project::new();
    for version in ["17.0.15", "26", "1.8.0_392", "250"] {
        write(&project.path("jdk/release"), format!("IMPLEMENTOR=\"Test\"\r\nJAVA_VERSION=\"{version}\"\r\n"));
        project
            .assert_fails("build classes --jdk jdk", &[&format!("is JDK {version}, but rimage needs JDK 25"), "--jdk"]);
    }
    project.assert_command_fails(
        project.command("build classes").env("RIMAGE_JDK", "jdk"),
        &["RIMAGE_JDK", "needs JDK 25"],
    );
    project.assert_fails("build classes --jdk classes", &["is not a JDK"]);
}

#[test]
fn other_bad_input_is_an_error() {
    let project = Project::new();
    project.app_jar();
    write(&project.path("Broken.java"), "class Broken { int x = \"\"; }");
    let outcome = project.run("build Broken.java");
    assert!(outcome.status.code() == Some(1) && outcome.stderr.contains("Broken.java:1"), "{}", outcome.stderr);
    project.assert_fails("build Absent.java", &["cannot read Absent.java"]);
    project.assert_fails("build app.jar -o classes", &["classes is a folder", "-o"]);
    project.assert_fails("build app.jar -o ./app.jar", &["one of the inputs"]);
    project.assert_fails("build classes/app/Main.class", &["single class file", "fix:"]);
    project.assert_fails("exec app.jar", &["not an image built by rimage"]);
}
