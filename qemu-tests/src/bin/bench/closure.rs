//! Holds the Closure Compiler against Google's build of it with GraalVM, which runs only on x86-64 Linux.

use std::process::Command;

use qemu_tests::closure::{MAIN_CLASS, arguments, graalvm_executable, traced};

use crate::measure::{build, compare, compare_starts, megabytes, print_ratio};

pub fn report() {
    let (program, _) = traced();
    let metadata = format!("-H:ConfigurationFileDirectories={}", program.path("metadata").display());
    let build = |level: &str| {
        build(&program.path("."), &level[1..], [level, "-cp", &program.class_path, MAIN_CLASS, &metadata])
    };
    let ((_, quick), (image, building)) = (build("-Ob"), build("-O2"));
    let executables = [image, graalvm_executable()];

    println!("| Closure Compiler | rimage | GraalVM CE 25 | Ratio |\n|---|---:|---:|---:|");
    let [mut ours, mut theirs] = executables.each_ref().map(Command::new);
    let [ours, theirs] = compare(5, [ours.args(arguments()), theirs.args(arguments())]);
    print_ratio("Minifying lodash (s)", 2, ours.seconds, theirs.seconds);
    print_ratio("Minifying lodash, resident (MB)", 0, ours.megabytes, theirs.megabytes);
    let [mut ours, mut theirs] = executables.each_ref().map(Command::new);
    let [ours, theirs] = compare_starts(101, [ours.arg("--version"), theirs.arg("--version")]);
    print_ratio("`--version` (ms)", 1, ours, theirs);
    print_ratio("Size (MB)", 1, megabytes(&executables[0]), megabytes(&executables[1]));
    println!("| Build (s) | {:.0} | | |\n| Build, resident (MB) | {:.0} | | |", building.seconds, building.megabytes);
    println!("| Build with `-Ob` (s) | {:.0} | | |", quick.seconds);
}
