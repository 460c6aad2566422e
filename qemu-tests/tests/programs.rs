//! Every program under `programs/`, on every target and at every level, against HotSpot.
//!
//! A test is named `group/Program/target/level`. Most run only with `--include-ignored`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Program, run, target_folder, write};
use rimage_target::{Runtime, Target};
use rimage_test_report::{Case, Verdict, junit_xml, table};

/// The groups whose small images test the compiler itself, and so run at every level.
const COMPILER_GROUPS: [&str; 3] = ["language", "classinit", "linking"];

static CASES: Mutex<Vec<Case>> = Mutex::new(Vec::new());

/// The levels to build at, each with whether the quick run includes it.
fn levels(program: &Program, target: &Target) -> &'static [(&'static str, bool)] {
    let tests_compiler = COMPILER_GROUPS.contains(&program.group.as_str());
    match (tests_compiler, target.runs_natively()) {
        _ if !program.runs_on(target) => &[],
        // They differ from the static targets only in how the process and its threads start.
        (_, is_native) if target.runtime == Runtime::Glibc => match (program.group.as_str(), is_native) {
            ("classinit", true) => &[("Ob", true)],
            ("classinit", false) | ("language" | "concurrency" | "network", true) => &[("Ob", false)],
            _ => &[],
        },
        (_, true) if program.is_benchmark() => &[("O2", false)],
        (_, false) if program.is_benchmark() => &[],
        (true, true) => &[("O2", true), ("Ob", false), ("Os", false)],
        // The other emulated targets already test the same code generator.
        (true, false) if target.runtime.is_darwin() && program.group != "classinit" => &[("O2", false)],
        (true, false) => &[("O2", true), ("Ob", false)],
        (false, true) => &[("O2", true)],
        (false, false) => &[("Ob", false)],
    }
}

fn main() {
    let mut trials = Vec::new();
    for program in Program::all().into_iter().map(Arc::new) {
        let is_slow = !program.directive("slow").is_empty();
        for target in Target::built_in() {
            for &(level, is_quick) in levels(&program, &target) {
                let name = format!("{}/{}/{}/{level}", program.group, program.name, target.name);
                let (program, target) = (program.clone(), target.clone());
                let trial =
                    Trial::test(name, move || record(&program, &target, level).map_or(Ok(()), |it| Err(it.into())));
                trials.push(trial.with_ignored_flag(!is_quick || is_slow));
            }
        }
    }
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    let mut cases = std::mem::take(&mut *CASES.lock().unwrap());
    if !cases.is_empty() {
        cases.sort_by(|a, b| (&a.group, &a.name).cmp(&(&b.group, &b.name)));
        let report = target_folder().join("test-results/programs.xml");
        write(&report, junit_xml(&cases));
        println!("{}\nAs JUnit XML: {}\n", table(&cases), report.display());
    }
    conclusion.exit();
}

/// Runs one test, and gives its failure.
fn record(program: &Program, target: &Target, level: &str) -> Option<String> {
    let start = Instant::now();
    let failure = catch_unwind(AssertUnwindSafe(|| check(program, target, level))).err();
    let failure = failure.map(|panic| panic.downcast_ref::<String>().cloned().unwrap_or_else(|| "it panicked".into()));
    CASES.lock().unwrap().push(Case {
        group: format!("{}/{}", program.group, program.name),
        target: target.name.clone(),
        name: level.into(),
        time: start.elapsed(),
        verdict: if failure.is_some() { Verdict::Failed } else { Verdict::Passed },
        message: failure.clone().unwrap_or_default(),
        output: String::new(),
    });
    failure
}

fn check(program: &Program, target: &Target, level: &str) {
    // The checks double the time of a build, which the large images of the other groups cannot afford.
    let verify = COMPILER_GROUPS.contains(&program.group.as_str()).then_some("--verify");
    let level = format!("-{level}");
    let image = program.build(&["--target", &target.name, &level].into_iter().chain(verify).collect::<Vec<_>>());
    program.run_image(&image, &[]).assert_same_as(program.expected());
    for model in program.directive("older-cpu").into_iter().filter(|_| target.name == "x86_64-unknown-linux-none") {
        run(Command::new("qemu-x86_64").args(["-cpu", model]).arg(image.path())).assert_same_as(program.expected());
    }
    if !program.is_benchmark() {
        let stress = format!("-XX:GCStress={}", program.directive("stress").first().unwrap_or(&"1"));
        program.run_image(&image, &[&stress]).assert_same_as(program.expected());
    }
}
