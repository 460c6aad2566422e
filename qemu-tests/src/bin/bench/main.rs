//! Times the programs in `programs/bench` against HotSpot, whole process against whole process, and measures
//! the use of memory and the cost of the tracing agent and the flight recorder.

mod agent;
mod memory;
mod recorder;

use std::env;
use std::process::ExitCode;

use qemu_tests::Program;

const RUNS: usize = 3;

fn main() -> ExitCode {
    let names: Vec<_> = env::args().skip(1).collect();
    let mut benchmarks: Vec<_> = Program::all().into_iter().filter(Program::is_benchmark).collect();
    let mut of_memory = if names.is_empty() { memory::BENCHMARKS.to_vec() } else { Vec::new() };
    for argument in names.iter().filter(|&name| {
        ![agent::NAME, recorder::NAME].contains(&&**name) && !benchmarks.iter().any(|program| program.name == *name)
    }) {
        let Some(benchmark) = memory_benchmark(argument) else {
            eprintln!("error: there is no benchmark {argument}");
            eprintln!(
                "  fix: name a program in qemu-tests/programs/bench, Agent, Recorder, \
                 Parked[=THREADS], Pauses[=MB] or Churn[=SECONDS]"
            );
            return ExitCode::FAILURE;
        };
        of_memory.push(benchmark);
    }
    benchmarks.retain(|program| names.is_empty() || names.contains(&program.name));
    if !benchmarks.is_empty() {
        report_times(&benchmarks);
    }
    if !of_memory.is_empty() {
        println!();
        memory::report(&of_memory);
    }
    if names.is_empty() || names.iter().any(|name| name == agent::NAME) {
        println!();
        agent::report();
    }
    if names.is_empty() || names.iter().any(|name| name == recorder::NAME) {
        println!();
        recorder::report();
    }
    ExitCode::SUCCESS
}

fn memory_benchmark(argument: &str) -> Option<(&'static str, u32)> {
    let (name, amount) = argument.split_once('=').map_or((argument, None), |(name, amount)| (name, Some(amount)));
    let (name, default) = memory::BENCHMARKS.into_iter().find(|known| known.0 == name)?;
    Some((name, amount.map_or(Ok(default), str::parse).ok().filter(|&amount| amount > 0)?))
}

fn report_times(benchmarks: &[Program]) {
    println!("| Benchmark | Size (kB) | Image (s) | HotSpot (s) | Ratio |\n|---|---:|---:|---:|---:|");
    let mut product = 1.0;
    for program in benchmarks {
        let image = program.build(&[]);
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        // The runs alternate, so that a busy spell slows both.
        for _ in 0..RUNS {
            let (hotspot, native) = (program.run_on_hotspot(), program.run_image(&image, &[]));
            native.assert_same_as(&hotspot);
            ours.push(native.time);
            theirs.push(hotspot.time);
        }
        let [ours, theirs] = [ours, theirs].map(|mut times| times.select_nth_unstable(RUNS / 2).1.as_secs_f64());
        println!(
            "| {} | {} | {ours:.2} | {theirs:.2} | {:.2} |",
            program.name,
            image.bytes().len() / 1000,
            ours / theirs
        );
        product *= ours / theirs;
    }
    println!("| Geometric mean | | | | {:.2} |", product.powf(1.0 / benchmarks.len() as f64));
}
