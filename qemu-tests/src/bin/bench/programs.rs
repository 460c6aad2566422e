//! Holds the programs in `programs/bench` against HotSpot, with and without a profile.

use std::process::Command;

use qemu_tests::{Image, Program, run, target_folder, write};

use crate::chart;
use crate::measure::{compare, geometric_mean};

const RUNS: usize = 3;

pub fn report(benchmarks: &[Program]) {
    println!("| Benchmark | HotSpot (s) | Time | With a profile | HotSpot (MB) | Memory | Size (kB) |");
    println!("|---|---:|---:|---:|---:|---:|---:|");
    let mut rows = Vec::new();
    for program in benchmarks {
        let command = |image: &Image| {
            let mut command = Command::new(image.path());
            command.args(program.directive("run"));
            command
        };
        let counting = program.build(&["--pgo-instrument"]);
        let profile = counting.path().with_extension("iprof");
        run(command(&counting).arg(format!("-XX:ProfilesDumpFile={}", profile.display()))).succeeded();
        let (plain, guided) = (program.build(&[]), program.build(&[&format!("--pgo={}", profile.display())]));
        let [theirs, ours, best] = compare(RUNS, [&program.on_hotspot(), &command(&plain), &command(&guided)]);
        let ratios @ [time, with_profile, memory] =
            [ours.seconds / theirs.seconds, best.seconds / theirs.seconds, ours.megabytes / theirs.megabytes];
        let (name, size) = (&program.name, plain.bytes().len() / 1000);
        println!(
            "| {name} | {:.2} | {time:.2} | {with_profile:.2} | {:.0} | {memory:.2} | {size} |",
            theirs.seconds, theirs.megabytes
        );
        rows.push((name.as_str(), ratios));
    }
    let mean = |column: usize| geometric_mean(rows.iter().map(|row| row.1[column]));
    let means @ [time, with_profile, memory] = [0, 1, 2].map(mean);
    println!("| Geometric mean | | {time:.2} | {with_profile:.2} | | {memory:.2} | |");
    rows.push(("Geometric mean", means));
    let path = target_folder().join("performance.svg");
    write(&path, chart::svg(&rows));
    println!("\nAs a chart: {}", path.display());
}
