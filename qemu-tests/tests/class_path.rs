//! What a program learns of its jars, folders and loaders: packages, resources, services, and classes that are absent.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use expect_test::expect;
use qemu_tests::{Image, compile_fixture, copy_folder, hotspot, jdk, run, write, write_jar};
use tempfile::TempDir;

/// A fixture's classes and these files.
fn project(fixture: &str, options: &[&str], files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&compile_fixture(&format!("class_path/{fixture}"), options), folder.path());
    files.iter().for_each(|(name, text)| write(&folder.path().join(name), text));
    folder
}

/// Builds at `-Ob`, and runs both sides with the same options of the run.
fn compare(class_path: &Path, main_class: &str, build_options: &[&str], run_options: &[&str]) -> Image {
    let expected = run(hotspot().args(run_options).arg("-cp").arg(class_path).arg(main_class)).succeeded();
    let image = Image::of_class(class_path, main_class, &[&["-Ob"], build_options].concat());
    run(image.command().args(run_options)).assert_same_as(&expected);
    image
}

fn set_time(path: &Path, seconds: u64) {
    fs::File::open(path).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
}

#[test]
fn a_package_has_its_annotations_and_what_the_manifest_says() {
    let manifest = "Manifest-Version: 1.0\nImplementation-Title: All\nImplementation-Version: 1.0 \nSealed: true\n\n\
                    Name: feed/\nSpecification-Title: Fe\n ed\nSpecification-Version: 2.1\nSpecification-Vendor: Board\n\
                    implementation-version: 3\nImplementation-Vendor: Acme\n\n\
                    Name: open/\nSealed: false\n\nName: plain\nImplementation-Title: A file's\n";
    let folder = project("packages", &[], &[("META-INF/MANIFEST.MF", manifest)]);
    let packed = tempfile::tempdir().unwrap();
    let jar = packed.path().join("app.jar");
    write_jar(&jar, folder.path());
    compare(&jar, "Main", &[], &[]);
    compare(folder.path(), "Main", &["--reflection=lenient"], &[]);
}

