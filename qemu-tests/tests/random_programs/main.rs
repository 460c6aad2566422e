//! Seeded random programs must give the same results on HotSpot, in both interpreters, and compiled.
//!
//! A test is a batch of them. `RIMAGE_BATCHES=N` runs that many with `--include-ignored`. A failure names the file that
//! it leaves the batch's source in.

mod generator;
mod holders;

use std::env;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Host, Image, compile, hotspot, run, target_folder, write};

const BATCH: u64 = 25;
const USUAL_BATCHES: u64 = 8;

fn main() {
    let batches = env::var("RIMAGE_BATCHES").map_or(USUAL_BATCHES, |count| count.parse().unwrap());
    let trial = |batch: u64| {
        let test = move || {
            check(batch);
            Ok(())
        };
        Trial::test(format!("random_programs_from_{}", batch * BATCH), test).with_ignored_flag(batch > 0)
    };
    libtest_mimic::run(&Arguments::from_args(), (0..batches).map(trial).collect()).exit();
}

fn check(batch: u64) {
    let seeds = batch * BATCH..(batch + 1) * BATCH;
    let calls: String = seeds.clone().map(|seed| format!("\"P{seed} \" + new P{seed}().run() + '\\n' + ")).collect();
    let main = format!(
        "public class Main {{
            static String results() {{ return {calls}\"\"; }}
            static class Early {{ static {{ Trail.isEarly = true; }} static final String RESULTS = results(); }}
            public static void main(String[] args) {{ System.out.print(args.length == 0 ? results() : Early.RESULTS); }} }}"
    );
    let source = seeds.map(generator::class).fold(main + generator::LIBRARY, |text, class| text + &class);
    let kept = target_folder().join(format!("test-results/random-{batch}/Main.java"));
    write(&kept, &source);
    println!("The source is in {}", kept.display());

    let classes = compile(&[("Main", &source)], &["-nowarn"]);
    let on_hotspot = |arguments: &[&str]| {
        let options = ["-Xint", "-Xmx16m", "-XX:+UseSerialGC", "-cp"];
        run(hotspot().args(options).arg(&classes).arg("Main").args(arguments)).succeeded()
    };
    let expected = on_hotspot(&[]);
    let interpreted = ["-Ob", "--initialize-at-build-time=Main$Early"];
    for options in [&interpreted[..], &["-O2", "--verify"], &["-O2", "--target", "aarch64-unknown-linux-none"]] {
        let image = Image::of_class(&classes, "Main", options);
        for arguments in [&[][..], &["-XX:GCStress=7"]] {
            println!("Built with {options:?}, run with {arguments:?}");
            run(image.command().args(arguments)).assert_same_as(&expected);
        }
        if options == interpreted {
            run(image.command().arg("early")).assert_same_as(&on_hotspot(&["early"]));
        }
    }
    let host = Host::new(&["-Ob"]);
    for options in [&[][..], &["-XX:GCStress=97"]] {
        println!("Loaded at run time, with {options:?}");
        run(&mut host.command(options, &classes, "Main")).assert_same_as(&expected);
    }
    std::fs::remove_dir_all(kept.parent().unwrap()).unwrap();
}
