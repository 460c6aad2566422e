//! Measurements that tests print for the manual. No test depends on a time.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::run;

pub fn median(runs: usize, measure: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<Duration> = std::iter::repeat_with(measure).take(runs).collect();
    *times.select_nth_unstable(runs / 2).1
}

/// From the start of the process to its end.
pub fn median_time(runs: usize, command: &mut Command) -> Duration {
    median(runs, || run(command).succeeded().time)
}

/// How many instructions an image runs in user mode. Valgrind counts them, which needs no hardware counter.
pub fn instructions(image: &Path, arguments: &[&str]) -> u64 {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]).arg(image).args(arguments);
    let log = run(&mut valgrind).succeeded().stderr;
    let count = log.lines().find_map(|line| line.split_once("Collected : ")?.1.parse().ok());
    count.unwrap_or_else(|| panic!("Valgrind gave no count:\n{log}"))
}

/// Of a package's classes that need initializing, how many an image built with `-H:+PrintClassInitialization` has
/// ready, and how many there are.
pub fn committed_share(image: &Path, package: &str) -> (usize, usize) {
    let report = fs::read_to_string(image.with_extension("initialization.csv")).unwrap();
    let rows = || report.lines().filter(|row| row.starts_with(package) && !row.ends_with("it has no initializer"));
    (rows().filter(|row| row.contains(",BUILD_TIME,")).count(), rows().count())
}
