//! What a flight recording with the default settings costs, and what it costs to have the recorder built in.

use qemu_tests::Program;

pub const NAME: &str = "Recorder";

/// Between them they collect often, compute, and contend for monitors.
const PROGRAMS: [&str; 3] = ["AllocTree", "AstInterp", "Contention"];
/// The difference is smaller than the noise of one run.
const RUNS: usize = 9;

pub fn report() {
    println!("| Benchmark | Recording (s) | Same image, not recording (s) | Ratio | Without the recorder (s) |");
    println!("|---|---:|---:|---:|---:|");
    for program in Program::all().iter().filter(|it| it.is_benchmark() && PROGRAMS.contains(&&*it.name)) {
        let (with, without) = (program.build(&["--enable-monitoring=jfr"]), program.build(&[]));
        let mut times = [const { Vec::new() }; 3];
        for _ in 0..RUNS {
            let recording = program.run_image(&with, &["-XX:StartFlightRecording=filename=bench.jfr"]);
            let outcomes = [recording, program.run_image(&with, &[]), program.run_image(&without, &[])];
            outcomes[0].assert_same_as(&outcomes[2]);
            times.iter_mut().zip(outcomes).for_each(|(times, outcome)| times.push(outcome.time));
        }
        let [recording, idle, plain] = times.map(|mut times| times.select_nth_unstable(RUNS / 2).1.as_secs_f64());
        println!("| {} | {recording:.2} | {idle:.2} | {:.3} | {plain:.2} |", program.name, recording / idle);
    }
}
