//! What whole processes cost.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use qemu_tests::{Outcome, rimage, run};

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    /// The most that was resident.
    pub megabytes: f64,
}

/// GNU `time` reads the peak, since a direct child would start with this process's as its own.
pub fn cost(command: &Command) -> (Outcome, Cost) {
    let peak = tempfile::NamedTempFile::new().unwrap();
    let mut timed = Command::new("time");
    timed.args(["-q", "-f", "%M %U %S", "-o"]).arg(peak.path()).arg(command.get_program()).args(command.get_args());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let outcome = run(timed.current_dir(command.get_current_dir().unwrap_or(Path::new("."))));
    let figures: Vec<f64> =
        fs::read_to_string(&peak).unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
    let cost = Cost {
        seconds: outcome.time.as_secs_f64(),
        processor_seconds: figures[1] + figures[2],
        megabytes: figures[0] * 1024.0 / 1e6,
    };
    (outcome, cost)
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// The medians of commands that all print the same. Their runs alternate, so that a busy spell slows them alike.
pub fn compare<const N: usize>(runs: usize, commands: [&Command; N]) -> [Cost; N] {
    let round = |_| {
        let results = commands.map(cost);
        results.iter().for_each(|(outcome, _)| outcome.assert_same_as(&results[0].0));
        results.map(|(outcome, cost)| (outcome.succeeded(), cost).1)
    };
    let rounds: Vec<[Cost; N]> = (0..runs).map(round).collect();
    std::array::from_fn(|index| Cost {
        seconds: median(rounds.iter().map(|round| round[index].seconds).collect()),
        processor_seconds: median(rounds.iter().map(|round| round[index].processor_seconds).collect()),
        megabytes: median(rounds.iter().map(|round| round[index].megabytes).collect()),
    })
}

/// As [`compare`], in milliseconds, for commands so short that any wrapper would show.
pub fn compare_starts<const N: usize>(runs: usize, mut commands: [&mut Command; N]) -> [f64; N] {
    let time = |command: &mut &mut Command| {
        let start = Instant::now();
        assert!(command.stdout(Stdio::null()).status().unwrap().success());
        start.elapsed().as_secs_f64() * 1000.0
    };
    let rounds: Vec<[f64; N]> = (0..runs).map(|_| commands.each_mut().map(time)).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

/// Runs `rimage build`, and gives the executable. By default it takes reflection from metadata, as GraalVM does.
pub fn build(folder: &Path, name: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> (PathBuf, Cost) {
    let output = folder.join(name);
    let (outcome, cost) = cost(rimage("build").arg("--reflection=exact").args(arguments).arg("-o").arg(&output));
    outcome.succeeded();
    (output, cost)
}

pub fn megabytes(file: &Path) -> f64 {
    fs::metadata(file).unwrap().len() as f64 / 1e6
}

/// A row of a table that holds rimage against a peer.
pub fn print_ratio(measure: &str, decimals: usize, ours: f64, theirs: f64) {
    println!("| {measure} | {ours:.decimals$} | {theirs:.decimals$} | {:.2} |", ours / theirs);
}
