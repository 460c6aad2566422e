//! Real tools and libraries that must give HotSpot's result when they are built with no metadata.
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
use std::path::PathBuf;
use std::process::Command;

use crate::{Outcome, compile, copy_folder, hotspot, jars, own_path, run};

/// The cases that load a native library from a jar. The build tells their users to name this target.
const NEED_GLIBC: [&str; 3] = ["conscrypt", "lz4", "snappy"];

pub struct Case {
    folder: PathBuf,
    /// The class path and the main class, as `java` and `rimage build` take them.
    program: [String; 3],
    arguments: Vec<String>,
    needs_glibc: bool,
}

pub fn names() -> Vec<String> {
    let entries = fs::read_dir(own_path("fixtures/corpus")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

impl Case {
    /// Fetches the case's jars and compiles its source.
    pub fn new(name: &str) -> Case {
        let folder = own_path("fixtures/corpus").join(name);
        let read = |file: &str| fs::read_to_string(folder.join(file));
        let jars = jars::class_path(&read("jars.txt").unwrap().lines().collect::<Vec<_>>());
        let classes = read("Main.java").ok().map(|source| compile(&[("Main", &source)], &["-cp", &jars]));
        let own = classes.into_iter().chain(Some(folder.join("resources")).filter(|it| it.is_dir()));
        let class_path = Vec::from_iter(own.map(|it| it.display().to_string()).chain([jars])).join(":");
        let mut arguments: Vec<String> = read("command.txt").unwrap().lines().map(str::to_owned).collect();
        let program = ["-cp".into(), class_path, arguments.remove(0)];
        Case { folder, program, arguments, needs_glibc: NEED_GLIBC.contains(&name) }
    }

    /// The arguments of `rimage build`. `-Ob` only saves time.
    pub fn build_arguments(&self) -> Vec<String> {
        let target = self.needs_glibc.then(|| format!("--target={}-unknown-linux-gnu", std::env::consts::ARCH));
        ["-Ob".into()].into_iter().chain(target).chain(self.program.clone()).collect()
    }

    /// Runs the case on HotSpot with these options, and demands success.
    pub fn on_hotspot(&self, options: &[&str]) -> Outcome {
        self.run(hotspot().args(options).args(&self.program)).succeeded()
    }

    /// Each run gets a new copy of the folder, so that it never sees the files that another run wrote.
    pub fn run(&self, command: &mut Command) -> Outcome {
        let copy = tempfile::tempdir().unwrap();
        copy_folder(&self.folder, copy.path());
        run(command.args(&self.arguments).current_dir(&copy).env("LC_ALL", "C.UTF-8"))
    }
}
