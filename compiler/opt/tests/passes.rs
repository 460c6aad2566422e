//! Runs each file in `ir/` through the passes that its `# passes:` line names, and compares the result with the
//! `.out` file beside it. `UPDATE_EXPECT=1` rewrites those.

use std::path::PathBuf;

use rimage_analysis::Open;
use rimage_snapshot::{BootOptions, Snapshot};

fn files() -> Vec<(PathBuf, String)> {
    rimage_testkit::ir_files(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ir"))
}

fn passes(text: &str) -> Vec<&str> {
    text.lines().find_map(|line| line.strip_prefix("# passes: ")).unwrap().split(' ').collect()
}

/// Hides the numbers of snapshot objects, because they depend on everything that the boot has allocated.
fn without_object_numbers(text: &str) -> String {
    let parts: Vec<_> = text.split(" obj").map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect();
    parts.join(" obj")
}

#[test]
fn ir_files() {
    let mut universe = rimage_testkit::ir_world();
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    let mut program = rimage_analysis::analyze(&mut universe, &mut snapshot, None).unwrap().program;
    for (path, text) in files() {
        let mut function = rimage_ir::parse(&text, &mut universe).unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
        rimage_ir::verify(&function).unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
        program.world.open = passes(&text).contains(&"open").then(|| {
            let [defined, shape] = ["rimage/rt/open/Defined", "World$Shape"].map(|name| universe.load(name).unwrap());
            program.world.mirrors.extend([defined, shape].map(|class| (class, snapshot.mirror(&mut universe, class))));
            let [is_instance, check_cast, check_implements, check_store, is_subtype] =
                ["isInstance", "checkCast", "checkImplements", "checkStore", "isSubtype"]
                    .map(|name| universe.open_helper("TypeTests", name));
            Open { defined, entries: Vec::new(), is_instance, check_cast, check_implements, check_store, is_subtype }
        });
        rimage_opt::run_passes(&universe, &snapshot, &program, &mut function, &passes(&text));
        let result = without_object_numbers(&rimage_ir::display(&function, &universe));
        expect_test::expect_file![path.with_extension("out")].assert_eq(&result);
    }
}

#[test]
fn every_pass_has_a_file() {
    let files = files();
    for pass in rimage_opt::all_passes() {
        assert!(files.iter().any(|(_, text)| passes(text).contains(&pass)), "no IR file runs the pass {pass}");
    }
}
