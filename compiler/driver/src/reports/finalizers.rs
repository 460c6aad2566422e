//! The warning that a program's finalizers never run.

use std::collections::BTreeSet;

use rimage_analysis::Program;
use rimage_universe::{Origin, Universe};

/// Returns a warning that names the application's classes whose finalizers the program's objects would have.
pub fn warning(universe: &Universe, program: &Program) -> Option<String> {
    let finalizers = program.world.instantiated.iter().filter_map(|&class| universe.finalizer(class));
    let owners = finalizers.map(|method| universe[method].owner);
    let names: BTreeSet<_> = owners
        .filter(|&class| universe[class].origin == Origin::Application)
        .map(|class| format!("\n  {}", universe.java_name(class)))
        .collect();
    (!names.is_empty()).then(|| {
        format!(
            "these classes have a finalize method, which an image never calls:{}\n  \
             fix: close such objects explicitly, or use java.lang.ref.Cleaner",
            String::from_iter(names)
        )
    })
}
