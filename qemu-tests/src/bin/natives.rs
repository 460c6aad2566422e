//! Lists the native methods of the JDK that have no implementation in an image. The arguments name modules.

use std::collections::BTreeSet;
use std::process::ExitCode;

/// The modules with natives that rimage supports.
const SUPPORTED: [&str; 3] = ["java.base", "java.prefs", "jdk.net"];

fn main() -> ExitCode {
    let mut modules: Vec<String> = std::env::args().skip(1).collect();
    if modules.is_empty() {
        modules = SUPPORTED.map(Into::into).into();
    }
    if let Some(unknown) = modules.iter().find(|module| !rimage_testkit::jdk().modules().contains(module)) {
        eprintln!("error: the JDK has no module {unknown}\n  fix: name one from `java --list-modules`");
        return ExitCode::FAILURE;
    }
    let mut universe = rimage_testkit::universe_of(&[]);
    let files = universe.class_path().list_jdk();
    for module in &modules {
        let classes = files.iter().filter(|file| file.0 == *module).filter_map(|file| file.1.strip_suffix(".class"));
        let mut lacking = BTreeSet::new();
        for name in classes.filter(|&name| name != "module-info") {
            let class = universe.load(name).unwrap_or_else(|error| panic!("cannot load {name}: {error}"));
            let methods = universe[class].methods.iter().copied();
            let natives = methods.filter(|&method| rimage_ir::is_unimplemented(&universe, method));
            lacking.extend(natives.map(|method| universe.describe_method(method)));
        }
        println!("{module}: {} without an implementation", lacking.len());
        lacking.iter().for_each(|method| println!("  {method}"));
    }
    ExitCode::SUCCESS
}
