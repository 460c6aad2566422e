//! Real tools and libraries that must give HotSpot's result when they are built with no metadata and no options.
//!
//! A case is a folder in `fixtures/corpus`. It runs in a copy of that folder, which holds its input files and:
//!
//! - `jars.txt`: the pinned Maven coordinates of the whole class path, in order, one on each line.
//! - `command.txt`: the main class and then its arguments, one on each line.
//! - `Main.java`, unless the case runs a tool's own main class.
//! - `resources`, if the class path needs files of the case's own.
//!
//! A case must exit with status 0 on HotSpot, and print the same standard output in every run.

use std::fs;
use std::panic;
use std::path::{Path, PathBuf};
use std::process::Command;

use qemu_tests::{Image, Outcome, compile, copy_folder, hotspot, jars, own_path, run};

/// The cases that do not give HotSpot's result yet, each with the reason. A listed case that passes fails its test.
const KNOWN_FAILURES: &[(&str, &str)] = &[
    ("ant", "its build file names a filter whose class only a parameter's type leads to"),
    ("cache2k", "its jar chooses a class for build time that keeps a counter seeded from the clock"),
    ("ecj", "it prints a notice because java.class.path is empty"),
    ("hibernate-validator", "it defines classes at run time"),
    ("undertow", "a jar substitutes a class of GraalVM's compiler"),
];

fn cases_folder() -> PathBuf {
    own_path("fixtures/corpus")
}

pub fn names() -> Vec<String> {
    let entries = fs::read_dir(cases_folder()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

pub fn test(name: &str) {
    let folder = cases_folder().join(name);
    let class_path = class_path(&folder);
    let command = fs::read_to_string(folder.join("command.txt")).unwrap();
    let command: Vec<&str> = command.lines().collect();
    let (main_class, arguments) = command.split_first().expect("command.txt names the main class");
    let expected = run_in_copy(&folder, hotspot().args(["-cp", &class_path, main_class]).args(arguments)).succeeded();

    let compare = || {
        let image = Image::with_defaults(["-Ob", "-cp", &class_path, main_class]);
        run_in_copy(&folder, image.command().args(arguments)).assert_same_as(&expected);
    };
    match KNOWN_FAILURES.iter().find(|(case, _)| *case == name) {
        None => compare(),
        Some((_, reason)) => {
            assert!(panic::catch_unwind(compare).is_err(), "{name} passes now: remove it from KNOWN_FAILURES");
            eprintln!("{name} is known to fail: {reason}");
        }
    }
}

/// Fetches the case's jars and compiles its source.
fn class_path(folder: &Path) -> String {
    let artifacts = fs::read_to_string(folder.join("jars.txt")).unwrap();
    let jars = jars::class_path(&artifacts.lines().collect::<Vec<_>>());
    let (source, resources) = (folder.join("Main.java"), folder.join("resources"));
    let mut entries = Vec::new();
    if source.is_file() {
        let classes = compile(&[("Main", &fs::read_to_string(source).unwrap())], &["-cp", &jars]);
        entries.push(classes.display().to_string());
    }
    if resources.is_dir() {
        entries.push(resources.display().to_string());
    }
    entries.push(jars);
    entries.join(":")
}

/// Each run gets a new copy, so that it never sees the files that another run wrote.
fn run_in_copy(folder: &Path, command: &mut Command) -> Outcome {
    let copy = tempfile::tempdir().unwrap();
    copy_folder(folder, copy.path());
    run(command.current_dir(&copy).env("LC_ALL", "C.UTF-8"))
}
