//! What an open image costs: its size and start, its compiled code, and its interpreter against HotSpot's.

use std::process::Command;

use qemu_tests::{Host, Program, own_path};

use crate::measure::{build, compare, compare_starts, megabytes, print_ratio};

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    let both = |arguments: &[&str]| {
        ["yes", "no"].map(|it| build(folder.path(), it, [arguments, &["--open-world", it]].concat()).0)
    };
    println!("| Measure | Open | Closed | Ratio |\n|---|---:|---:|---:|");
    let [open, closed] = both(&[own_path("../docs/examples/Hello.java").to_str().unwrap()]);
    print_ratio("Hello world (MB)", 2, megabytes(&open), megabytes(&closed));
    let [open, closed] = compare_starts(201, [&mut Command::new(open), &mut Command::new(closed)]);
    print_ratio("Its run (ms)", 2, open, closed);
    let benchmarks = Vec::from_iter(Program::all().into_iter().filter(Program::is_benchmark));
    for program in &benchmarks {
        let images = both(&["-cp", program.classes().to_str().unwrap(), &program.name]).map(Command::new);
        let [open, closed] = compare(3, images.each_ref());
        print_ratio(&format!("{} (s)", program.name), 2, open.seconds, closed.seconds);
    }

    println!("\n| Loaded at run time | Image (s) | `-Xint` (s) | Ratio |\n|---|---:|---:|---:|");
    let host = Host::new(&[]);
    // These two spend their time in their own code, and the others would take minutes.
    for program in benchmarks.iter().filter(|it| ["AllocTree", "AstInterp"].contains(&&*it.name)) {
        let (classes, name) = (program.classes(), &program.name);
        let [ours, theirs] =
            compare(1, [&host.command(&[], &classes, name), &Host::on_hotspot(&["-Xint"], &classes, name)]);
        print_ratio(name, 1, ours.seconds, theirs.seconds);
    }
}
