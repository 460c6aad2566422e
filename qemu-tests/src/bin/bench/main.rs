//! Measures images against their peers, and prints Markdown. `docs/reference/performance.md` explains each figure.

mod agent;
mod builds;
mod chart;
mod closure;
mod corpus;
mod instructions;
mod kernels;
mod load;
mod measure;
mod memory;
mod open;
mod programs;
mod recorder;
mod small;

use std::env;
use std::process::ExitCode;

use qemu_tests::Program;

/// The parts that take no argument, each with whether it runs when none is named.
const SECTIONS: [(&str, fn(), bool); 8] = [
    ("Hello", small::report, true),
    ("Closure", closure::report, true),
    ("Scaling", builds::report, true),
    (agent::NAME, agent::report, true),
    (recorder::NAME, recorder::report, true),
    ("Corpus", corpus::report, false),
    ("Open", open::report, false),
    ("Instructions", instructions::report, false),
];
const ALL_PROGRAMS: &str = "Programs";
const ALL_KERNELS: &str = "Kernels";
const ALL_LOADS: &str = "Load";

fn main() -> ExitCode {
    let names: Vec<_> = env::args().skip(1).collect();
    let is_named = |name: &str| names.iter().any(|it| it == name);
    let mut benchmarks: Vec<_> = Program::all().into_iter().filter(Program::is_benchmark).collect();
    let (mut kernels, mut loads) = (kernels::programs(), load::APPLICATIONS.to_vec());
    let mut known = Vec::from_iter(SECTIONS.iter().map(|section| section.0));
    known.extend([ALL_PROGRAMS, ALL_KERNELS, ALL_LOADS].into_iter().chain(loads.iter().map(|load| load.0)));
    known.extend(benchmarks.iter().chain(&kernels).map(|program| program.name.as_str()));
    let mut of_memory = if names.is_empty() { memory::BENCHMARKS.to_vec() } else { Vec::new() };
    for argument in names.iter().filter(|name| !known.contains(&name.as_str())) {
        let Some(benchmark) = memory_benchmark(argument) else {
            eprintln!("error: there is no benchmark {argument}");
            eprintln!("  fix: name {}, Parked[=THREADS], Pauses[=MB] or Churn[=SECONDS]", known.join(", "));
            return ExitCode::FAILURE;
        };
        of_memory.push(benchmark);
    }
    let is_wanted = |group: &str, name: &str| names.is_empty() || is_named(group) || is_named(name);
    benchmarks.retain(|program| is_wanted(ALL_PROGRAMS, &program.name));
    kernels.retain(|program| is_wanted(ALL_KERNELS, &program.name));
    loads.retain(|load| is_wanted(ALL_LOADS, load.0));
    if !benchmarks.is_empty() {
        programs::report(&benchmarks);
    }
    if !kernels.is_empty() {
        println!();
        kernels::report(&kernels);
    }
    if !loads.is_empty() {
        println!();
        load::report(&loads);
    }
    for (_, report, _) in SECTIONS.iter().filter(|(name, _, is_usual)| is_named(name) || names.is_empty() && *is_usual)
    {
        println!();
        report();
    }
    if !of_memory.is_empty() {
        println!();
        memory::report(&of_memory);
    }
    ExitCode::SUCCESS
}

fn memory_benchmark(argument: &str) -> Option<(&'static str, u32)> {
    let (name, amount) = argument.split_once('=').map_or((argument, None), |(name, amount)| (name, Some(amount)));
    let (name, default) = memory::BENCHMARKS.into_iter().find(|known| known.0 == name)?;
    Some((name, amount.map_or(Ok(default), str::parse).ok().filter(|&amount| amount > 0)?))
}
