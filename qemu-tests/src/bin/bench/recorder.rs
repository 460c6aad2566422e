//! What a flight recording with the default settings costs, against an image without the recorder.

use qemu_tests::Program;

pub const NAME: &str = "Recorder";

/// Between them they collect often, compute, and contend for monitors.
const PROGRAMS: [&str; 3] = ["AllocTree", "AstInterp", "Contention"];
/// The difference is smaller than the noise of one run.
const RUNS: usize = 9;

pub fn report() {
    println!("| Benchmark | Recorded (s) | Plain (s) | Ratio |\n|---|---:|---:|---:|");
    for program in Program::all().iter().filter(|it| it.is_benchmark() && PROGRAMS.contains(&&*it.name)) {
        let (with, without) = (program.build(&["--enable-monitoring=jfr"]), program.build(&[]));
        let (mut recorded, mut plain) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let expected = program.run_image(&without, &[]);
            let outcome = program.run_image(&with, &["-XX:StartFlightRecording=filename=bench.jfr"]);
            outcome.assert_same_as(&expected);
            recorded.push(outcome.time);
            plain.push(expected.time);
        }
        let [recorded, plain] = [recorded, plain].map(|mut times| times.select_nth_unstable(RUNS / 2).1.as_secs_f64());
        println!("| {} | {recorded:.2} | {plain:.2} | {:.3} |", program.name, recorded / plain);
    }
}