#[test]
fn a_resource_has_the_time_of_its_entry_or_else_of_the_executable() {
    let (loose, packed) = (project("resources", &[], &[("web/loose.txt", "")]), tempfile::tempdir().unwrap());
    let jar = packed.path().join("web.jar");
    write(&packed.path().join("web/index.html"), "<p>home</p>");
    write(&packed.path().join("web/Page.class"), "");
    let mut tool = jdk().tool("jar");
    tool.current_dir(&packed).args(["--create", "--date=2024-03-06T07:08:10Z", "--file=web.jar", "web"]);
    run(&mut tool).succeeded();

    let class_path = std::env::join_paths([&jar, loose.path()]).unwrap();
    let build = || Image::of_class(class_path.as_ref(), "Times", &["-Ob", "-H:IncludeResources=web/.*"]);
    let image = build();
    set_time(&image.path(), 1_000_000_000);
    let times = run(image.command().args(["web/index.html", "web/Page.class", "web", "web/loose.txt"])).succeeded();
    expect![[r#"
        1709708890 Wed, 06 Mar 2024 07:08:10 GMT true
        1709708890 Wed, 06 Mar 2024 07:08:10 GMT true
        1709708890 Wed, 06 Mar 2024 07:08:10 GMT true
        1000000000 Sun, 09 Sep 2001 01:46:40 GMT true
    "#]]
    .assert_eq(times.text());

    [&jar, &loose.path().join("web/loose.txt")].into_iter().for_each(|path| set_time(path, 1));
    assert!(build().bytes() == image.bytes());
}

#[test]
fn a_resource_larger_than_the_heap_is_streamed() {
    let rows: String = (0..2_000_000).map(|row| format!("row {:07}\n", row / 100)).collect();
    let image = compare(project("resources", &[], &[("rows.txt", &rows)]).path(), "Large", &[], &["-Xmx16m"]);
    assert!(image.bytes().len() < rows.len() / 2);
}

#[test]
fn a_class_that_cannot_be_loaded_is_an_error_where_it_is_on_hotspot() {
    let folder = project("lacking", &[], &[]);
    ["Gone.class", "Lost.class", "Outer.class"].iter().for_each(|it| fs::remove_file(folder.path().join(it)).unwrap());
    compare(folder.path(), "Main", &[], &[]);
}

#[test]
fn a_loader_of_the_program_has_its_own_services() {
    let host = project("services/host", &[], &[("META-INF/services/Main$Tool", "Main$Own\nAbsent\nMain$Last\n")]);
    let listing = tempfile::tempdir().unwrap();
    write(&listing.path().join("META-INF/services/Main$Tool"), "Main$Own\nMislaid\n");
    let against_host = compile_fixture("class_path/services/host", &[]);
    let files = [("META-INF/services/Main$Unprovided", "Plugin")];
    let plugin = project("services/plugin", &["-cp", against_host.to_str().unwrap()], &files);
    let jar = listing.path().join("plugin.jar");
    write_jar(&jar, plugin.path());

    let image = Image::of_class(host.path(), "Main", &["-Ob"]);
    let expected = run(hotspot().arg("-cp").arg(host.path()).arg("Main").arg(listing.path())).succeeded();
    run(image.command().arg(listing.path())).assert_same_as(&expected);
    for path in [plugin.path(), &jar] {
        let refused = run(image.command().arg(path));
        assert!(!refused.status.success());
        assert!(refused.stderr.contains("Defining the class Plugin at run time"), "{}", refused.stderr);
    }
}

#[test]
fn a_module_has_its_annotations_and_finds_all_of_the_jdk() {
    let module = compile_fixture("class_path/module", &[]);
    let arguments = ["-p", module.to_str().unwrap(), "-m", "shop/shop.Main"];
    let expected = run(hotspot().args(arguments)).succeeded();
    run(&mut Image::build(arguments.iter().chain(&["-Ob"])).command()).assert_same_as(&expected);
}

#[test]
fn a_request_that_the_build_has_ruled_out_is_refused() {
    let image = Image::of_class(project("fixed", &[], &[]).path(), "Main", &["-Ob", "-ea:a...", "-da:a.b.Two"]);
    let commands = [
        "default off",
        "default on",
        "package a.b on",
        "package ab on",
        "class a.b.Two off",
        "class a.One off",
        "clear",
        "own on",
        "zone Europe/Oslo",
    ];
    let answers = run(image.command().arg("-J-Djava.time.zone.DefaultZoneRulesProvider=Rules").args(commands));
    expect![[r#"
        default off: accepted
        default on: Enabling assertions at run time needs data that this image lacks: build it with -ea
        package a.b on: accepted
        package ab on: Enabling assertions at run time needs data that this image lacks: build it with -ea:ab...
        class a.b.Two off: accepted
        class a.One off: Disabling assertions at run time needs data that this image lacks: build it with -da:a.One
        clear: Disabling assertions at run time needs data that this image lacks: build it with -da:a...
        own on: accepted
        zone Europe/Oslo: The property java.time.zone.DefaultZoneRulesProvider is not supported by rimage
    "#]]
    .assert_eq(answers.succeeded().text());
}

#[test]
fn small_static_fields_are_updated_atomically_at_build_time() {
    compare(project("atomics", &[], &[]).path(), "Main", &["--initialize-at-build-time=Main"], &[]);
}

#[test]
fn a_chosen_initializer_that_throws_and_is_deferred_gets_a_warning() {
    let options = [("META-INF/native-image/lib/native-image.properties", "Args = --initialize-at-build-time=lib")];
    let image = compare(project("chosen", &[], &options).path(), "Main", &[], &["-Dmode=fast"]);
    for (class, cause) in [("lib.Settings", "no mode"), ("lib.Prober$Extra", "NumberFormatException")] {
        let start = format!("warning: {class} was chosen for build time, but is initialized at run time");
        let warnings: Vec<&str> = image.log.lines().filter(|line| line.starts_with(&start)).collect();
        assert!(matches!(warnings[..], [warning] if warning.contains(cause)), "{}", image.log);
    }
}
