//! What `rimage build` infers without metadata, and what it leaves out. The fixture is a program and two libraries.

use std::fs;
use std::sync::LazyLock;

use qemu_tests::{Image, compile_fixture, copy_folder, hotspot, run, write, write_jar};
use tempfile::TempDir;

const ARGUMENTS: [&str; 4] = ["State", "Hex", "plugin.txt", "today.txt"];

/// The libraries are jars. The program lies in a folder where someone works.
static PROJECT: LazyLock<(TempDir, String)> = LazyLock::new(|| {
    let (folder, classes) = (tempfile::tempdir().unwrap(), compile_fixture("inference", &[]));
    let path = |name: &str| folder.path().join(name);
    for package in ["app", "binder", "plugins"] {
        copy_folder(&classes.join(package), &path(package).join(package));
    }
    write(&path("plugins/plugin.txt"), "plugins.Plugins$Configured\n");
    write(&path("app/notes/today.txt"), "a note that the program names by its folder");
    write(&path("app/Main.java"), "");
    write(&path("app/diary.txt"), "private-words-beside-the-program");
    write(&path("app/notes/.secret"), "private-words-in-a-hidden-file");
    for library in ["binder", "plugins"] {
        write_jar(&path(library).with_extension("jar"), &path(library));
    }
    let class_path = ["app", "binder.jar", "plugins.jar"].map(|entry| path(entry).display().to_string()).join(":");
    (folder, class_path)
});

fn build(options: &[&str]) -> Image {
    Image::with_defaults([&["-Ob", "-cp", &PROJECT.1, "app.Main"], options].concat())
}

static IMAGE: LazyLock<Image> = LazyLock::new(|| build(&["--emit", "report"]));

fn holds(image: &[u8], text: &str) -> bool {
    image.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn the_libraries_work_without_metadata() {
    let expected = run(hotspot().args(["-cp", &PROJECT.1, "app.Main"]).args(ARGUMENTS)).succeeded();
    run(IMAGE.command().args(ARGUMENTS)).assert_same_as(&expected);
}

#[test]
fn what_nothing_points_to_stays_out() {
    let bytes = IMAGE.bytes();
    assert!(holds(&bytes, "the hook runs") && holds(&bytes, "a note that the program names"));
    for text in ["nothing-names-this-class", "nothing-starts-the-machine", "private-words"] {
        assert!(!holds(&bytes, text), "{text}");
    }
}

#[test]
fn the_current_folder_gives_only_the_files_that_the_program_names() {
    let source = r#"class Main { public static void main(String[] a) throws Exception {
        System.out.write(Main.class.getResourceAsStream("data/" + a[0]).readAllBytes()); } }"#;
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&qemu_tests::compile(&[("Main", source)], &[]), folder.path());
    write(&folder.path().join("data/a.txt"), "named-by-its-folder");
    write(&folder.path().join("diary.txt"), "private-words");
    run(qemu_tests::rimage("build").current_dir(&folder).args(["-Ob", "-cp", ".", "Main", "-o", "image"])).succeeded();
    let image = fs::read(folder.path().join("image")).unwrap();
    assert_eq!(["named-by-its-folder", "private-words"].map(|text| holds(&image, text)), [true, false]);
}

#[test]
fn the_build_says_what_it_has_guessed() {
    for line in [
        "classes by name, in plugins.jar, the program",
        "members, in binder.jar, plugins.jar",
        "proxies, in binder.jar",
    ] {
        assert!(IMAGE.log.contains(line), "{}", IMAGE.log);
    }
    let report = fs::read(IMAGE.path().with_extension("report.json")).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    let row = report["inferred"].as_array().unwrap().iter().find(|row| row["name"] == "Model$Order").unwrap();
    assert_eq!(row["how"], "its class literal reaches a lookup");
}

#[test]
fn an_error_names_an_option_that_mends_it() {
    let failure = run(IMAGE.command().arg("plugins.Plugins$Unnamed"));
    assert!(!failure.status.success());
    let option = failure.stderr.split([' ', ',']).find(|word| word.starts_with("-H:Preserve=")).expect(&failure.stderr);
    assert_eq!(run(build(&[option]).command().arg("plugins.Plugins$Unnamed")).text(), "nothing-names-this-class\n");
}

#[test]
fn the_class_path_is_the_folder_of_the_executable() {
    let source = r#"class Main { public static void main(String[] a) {
        System.out.print(System.getProperty("java.class.path") + "," + System.getProperties().get(a[0])); } }"#;
    let classes = qemu_tests::compile(&[("Main", source)], &[]);
    let build =
        |options: &[&str]| Image::with_defaults([&["-Ob", "-cp", classes.to_str().unwrap(), "Main"], options].concat());
    let printed = |image: &Image| run(image.command().arg("java.class.path")).succeeded().text().to_owned();
    let image = build(&[]);
    let folder = image.path().parent().unwrap().canonicalize().unwrap();
    assert_eq!(printed(&image), format!("{0},{0}", folder.display()));
    for option in ["--reflection=exact", "-Djava.class.path="] {
        assert_eq!(printed(&build(&[option])), ",");
    }
}

#[test]
fn a_program_without_unresolved_lookups_gets_nothing() {
    let source = "class Main { public static void main(String[] a) throws Exception {
        System.out.println(Main.class.getDeclaredMethod(\"toString\")); } public String toString() { return null; } }";
    let classes = qemu_tests::compile(&[("Main", source)], &[]);
    let inferred = Image::with_defaults(["-Ob", "-cp", classes.to_str().unwrap(), "Main"]);
    assert!(inferred.bytes().len() <= Image::of_class(&classes, "Main", &["-Ob"]).bytes().len());
    assert!(!inferred.log.contains("inferred"), "{}", inferred.log);
}
