//! The ways in which libraries find things, each of which inference must follow. The fixture is a program and a jar.

use std::fs;
use std::sync::LazyLock;

use qemu_tests::{Image, compile_fixture, copy_folder, hotspot, run, write, write_jar};
use tempfile::TempDir;

const PACKAGE: &str = "-Dkit.package=kit.hashes.";

static PROJECT: LazyLock<(TempDir, String, Image)> = LazyLock::new(|| {
    let (folder, classes) = (tempfile::tempdir().unwrap(), compile_fixture("patterns", &[]));
    let path = |name: &str| folder.path().join(name);
    ["app", "kit"].into_iter().for_each(|package| copy_folder(&classes.join(package), &path(package).join(package)));
    write(&path("app/app/schema.sql"), "create table");
    write(&path("kit/kit.properties"), "size=1");
    write_jar(&path("kit.jar"), &path("kit"));
    let class_path = ["app", "kit.jar"].map(|entry| path(entry).display().to_string()).join(":");
    let image = Image::with_defaults(["-Ob", "-cp", &class_path, "app.Main"]);
    (folder, class_path, image)
});

fn compare(commands: &[&str]) {
    let expected = run(hotspot().args([PACKAGE, "-cp", &PROJECT.1, "app.Main"]).args(commands)).succeeded();
    run(PROJECT.2.command().arg(format!("-J{PACKAGE}")).args(commands)).assert_same_as(&expected);
}

#[test]
fn a_cast_points_to_plugins_and_their_settings() {
    compare(&["stage kit.stages.Upper", "option kit.stages.Upper"]);
    let bytes = PROJECT.2.bytes();
    for text in ["no-cast-points-here", "a-costly-stage"] {
        assert!(!bytes.windows(text.len()).any(|window| window == text.as_bytes()), "{text}");
    }
}

#[test]
fn names_are_put_together_from_pieces() {
    compare(&["hash Fast", "relative name", "nested classes"]);
}

#[test]
fn a_proxy_may_have_several_interfaces() {
    compare(&["proxies all"]);
}

#[test]
fn templates_and_beans_reach_any_object() {
    compare(&["template words", "bean multiplier", "managed bean"]);
}

#[test]
fn the_class_path_can_be_scanned_and_no_copy_remains() {
    compare(&["scan app", "read kit.properties"]);
    let temporary = tempfile::tempdir().unwrap();
    let option = format!("-J-Djava.io.tmpdir={}", temporary.path().display());
    run(PROJECT.2.command().args([&option, "scan app", "read kit.properties"])).succeeded();
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);

    let unwritable = run(PROJECT.2.command().args([&format!("{option}/absent"), "read kit.properties", "scan app"]));
    assert!(unwritable.text().starts_with("resource:") && unwritable.stderr.contains("java.io.tmpdir"));
}

#[test]
fn a_miss_that_a_library_swallows_is_reported_once() {
    let outcome = run(PROJECT.2.command().args(["forgiven kit.stages.Upper$Unrelated"; 2])).succeeded();
    assert_eq!(outcome.text(), "nothing\nnothing\n");
    assert_eq!(outcome.stderr.matches("-H:Preserve=package=kit.stages").count(), 1, "{}", outcome.stderr);
}
