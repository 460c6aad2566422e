//! Holds hello world against the same in C, linked statically.

use std::process::Command;

use qemu_tests::{compile, run, write};

use crate::measure::{build, compare, compare_starts, megabytes, print_ratio};

const HELLO: &str = r#"class Main { public static void main(String[] args) { System.out.println("Hello"); } }"#;
const PRINTF: &str = r#"class Main { public static void main(String[] args) { System.out.printf("%s %d %.2f%n", "a", args.length, 0.5); } }"#;
const HELLO_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"Hello\"); }\n";

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    let build = |name: &str, source: &str| {
        build(folder.path(), name, ["-cp", compile(&[("Main", source)], &[]).to_str().unwrap(), "Main"])
    };
    // The first build also fills the caches.
    let (printf, (hello, building)) = (build("printf", PRINTF).0, build("hello", HELLO));
    write(&folder.path().join("peer.c"), HELLO_IN_C);
    run(Command::new("cc").args(["-O2", "-static", "-s", "peer.c", "-o", "peer"]).current_dir(&folder)).succeeded();
    let peer = folder.path().join("peer");

    println!("| Hello world | rimage | Static C | Ratio |\n|---|---:|---:|---:|");
    let [mut ours, mut theirs] = [&hello, &peer].map(Command::new);
    let costs = compare(5, [&ours, &theirs]);
    let starts = compare_starts(1001, [&mut ours, &mut theirs]);
    print_ratio("Size (kB)", 0, megabytes(&hello) * 1000.0, megabytes(&peer) * 1000.0);
    print_ratio("Start to exit (ms)", 2, starts[0], starts[1]);
    print_ratio("Resident (MB)", 2, costs[0].megabytes, costs[1].megabytes);
    println!("| Build (s) | {:.2} | | |\n| Build, resident (MB) | {:.0} | | |", building.seconds, building.megabytes);
    println!("| Size with `printf(\"%s %d %.2f%n\", ...)` (kB) | {:.0} | | |", megabytes(&printf) * 1000.0);
}
