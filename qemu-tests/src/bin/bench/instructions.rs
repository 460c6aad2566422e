//! Counts the instructions of the benchmarks on aarch64. With `-icount shift=0`, QEMU's clock gains a nanosecond for
//! each.

use qemu_tests::{Image, Program, compile, run, write};
use rimage_target::Target;

const TARGET: &str = "aarch64-unknown-none";

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    let (board, spec) =
        (Target::built_in().into_iter().find(|it| it.name == TARGET).unwrap(), folder.path().join("counting.json"));
    let runner = [board.runner, vec!["-icount".into(), "shift=0,sleep=off".into()]].concat();
    write(&spec, serde_json::json!({"inherits": TARGET, "runner": runner}).to_string());

    println!("| Benchmark | aarch64 instructions (millions) |\n|---|---:|");
    for program in Program::all().into_iter().filter(Program::is_benchmark) {
        let (name, classes) = (&program.name, program.classes());
        let source = format!(
            "class Counted {{ public static void main(String[] args) throws Exception {{
                long start = System.nanoTime(); {name}.main(args); System.err.print(System.nanoTime() - start); }} }}"
        );
        let wrapper = compile(&[("Counted", &source)], &["-cp", classes.to_str().unwrap()]);
        let image = Image::of_class(
            &wrapper,
            "Counted",
            &["-cp", classes.to_str().unwrap(), "--target", spec.to_str().unwrap()],
        );
        let outcome = run(image.command().args(program.directive("run")));
        outcome.assert_same_as(program.expected());
        println!("| {name} | {} |", outcome.stderr.parse::<u64>().unwrap() / 1_000_000);
    }
}
