//! The options of `native-image`, through the programs of a home that `rimage home` sets up.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use qemu_tests::{Outcome, compile, compile_fixture, copy_folder, jdk, rimage, run, write, write_jar};
use serde_json::Value;
use tempfile::TempDir;

const PROPERTIES: &str = "META-INF/native-image/acme/native-image.properties";

struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(tempfile::Builder::new().prefix("it's a project").tempdir().unwrap());
        run(rimage("home").arg(project.path("home"))).succeeded();
        copy_folder(&compile_fixture("options", &[]), &project.path("classes"));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(self.path(program));
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    fn native_image(&self, line: &str) -> Outcome {
        run(&mut self.command("home/bin/native-image", line))
    }

    fn jar(&self, name: &str, files: &[(&str, &str)]) {
        let folder = self.path(&format!("{name}.files"));
        files.iter().for_each(|(file, text)| write(&folder.join(file), text));
        write_jar(&self.path(name), &folder);
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, code: i32, parts: &[&str]) -> String {
        let Outcome { status, stderr, .. } = self.native_image(line);
        assert!(status.code() == Some(code) && parts.iter().all(|part| stderr.contains(part)), "{status}\n{stderr}");
        stderr
    }
}

#[test]
fn the_home_says_what_it_is_and_its_java_finds_the_agent() {
    let project = Project::new();
    let version = project.native_image("--version").succeeded();
    let lines: Vec<&str> = version.text().lines().collect();
    assert!(lines.len() == 3 && lines[0].starts_with(&format!("native-image {}", jdk().version())), "{lines:?}");
    assert!(lines[1].starts_with("rimage ") && lines[1].contains("GraalVM Runtime Environment"), "{lines:?}");
    assert!(project.native_image("--help").succeeded().text().contains("--module-path"));
    assert_eq!(project.json("home/lib/svm/schemas/reachability-metadata-schema.json")["version"], "1.2.0");

    let traced = "-agentlib:native-image-agent=config-output-dir=traced -cp classes app.Main";
    run(&mut project.command("home/bin/java", traced)).succeeded();
    let merge = "generate --input-dir=traced --output-dir=merged";
    run(&mut project.command("home/bin/native-image-configure", merge)).succeeded();
    assert!(project.json("merged/reachability-metadata.json").is_object());

    run(rimage("home").arg(project.path("home"))).succeeded();
    assert!(run(rimage("home").arg(project.path("classes"))).stderr.contains("is not empty"));
}

#[test]
fn options_apply_from_left_to_right_with_a_jars_where_it_is_named() {
    let project = Project::new();
    let properties = "ImageName = tool\nJavaArgs = -Xmx1g -Dearly=${word}\n\
        Args = -Dlate=jar --no-fallback -H:Class=app.Main \\\n -H:ResourceConfigurationResources=${.}/more.json \
        -R:MaxHeapSize=64m --initialize-at-build-time=app.Main";
    project.jar("lib.jar", &[(PROPERTIES, properties), ("META-INF/native-image/acme/more.json", "{}")]);
    project.jar("bad.jar", &[(PROPERTIES, "Args = --gc=G1"), ("META-INF/native-image/jni-config.json", "[")]);
    write(
        &project.path("arguments"),
        "# the inputs\n-cp 'classes:lib.jar:bad.jar'\n\"-Dlate=two words\" -EFLAVOUR=mint",
    );
    let line = "-Dearly=lost @arguments -Ob -da:app.Quiet -Vword=jar -H:BuildOutputJSONFile=figures.json -H:Path=out \
        --exclude-config \\Qbad.jar\\E ^/META-INF/native-image/ -H:+ReportExceptionStackTraces -J-Xss1m --silent";
    let build = |more: &str| {
        let mut command = project.command("home/bin/native-image", &format!("{line} {more}"));
        run(command.env("NATIVE_IMAGE_OPTIONS", "-ea '-Dlate=lost too'")).succeeded()
    };

    let listing = build("--dry-run");
    let place = |part: &str| listing.text().find(part).unwrap_or_else(|| panic!("{}", listing.text()));
    let order = ["\n-ea\n", "-Dearly=lost", "-cp classes", "# lib.jar!/META-INF", "-J-Dearly=jar", "-Dlate=two words"];
    assert!(order.map(place).is_sorted() && !project.path("out").exists(), "{}", listing.text());

    assert_eq!(build("").stderr, "");
    let output = |line| run(&mut project.command("out/tool", line)).succeeded().text().to_owned();
    let [by_default, as_given] = ["one", "one -Xmx200m -Dplain -Dother=run two"].map(output);
    assert!(
        as_given.contains("null run jar two words mint") && as_given.ends_with("\none -Dplain two\n"),
        "{as_given}"
    );
    let lines: Vec<&str> = by_default.lines().collect();
    assert_eq!([lines[0], lines[1], lines[3]], ["true false false", "null null jar two words mint", "one"]);
    let heap = |text: &str| text.lines().nth(2).unwrap().parse::<u32>().unwrap();
    assert!((32..=64).contains(&heap(&by_default)) && heap(&as_given) > 64, "{by_default}{as_given}");
    let figures = project.json("out/figures.json");
    assert_eq!(figures["image_details"]["total_bytes"], fs::metadata(project.path("out/tool")).unwrap().len());
    assert!(figures["analysis_results"]["methods"]["reachable"].as_u64().unwrap() > 100);
}

