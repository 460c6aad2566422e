//! Lowers each file in `ir/` once for each of its lines `# build: TARGET [threads]`, and compares an outline of the
//! result with the `.out` file beside it. `UPDATE_EXPECT=1` rewrites those.

use rimage_layout::Layout;
use rimage_snapshot::{BootOptions, Snapshot};
use rimage_target::Target;

/// Keeps only the blocks with their accesses, calls and branches. The other instructions hold addresses, which change
/// with the runtime.
fn outline(clif: &str) -> String {
    const EFFECTS: [&str; 8] = ["load", "store", "atomic", "fence", "sequence_point", "brif", "return", "trap"];
    let mut text = String::new();
    for line in clif.lines().map(str::trim).skip_while(|line| !line.starts_with("block")) {
        if line.starts_with("block") {
            text += if line.ends_with("cold:") { "\n  cold block:" } else { "\n  block:" };
        } else if let Some((_, call)) = line.split_once("call [") {
            text += &format!(" call[{}]", call.rsplit_once("](").unwrap().0);
        } else {
            let mut words = line.split([' ', '.', ';']);
            let effect = words.find(|word| EFFECTS.iter().any(|effect| word.contains(effect)));
            text.extend(effect.map(|effect| format!(" {effect}")));
        }
    }
    text
}

#[test]
fn ir_files() {
    let mut universe = rimage_testkit::ir_world();
    let mut snapshot = Snapshot::boot(&mut universe, &BootOptions::default()).unwrap();
    let program = rimage_analysis::analyze(&mut universe, &mut snapshot, None).unwrap().program;
    for (path, text) in rimage_testkit::ir_files(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ir")) {
        let function = rimage_ir::parse(&text, &mut universe).unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
        rimage_ir::verify(&function).unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
        let lower = |build: &str| {
            let target = Target::find(build.trim_end_matches(" threads")).unwrap();
            let layout = Layout::new(&universe, &snapshot, &program, &target).unwrap();
            let clif =
                rimage_codegen::lowered_text(&universe, &layout, &target, &function, build.ends_with(" threads"));
            format!("{build}{}\n", outline(&clif.unwrap()))
        };
        let outlines: String = text.lines().filter_map(|line| line.strip_prefix("# build: ")).map(lower).collect();
        expect_test::expect_file![path.with_extension("out")].assert_eq(&outlines);
    }
}
