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
    for target in Target::self_contained() {
        let ran = project.run(&format!("run classes -Ob -Dmood=built --target {} -o image -- one -cp", target.name));
        assert_eq!((ran.text(), ran.status.code()), ("hello one|-cp built\n", Some(2)), "{}", ran.stderr);
        let again = project.run("exec image -J-Dmood=run --help -- -jar");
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
fn the_doctor_says_what_is_missing_and_how_to_get_it() {
    let host = Target::host().unwrap().name;
    let sound = run(&mut rimage("doctor")).succeeded();
    assert!(sound.text().contains(&format!("ok       {host}")), "{}", sound.text());

    let empty = tempfile::tempdir().unwrap();
    let bare = run(rimage("doctor").env("PATH", empty.path()).env("RIMAGE_JDK", empty.path()));
    assert_eq!(bare.status.code(), Some(1));
    for part in ["MISSING  JDK", "MISSING  linker", "fix: install Rust", "fix: install QEMU"] {
        assert!(bare.text().contains(part), "{}", bare.text());
    }
}

#[test]
fn a_missing_sysroot_is_named_with_its_package() {
    let folder = tempfile::tempdir().unwrap();
    let (spec, sysroot) = (folder.path().join("cross.json"), folder.path().join("sysroot"));
    let runner = serde_json::json!(["qemu-aarch64", "-L", sysroot]);
    write(&spec, serde_json::json!({"inherits": "aarch64-unknown-linux-gnu", "runner": runner}).to_string());
    let hello = rimage_testkit::root().join("docs/examples/Hello.java");
    let image = qemu_tests::Image::build([hello.as_os_str(), "--target".as_ref(), spec.as_os_str()]);
    let outcome = run(&mut image.command());
    assert_eq!(outcome.status.code(), Some(1));
    for part in [sysroot.to_str().unwrap(), "fix: sudo apt-get install libc6-arm64-cross"] {
        assert!(outcome.stderr.contains(part), "{}", outcome.stderr);
    }
}

#[test]
fn a_shell_completes_options() {
    let script = run(rimage("completions").arg("bash")).succeeded();
    let request = "COMP_WORDS=(rimage build --lar); COMP_CWORD=2; _rimage rimage --lar build; echo $COMPREPLY";
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("script"), format!("{}\n{request}", script.text()));
    assert_eq!(run(Command::new("bash").arg(folder.path().join("script"))).succeeded().text(), "--large-heap\n");
}

#[test]
fn a_missing_main_class_is_an_error() {
    let project = Project::new();
    project.assert_fails("build -cp classes app.Absent", &["main class app.Absent is not on the class path", "fix:"]);
    project.assert_fails("build -cp classes lib.Greeting", &["lib.Greeting", "no main method", "fix:"]);
    project.assert_fails("build -cp classes/app Main", &["wrong name: app/Main"]);
    project.jar("plain.jar", "", &[project.class("app/Main")]);
    project.assert_fails("build plain.jar", &["plain.jar has no Main-Class", "fix:"]);
}

#[test]
fn with_no_input_the_folders_only_program_is_built() {
    let project = Project::new();
    let classes = [project.class("app/Main"), project.class("lib/Greeting")];
    project.assert_fails("build", &["no program", "build/libs", "fix:"]);
    project.jar("build/libs/tool-plain.jar", "", &classes);
    write(
        &project.path("Notes.java"),
        "class Notes { String text = \"void main()\"; /* void main() */ void main(int n) {} }",
    );
    project.assert_fails("build", &["no Main-Class", "build/libs/tool-plain.jar"]);

    write(&project.path("src/main/java/app/Main.java"), MAIN);
    write(&project.path("src/main/java/lib/Greeting.java"), greeting("from source"));
    assert_eq!(project.run("run -Ob").succeeded().text(), "from source  null\n");
    write(&project.path("Other.java"), "void main() {}");
    project.assert_fails("build", &["several sources", "Other.java", "src/main/java/app/Main.java"]);

    project.jar("target/tool.jar", "Main-Class: app.Main", &classes);
    project.jar("target/original-tool.jar", "Main-Class: app.Main", &classes);
    assert!(project.run("build -Ob").succeeded().stderr.contains("Built tool ("));
    project.app_jar();
    project.assert_fails("build", &["several runnable jars", "app.jar", "target/tool.jar"]);
}

