//! Times the programs in `programs/bench` against HotSpot, whole process against whole process.

use std::env;
use std::process::ExitCode;

use qemu_tests::Program;

const RUNS: usize = 3;

fn main() -> ExitCode {
    let names: Vec<_> = env::args().skip(1).collect();
    let mut benchmarks: Vec<_> = Program::all().into_iter().filter(Program::is_benchmark).collect();
    if let Some(unknown) = names.iter().find(|&name| !benchmarks.iter().any(|program| program.name == *name)) {
        eprintln!("error: there is no benchmark {unknown} in qemu-tests/programs/bench");
        return ExitCode::FAILURE;
    }
    benchmarks.retain(|program| names.is_empty() || names.contains(&program.name));

    println!("| Benchmark | Size (kB) | Image (s) | HotSpot (s) | Ratio |\n|---|---:|---:|---:|---:|");
    let mut product = 1.0;
    for program in &benchmarks {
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
    ExitCode::SUCCESS
}
