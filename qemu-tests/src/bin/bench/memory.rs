//! Measures resident memory and pauses, with the workloads of `fixtures/memory`.

use qemu_tests::{Image, Outcome, compile_fixture, hotspot, run};

const MAIN_CLASS: &str = "Footprint";

/// Each benchmark's name, and the default of the amount that `NAME=AMOUNT` sets.
pub const BENCHMARKS: [(&str, u32); 3] = [("Parked", 100_000), ("Pauses", 200), ("Churn", 60)];

pub fn report(chosen: &[(&str, u32)]) {
    let classes = compile_fixture("memory", &[]);
    let image = Image::of_class(&classes, MAIN_CLASS, &[]);
    println!("| Memory | Image | HotSpot |\n|---|---:|---:|");
    for &(name, amount) in chosen {
        let arguments = [name.to_lowercase(), amount.to_string()];
        let ours = |options: &[&str]| run(image.command().args(options).args(&arguments)).succeeded();
        let theirs = |options: &[&str]| {
            run(hotspot().args(options).arg("-cp").arg(&classes).arg(MAIN_CLASS).args(&arguments)).succeeded()
        };
        match name {
            "Parked" => {
                let [ours, theirs] = [ours(&[]), theirs(&[])].map(|outcome| megabytes(outcome.text()));
                println!("| Resident with {amount} parked virtual threads (MB) | {ours} | {theirs} |");
            }
            "Pauses" => {
                let ours = median_pause(&ours(&["-XX:+PrintGC"]), "[GC young", "us]") / 1000.0;
                let theirs = median_pause(&theirs(&["-XX:+UseSerialGC", "-Xlog:gc"]), "Pause Young", "ms");
                println!("| Median young pause with {amount} MB old, against Serial (ms) | {ours:.2} | {theirs:.2} |");
            }
            _ => {
                // Not through `run`, whose time limit a long churn would pass.
                let outcome = image.command().args(&arguments).output().unwrap();
                assert!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr));
                let peaks = megabytes(str::from_utf8(&outcome.stdout).unwrap());
                println!("| Resident in each tenth of {amount} s of churn (MB) | {peaks} | |");
            }
        }
    }
}

/// From lines of kilobytes.
fn megabytes(text: &str) -> String {
    text.lines().map(|line| (line.parse::<u64>().unwrap() * 1024 / 1_000_000).to_string()).collect::<Vec<_>>().join(" ")
}

/// Of the log's lines about young collections after the heap has been filled, each of which ends with a time.
fn median_pause(outcome: &Outcome, marker: &str, unit: &str) -> f64 {
    let lines = outcome.text().lines().skip_while(|&line| line != "filled").filter(|line| line.contains(marker));
    let time = |line: &str| line.rsplit(' ').next()?.strip_suffix(unit)?.parse().ok();
    let mut times: Vec<f64> = lines.map(|line| time(line).unwrap()).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
