//! What inference costs: each case of the corpus, against an exact build with the agent's metadata.

use std::fs;
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use qemu_tests::corpus::{Case, names};
use qemu_tests::traced::AGENT;

use crate::measure::{build, geometric_mean, megabytes};

struct Measured {
    /// The size in MB and the processor time in seconds, inferred and then exact.
    figures: [[f64; 2]; 2],
    /// Whether the default build gives HotSpot's result.
    is_right: bool,
    /// Whether the default build can define classes.
    is_open: bool,
}

fn measure(name: &str) -> Measured {
    let (case, folder) = (Case::new(name), tempfile::tempdir().unwrap());
    let metadata = folder.path().join("metadata").display().to_string();
    let agent = format!("-agentpath:{}=config-output-dir={metadata}", AGENT.display());
    let expected = case.on_hotspot(&["-XX:TieredStopAtLevel=1", &agent]);
    let options = [
        ("inferred", "--reflection=inferred".into()),
        ("exact", format!("-H:ConfigurationFileDirectories={metadata}")),
    ];
    let figures = options.map(|(name, option): (_, String)| {
        let (image, cost) = build(folder.path(), name, case.build_arguments().into_iter().chain([option]));
        [megabytes(&image), cost.processor_seconds]
    });
    let outcome = case.run(&mut Command::new(folder.path().join("inferred")));
    let interpreter = b"rimage.rt.open.Interpreter";
    let is_open =
        fs::read(folder.path().join("inferred")).unwrap().windows(interpreter.len()).any(|it| it == interpreter);
    Measured { figures, is_right: outcome.status.success() && outcome.stdout == expected.stdout, is_open }
}

pub fn report() {
    println!("| Case | Inferred (MB) | Exact (MB) | Inferred (CPU s) | Exact (CPU s) |\n|---|---:|---:|---:|---:|");
    let (pending, ratios) = (Mutex::new(names().into_iter()), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap().next();
    let work = || {
        while let Some(name) = next() {
            let Measured { figures: [[size, time], [exact_size, exact_time]], is_right, is_open } = measure(&name);
            let name = if is_open { name + " (open)" } else { name };
            let name = if is_right { name } else { name + " (wrong result)" };
            println!("| {name} | {size:.1} | {exact_size:.1} | {time:.1} | {exact_time:.1} |");
            ratios.lock().unwrap().push(([size / exact_size, time / exact_time], is_open));
        }
    };
    // Much of a build runs on one core, so two cases run at a time.
    thread::scope(|scope| drop([scope.spawn(work), scope.spawn(work)]));
    let ratios = ratios.into_inner().unwrap();
    println!("\n| Geometric means | Cases | Size | Time |\n|---|---:|---:|---:|");
    for (name, openness) in [("Closed", &[false][..]), ("Open", &[true]), ("All", &[false, true])] {
        let chosen = Vec::from_iter(ratios.iter().filter(|it| openness.contains(&it.1)));
        let [size, time] = [0, 1].map(|at| geometric_mean(chosen.iter().map(|it| it.0[at])));
        println!("| {name} | {} | {size:.2} | {time:.2} |", chosen.len());
    }
}
