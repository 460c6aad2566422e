//! Every program under `programs/`, on every target and at every level, against HotSpot.
//!
//! A test is named `group/Program/target/level`. Only this machine's `-O2` runs without `--include-ignored`.

use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::Program;
use rimage_target::Target;

fn main() {
    let mut trials = Vec::new();
    for program in Program::all().into_iter().map(Arc::new) {
        for target in Target::built_in() {
            let levels: &[_] = match (program.is_benchmark(), target.runs_natively()) {
                (false, true) => &["-O2", "-Ob", "-Os"],
                (false, false) => &["-O2", "-Ob"],
                (true, true) => &["-O2"],
                (true, false) => &[],
            };
            for &level in levels {
                let name = format!("{}/{}/{}/{}", program.group, program.name, target.name, &level[1..]);
                let is_quick = target.runs_natively() && level == "-O2" && !program.is_benchmark();
                let (program, target) = (program.clone(), target.clone());
                let trial = Trial::test(name, move || {
                    check(&program, &target, level);
                    Ok(())
                });
                trials.push(trial.with_ignored_flag(!is_quick));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(program: &Program, target: &Target, level: &str) {
    let image = program.build(&["--target", &target.name, level, "--verify"]);
    program.run_image(&image, &[]).assert_same_as(program.expected());
    if !program.is_benchmark() {
        let stress = format!("-XX:GCStress={}", program.directive("stress").first().unwrap_or(&"1"));
        program.run_image(&image, &[&stress]).assert_same_as(program.expected());
    }
}
