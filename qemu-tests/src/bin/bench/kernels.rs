//! Holds the kernels in `kernels/` against a warm HotSpot, each in a process of its own.

use std::path::PathBuf;
use std::process::Command;

use qemu_tests::{Image, Program, hotspot, own_path, run};

use crate::measure::{geometric_mean, print_ratio};

const PASSES: usize = 2;

/// The programs that hold kernels.
pub fn programs() -> Vec<Program> {
    let files = rimage_jdk::files_under(&own_path("kernels")).unwrap();
    files.iter().map(|file| Program::read(file)).filter(|program| program.name != "Harness").collect()
}

pub fn with_harness(program: &Program) -> PathBuf {
    program.classes_with(&[&Program::read(&own_path("kernels/Harness.java"))])
}

/// Runs a command that has the harness's arguments, and returns the checksum and the nanoseconds of an operation.
pub fn sample(command: &mut Command) -> (String, f64) {
    let outcome = run(command).succeeded();
    let (checksum, time) = outcome.text().trim_end().split_once(' ').unwrap();
    (checksum.into(), time.parse().unwrap())
}

pub fn report(programs: &[Program]) {
    println!("| Kernel | rimage (ns) | HotSpot (ns) | Ratio |\n|---|---:|---:|---:|");
    let mut ratios = Vec::new();
    for program in programs {
        let classes = with_harness(program);
        let main = ["-cp", classes.to_str().unwrap(), &program.name];
        let image = Image::with_defaults([&main[..], &program.directive("build")].concat());
        for kernel in run(&mut Command::new(image.path())).succeeded().text().lines() {
            let mut commands = [Command::new(image.path()), hotspot()];
            commands[1].args(program.directive("java")).args(main);
            commands.iter_mut().for_each(|command| _ = command.args([kernel, "300", "20"]));
            let mut best = [f64::MAX; 2];
            for _ in 0..PASSES {
                let [ours, theirs] = commands.each_mut().map(sample);
                assert_eq!(ours.0, theirs.0, "the checksums of {kernel} differ");
                best = [best[0].min(ours.1), best[1].min(theirs.1)];
            }
            print_ratio(kernel, 1, best[0], best[1]);
            ratios.push(best[0] / best[1]);
        }
    }
    let slow = ratios.iter().filter(|&&ratio| ratio > 2.0).count();
    let mean = geometric_mean(ratios.iter().copied());
    println!("\nOver {} kernels the geometric mean is {mean:.2}, and {slow} take more than twice.", ratios.len());
}