#[test]
fn the_name_comes_from_the_main_class_or_follows_it() {
    let project = Project::new();
    project.native_image("-Ob -cp classes app.Main -esa -H:-ParseRuntimeOptions").succeeded();
    let text = run(&mut project.command("app.main", "-Xmx1 -Dlate=1")).succeeded().text().to_owned();
    assert!(text.starts_with("false false true\nnull null") && text.ends_with("-Xmx1 -Dlate=1\n"), "{text}");

    write(&project.path("classes/META-INF/MANIFEST.MF"), "Main-Class: app.Main\n");
    write_jar(&project.path("app.jar"), &project.path("classes"));
    project.native_image("-Ob named -jar app.jar").succeeded();
    run(&mut project.command("named", "")).succeeded();
}

#[test]
fn a_bad_option_is_named_and_has_its_own_exit_code() {
    let project = Project::new();
    let options =
        "--gc=G1 --no-such -H:+NoSuch -R:MaximumHeapSizePercent=5 -R:MaxHeapSize=1k -R:StackSize=x -J-javaagent:a";
    for option in options.split_whitespace() {
        project.assert_fails(&format!("-cp classes app.Main {option}"), 20, &[option]);
    }
    project.assert_fails("", 20, &["no program"]);
    project.assert_fails("@absent", 20, &["argument file absent"]);
    project.assert_fails("-cp classes app.Main name more", 20, &["more is one name too many"]);
    project.assert_fails("-cp classes app.Main --add-opens java.base", 20, &["MODULE/PACKAGE=MODULES"]);
    project.assert_fails("-cp classes app.Nowhere", 1, &["app.Nowhere"]);
    assert_eq!(run(rimage("build").args(["app.jar", "--gc=G1"])).status.code(), Some(2));

    for arguments in ["--no-such", "--gc=G1", "-o ../elsewhere", "--jdk=mine", "-EHOME", "-Da=${unset}"] {
        project.jar("lib.jar", &[(PROPERTIES, &format!("Args = {arguments}"))]);
        let named = arguments.trim_start_matches("-Da=");
        project.assert_fails("-cp classes:lib.jar app.Main", 20, &[named, "lib.jar!/META-INF", "--exclude-config"]);
    }
}

#[test]
fn a_jars_unknown_options_count_only_if_its_code_is_reached() {
    let folder = tempfile::tempdir().unwrap();
    let sources = [
        ("Engine", "public class Engine { public static void start() { System.out.println(1); } }"),
        ("Idle", "class Idle { static void main() {} }"),
        ("User", "class User { static void main() { Engine.start(); } }"),
    ];
    let (classes, library) = (folder.path().join("classes"), folder.path().join("library"));
    qemu_tests::copy_folder(&qemu_tests::compile(&sources, &[]), &classes);
    write(&library.join(PROPERTIES), "Args = --macro:truffle-svm");
    fs::rename(classes.join("Engine.class"), library.join("Engine.class")).unwrap();
    qemu_tests::write_jar(&folder.path().join("engine.jar"), &library);
    let build = |main| run(rimage("build").args(["-Ob", "-cp", "classes:engine.jar", main]).current_dir(&folder));
    build("Idle").succeeded();
    let refusal = build("User");
    let parts = ["--macro:truffle-svm", "engine.jar", "reaches Engine.start"];
    assert!(
        refusal.status.code() == Some(2) && parts.iter().all(|it| refusal.stderr.contains(it)),
        "{}",
        refusal.stderr
    );
}

