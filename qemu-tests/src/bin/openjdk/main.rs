//! Runs a sample of OpenJDK's own regression tests as images, and prints how many pass.
//!
//! Each test gets an image of its own, since a neighbour could bring in a part of the JDK that it lacks.

mod candidates;
mod sources;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use candidates::Candidate;
use clap::Parser;
use qemu_tests::{Outcome, hotspot, jdk, rimage, run, target_folder, write};
use rayon::prelude::*;

/// Each folder with how many of its candidates a full run tries.
const FOLDERS: [(&str, usize); 7] = [
    ("test/jdk/java/lang", 252),
    ("test/jdk/java/util", 270),
    ("test/jdk/java/io", 207),
    ("test/jdk/java/nio", 66),
    ("test/jdk/java/text", 42),
    ("test/jdk/java/math", 21),
    ("test/hotspot/jtreg/compiler", 45),
];
/// A test that takes longer on HotSpot is left out.
const HOTSPOT_SECONDS: &str = "10";
const IMAGE_SECONDS: &str = "120";

#[derive(Parser)]
#[command(bin_name = "cargo xtask openjdk")]
struct Options {
    /// Try only this percentage of the sample
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(1..=100))]
    percent: u8,
    /// A checkout of OpenJDK [default: Debian's source package]
    #[arg(long)]
    sources: Option<PathBuf>,
    /// Try only the tests whose paths contain this, also outside the sample
    filter: Option<String>,
}

enum Verdict {
    /// It does not compile with JDK 25, or does not pass on HotSpot in time.
    LeftOut,
    Passed,
    Failed(String),
}

fn main() -> ExitCode {
    let options = Options::parse();
    let sources = options.sources.map_or_else(|| sources::fetch(&FOLDERS.map(|folder| folder.0)), checkout);
    let Ok(sources) = sources.inspect_err(|error| eprintln!("error: {error}")) else { return ExitCode::FAILURE };
    let (mut passed, mut counted) = (0, 0);
    for (folder, share) in FOLDERS {
        let mut candidates = candidates::in_folder(&sources.join(folder));
        match &options.filter {
            Some(filter) => candidates.retain(|it| it.source.to_string_lossy().contains(filter)),
            None => candidates.truncate((share * usize::from(options.percent)).div_ceil(100)),
        }
        let verdicts: Vec<Verdict> = candidates.par_iter().map(|candidate| report(candidate, &sources)).collect();
        passed += verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Passed)).count();
        counted += verdicts.iter().filter(|verdict| !matches!(verdict, Verdict::LeftOut)).count();
    }
    println!("{passed} of {counted} passed");
    ExitCode::SUCCESS
}

fn checkout(folder: PathBuf) -> Result<PathBuf, String> {
    match FOLDERS.iter().find(|(name, _)| !folder.join(name).is_dir()) {
        Some((name, _)) => {
            Err(format!("{} has no {name}\n  fix: name the top folder of OpenJDK's sources", folder.display()))
        }
        None => Ok(folder.canonicalize().unwrap()),
    }
}

/// Runs a test. Of a failure it prints one line, and keeps all the output in a file.
fn report(candidate: &Candidate, sources: &Path) -> Verdict {
    let verdict = try_test(candidate);
    if let Verdict::Failed(output) = &verdict {
        let name = candidate.source.strip_prefix(sources).unwrap();
        write(&target_folder().join("test-results/openjdk").join(name).with_extension("txt"), output);
        let cause = output.lines().find(|line| line.contains("Exception") || line.contains("rror")).unwrap_or("");
        println!("FAILED {}: {cause:.160}", name.display());
    }
    verdict
}

fn try_test(Candidate { source, main_class }: &Candidate) -> Verdict {
    let (work, folder) = (tempfile::tempdir().unwrap(), source.parent().unwrap());
    let (classes, image) = (work.path().join("classes"), work.path().join("image"));
    if jdk().compile(std::slice::from_ref(source), [Path::new("-sourcepath"), folder], &classes).is_err() {
        return Verdict::LeftOut;
    }
    // jtreg tells a test where its files are.
    let properties = [format!("-Dtest.src={}", folder.display()), format!("-Dtest.classes={}", classes.display())];
    if !run_within(HOTSPOT_SECONDS, hotspot().args(&properties).arg("-cp").arg(&classes).arg(main_class))
        .status
        .success()
    {
        return Verdict::LeftOut;
    }
    let mut build = rimage("build");
    build.args(["-Ob", "-H:Preserve=all"]).args(&properties).arg("-cp").arg(&classes).arg(main_class);
    let built = run(build.arg("-o").arg(&image));
    let outcome = if built.status.success() { run_within(IMAGE_SECONDS, &mut Command::new(image)) } else { built };
    if outcome.status.success() {
        return Verdict::Passed;
    }
    Verdict::Failed(format!("{}\n{}{}", outcome.status, outcome.stderr, String::from_utf8_lossy(&outcome.stdout)))
}

/// Runs the command in an empty folder.
fn run_within(seconds: &str, command: &mut Command) -> Outcome {
    let empty = tempfile::tempdir().unwrap();
    let mut timeout = Command::new("timeout");
    timeout.args(["--kill-after=5", seconds]).arg(command.get_program()).args(command.get_args());
    run(timeout.env("LC_ALL", "C.UTF-8").current_dir(&empty))
}
