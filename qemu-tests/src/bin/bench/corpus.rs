//! What inference costs: each case of the corpus, against an exact build with the agent's metadata.

use std::process::Command;
use std::sync::Mutex;
use std::thread;

use qemu_tests::corpus::{Case, names};
use qemu_tests::traced::AGENT;

use crate::measure::{build, megabytes};

/// The size in MB and the processor time in seconds, inferred and then exact. Also whether inference gives HotSpot's
/// result.
fn measure(name: &str) -> ([[f64; 2]; 2], bool) {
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
    (figures, outcome.status.success() && outcome.stdout == expected.stdout)
}

pub fn report() {
    println!("| Case | Inferred (MB) | Exact (MB) | Inferred (CPU s) | Exact (CPU s) |\n|---|---:|---:|---:|---:|");
    let (pending, ratios) = (Mutex::new(names().into_iter()), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap().next();
    let work = || {
        while let Some(name) = next() {
            let ([[size, time], [exact_size, exact_time]], is_right) = measure(&name);
            let name = if is_right { name } else { name + " (wrong result)" };
            println!("| {name} | {size:.1} | {exact_size:.1} | {time:.1} | {exact_time:.1} |");
            ratios.lock().unwrap().push([size / exact_size, time / exact_time]);
        }
    };
    // Much of a build runs on one core, so two cases run at a time.
    thread::scope(|scope| drop([scope.spawn(work), scope.spawn(work)]));
    let ratios = ratios.into_inner().unwrap();
    let [size, time] = [0, 1].map(|at| (ratios.iter().map(|it| it[at].ln()).sum::<f64>() / ratios.len() as f64).exp());
    println!(
        "\nOver {} cases, the geometric means of the ratios are {size:.2} for size and {time:.2} for time.",
        ratios.len()
    );
}
