//! Runs each file in `ir/` through the passes that its `# passes:` line names, and compares the result with the
//! `.out` file beside it. `UPDATE_EXPECT=1` rewrites those.

use std::fs;
use std::path::Path;

use rimage_snapshot::{BootOptions, Snapshot};

#[test]
fn ir_files() {
    let mut universe = rimage_testkit::universe(&[("World", include_str!("World.java"))]);
    universe.set_main_class("World").unwrap();
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    let program = rimage_analysis::analyze(&mut universe, &mut snapshot, None).program;

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "ir")).collect();
    assert!(!inputs.is_empty());
    for path in inputs {
        let text = fs::read_to_string(&path).unwrap();
        let passes: Vec<_> =
            text.lines().find_map(|line| line.strip_prefix("# passes: ")).unwrap().split(' ').collect();
        let mut function = rimage_ir::parse(&text, &mut universe).unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
        rimage_ir::verify(&function).unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
        rimage_opt::run_passes(&universe, &snapshot, &program, &mut function, &passes);
        expect_test::expect_file![path.with_extension("out")].assert_eq(&rimage_ir::display(&function, &universe));
    }
}
