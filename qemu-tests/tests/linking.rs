//! Programs that one run of javac cannot make: classes that no longer fit together, and assembled bytecode.

use std::fs;
use std::path::Path;

use qemu_tests::{Image, Outcome, compile, compile_fixture, copy_folder, hotspot, run};

/// Holds the class `Main` against HotSpot, and returns HotSpot's run and what the build printed.
fn check(classes: &Path) -> (Outcome, String) {
    let expected = run(hotspot().arg("-cp").arg(classes).arg("Main")).succeeded();
    let [_, log] = ["-Ob", "-O2"].map(|level| {
        let image = Image::of_class(classes, "Main", &[level, "--verify"]);
        run(&mut image.command()).assert_same_as(&expected);
        image.log
    });
    (expected, log)
}

#[test]
fn missing_and_changed_classes_fail_where_they_are_used() {
    let classes = tempfile::tempdir().unwrap();
    copy_folder(&compile_fixture("linkage/before", &[]), classes.path());
    copy_folder(&compile_fixture("linkage/after", &[]), classes.path());
    fs::remove_file(classes.path().join("lib/Library$Gone.class")).unwrap();
    let (expected, _) = check(classes.path());
    assert!(expected.text().starts_with("new of a missing class: java.lang.NoClassDefFoundError: lib/Library$Gone"));
}

#[test]
fn assembled_bytecode_runs_or_fails_its_type_check() {
    let classes = tempfile::tempdir().unwrap();
    run(hotspot().arg("-cp").arg(compile_fixture("bytecode", &[])).arg("Generate").arg(classes.path())).succeeded();
    let (expected, log) = check(classes.path());
    for line in expected.text().lines() {
        let (class, _) = line.split_once('(').unwrap();
        let is_ill_typed = class.starts_with("Bad");
        assert_eq!(line.ends_with("VerifyError"), is_ill_typed, "{line}");
        assert_eq!(log.contains(&format!("warning: {class}.")), is_ill_typed, "{class}\n{log}");
    }
}

#[test]
fn a_package_that_its_module_hides_needs_add_exports() {
    const EXPORT: &str = "--add-exports=java.base/jdk.internal.util=ALL-UNNAMED";
    let source = "class Main { void main() {
        try { IO.println(jdk.internal.util.ArraysSupport.newLength(10, 1, 5)); }
        catch (IllegalAccessError e) { IO.println(e.getMessage().contains(\"does not export jdk.internal.util\")); }
    } }";
    let classes = compile(&[("Main", source)], &[EXPORT]);
    assert_eq!(check(&classes).0.text(), "true\n");
    assert_eq!(run(&mut Image::of_class(&classes, "Main", &[EXPORT]).command()).text(), "15\n");
}