#[test]
fn link_at_build_time_refuses_what_reachable_code_cannot_resolve() {
    let project = Project::new();
    fs::remove_file(project.path("classes/app/Absent.class")).unwrap();
    let parts =
        ["Needy.java:12) cannot be linked: NoClassDefFoundError: app/Absent", "Needy.java:14", "the command line"];
    let log = project.assert_fails("-Ob -cp classes app.Needy --link-at-build-time=app", 1, &parts);
    assert!(!log.contains("Needy.java:9"), "{log}");

    project.jar("lib.jar", &[(PROPERTIES, "Args = --link-at-build-time")]);
    project.native_image("-Ob -cp classes:lib.jar app.Needy --link-at-build-time=app.Main").succeeded();
    write(&project.path(&format!("classes/{PROPERTIES}")), "Args = --link-at-build-time");
    project.assert_fails("-Ob -cp classes app.Needy", 1, &[parts[0], PROPERTIES]);
}

/// The classes only have the names of Log4j's, and the program is never run.
#[test]
fn the_bill_of_materials_and_the_log4j_check_see_only_what_is_included() {
    let project = Project::new();
    let copy = |root: &str, manager: &str| {
        let class = |package: &str, name: &str, body: &str| {
            let package = format!("{root}{package}");
            (
                format!("{}/{name}", package.replace('.', "/")),
                format!("package {package}; public class {name} {{ {body} }}"),
            )
        };
        let lookup = "public static String lookup(String key) { return key.trim(); }";
        [class("", "LogEvent", ""), class(".lookup", "JndiLookup", lookup), class(".net", "JndiManager", manager)]
    };
    let copies = [("shaded", ""), ("patched", "boolean isJndiEnabled() { return false; }"), ("unused", "")];
    let mut sources: Vec<_> = copies.iter().flat_map(|(root, manager)| copy(root, manager)).collect();
    let main = r#"class Main { void main(String[] args) throws Exception {
        IO.println(shaded.lookup.JndiLookup.lookup(args[0]) + patched.lookup.JndiLookup.lookup(args[0]));
        IO.println(Main.class.getResourceAsStream("/data/words.txt").read());
    } }"#;
    sources.push(("main/Main".into(), format!("package main; {main}")));
    let classes = compile(&sources.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(), &[]);
    let pom = |name: &str| {
        (format!("META-INF/maven/acme/{name}/pom.properties"), format!("groupId=acme\nartifactId={name}\nversion=1.0"))
    };
    for name in ["shaded", "patched", "unused", "main"] {
        copy_folder(&classes.join(name), &project.path(&format!("lib/{name}.jar.files/{name}")));
        let poms: Vec<_> = [name].into_iter().chain((name == "shaded").then_some("inner")).map(pom).collect();
        project
            .jar(&format!("lib/{name}.jar"), &poms.iter().map(|(file, text)| (&**file, &**text)).collect::<Vec<_>>());
    }
    project.jar("lib/words-2.5.jar", &[("data/words.txt", "word")]);

    let log = project.native_image("-Ob -cp lib/* main.Main -o image --emit sbom").succeeded().stderr;
    assert!(log.contains("shaded.lookup.JndiLookup.lookup in lib/shaded.jar has CVE-2021-44228"), "{log}");
    assert_eq!(log.matches("vulnerable").count(), 1, "{log}");
    let list = project.json("image.sbom.json");
    let components = list["components"].as_array().unwrap();
    let names: Vec<_> = components.iter().map(|component| component["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["main", "patched", "shaded", "words", "openjdk", "rimage-runtime"]);
    assert_eq!([&components[1]["purl"], &components[3]["version"]], ["pkg:maven/acme/patched@1.0", "2.5"]);
    assert_eq!(
        [&components[2]["components"][0]["name"], &components[4]["components"][0]["name"]],
        ["inner", "java.base"]
    );
}