#[test]
fn an_image_refuses_a_cpu_older_than_its_march() {
    let project = Project::new();
    let cases = [
        ("x86_64", "x86-64-v3", "max", "Nehalem", "avx avx2 bmi1 bmi2 lzcnt fma"),
        ("x86_64", "compatibility", "Nehalem", "core2duo", "sse41 sse42 popcnt"),
        ("aarch64", "armv8.1-a", "max", "cortex-a53", "lse"),
    ];
    for (isa, cpu, new, old, missing) in cases {
        project.run(&format!("build classes -Ob --target {isa}-unknown-linux-none -march={cpu}")).succeeded();
        let on = |model| run(Command::new(format!("qemu-{isa}")).args(["-cpu", model]).arg(project.path("main")));
        assert_eq!(on(new).succeeded().text(), "hello  null\n");
        let refusal = on(old);
        assert_eq!(refusal.status.code(), Some(1));
        assert!(refusal.stderr.contains(&format!("was built for: {missing}\n")), "{}", refusal.stderr);
    }
    project.run("run classes -Ob -march=native").succeeded();
    let list = project.run("build -march=list --target aarch64-unknown-linux-none").succeeded();
    assert!(list.text().contains("armv8.1-a"));
    project.assert_fails("build classes -march=z80", &["z80", "compatibility"]);
}

#[test]
fn a_container_image_holds_the_executable_and_tmp_for_each_architecture() {
    let project = Project::new();
    let targets = "--target x86_64-unknown-linux-none --target aarch64-unknown-linux-none";
    project.assert_fails(&format!("build classes {targets}"), &["--emit oci"]);
    project.assert_fails(&format!("build classes --emit oci {targets} --target x86_64-unknown-linux-musl"), &["same"]);
    project.run(&format!("build classes -Ob --emit oci {targets} -o both.tar")).succeeded();
    project.run("build classes -Ob --emit oci").succeeded();
    let first = fs::read(project.path("main.oci.tar")).unwrap();
    project.run("build classes -Ob --emit oci").succeeded();
    assert!(first == fs::read(project.path("main.oci.tar")).unwrap());

    let own = if cfg!(target_arch = "x86_64") { "amd64" } else { "arm64" };
    let copies = [
        ("oci-archive:both.tar", "amd64", "x86_64"),
        ("oci-archive:both.tar", "arm64", "aarch64"),
        ("oci-archive:main.oci.tar:latest", own, std::env::consts::ARCH),
        ("docker-archive:main.oci.tar", own, std::env::consts::ARCH),
    ];
    for (source, architecture, isa) in copies {
        let (copy, root) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let skopeo = |arguments: &[&str]| {
            let mut skopeo = Command::new("skopeo");
            skopeo.current_dir(&project.0).args(["--insecure-policy", "--override-arch", architecture]);
            run(skopeo.args(arguments)).succeeded()
        };
        skopeo(&["copy", source, &format!("dir:{}", copy.path().display())]);
        let entry_point = skopeo(&["inspect", "--config", "--format", "{{.Config.Entrypoint}}", source]);
        assert_eq!(entry_point.text().trim(), "[/main]");
        let layer = listing(copy.path()).into_iter().max_by_key(|file| file.metadata().unwrap().len()).unwrap();
        run(Command::new("tar").arg("-xf").arg(layer).current_dir(&root)).succeeded();
        let executable = root.path().join("main");
        assert_eq!(listing(root.path()), [executable.clone(), root.path().join("tmp")]);
        let mut command = Command::new(format!("qemu-{isa}"));
        command.arg(executable);
        if architecture == own {
            command = Command::new("unshare");
            command.args(["--map-root-user", "--root"]).arg(root.path()).arg("/main");
        }
        assert_eq!(run(&mut command).succeeded().text(), "hello  null\n");
    }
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
