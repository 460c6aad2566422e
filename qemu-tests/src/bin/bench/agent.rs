//! What the tracing agent costs: the Jackson program on HotSpot, with it and without.

use qemu_tests::run;
use qemu_tests::traced::Traced;

const RUNS: usize = 3;

pub const NAME: &str = "Agent";

pub fn report() {
    let program = Traced::tool();
    let conditional = "config-output-dir=out,experimental-conditional-config-filter-file=user.json";
    println!("| Agent | Round trips | Traced (s) | Plain (s) | Ratio |\n|---|---:|---:|---:|---:|");
    for (mode, options, trips) in [
        ("Default", "config-output-dir=out", "1"),
        ("Default", "config-output-dir=out", "100000"),
        ("With conditions", conditional, "1"),
        ("With conditions", conditional, "2000"),
    ] {
        let (mut traced, mut plain) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let without = run(program.plain().args(["app.Orders", trips]));
            let with = run(program.with_agent(options).args(["app.Orders", trips]));
            with.assert_same_as(&without);
            traced.push(with.time);
            plain.push(without.time);
        }
        let [traced, plain] = [traced, plain].map(|mut times| times.select_nth_unstable(RUNS / 2).1.as_secs_f64());
        println!("| {mode} | {trips} | {traced:.2} | {plain:.2} | {:.2} |", traced / plain);
    }
}
