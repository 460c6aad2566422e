//! Tells the program's own classes from those of its libraries.
//!
//! A program's own classes are the likeliest objects of reflection, and most of their code is reachable anyway. So
//! inference gives them all their members, without asking for evidence.

use std::collections::BTreeSet;

use rimage_universe::{Universe, outermost};

use crate::files::Files;

/// A larger group of classes is treated as a library, since keeping all its members would cost too much.
const MAX_CLASSES: usize = 500;

/// The internal names of the main class's nest, and of each of these groups that is small enough: the classes of the main
/// class's jar, those of each folder, and those whose package starts with the same two names as the main class's.
pub fn own_classes(universe: &Universe, files: &Files) -> BTreeSet<String> {
    let (class_path, Some(main)) = (universe.class_path(), universe.main_class()) else { return BTreeSet::new() };
    let main = &*universe[main].name;
    let classes_in = |index: usize| files.application[index].1.iter().filter_map(|file| file.strip_suffix(".class"));
    let all = || (0..files.application.len()).flat_map(classes_in);
    let mut groups: Vec<Vec<&str>> = vec![
        all().filter(|name| outermost(name) == outermost(main)).collect(),
        all().filter(|name| organization(name) == organization(main)).collect(),
    ];
    let is_own_entry =
        |&(index, path): &(usize, &std::path::Path)| path.is_dir() || class_path.entry_of(main) == Some(index);
    groups.extend(class_path.paths().enumerate().filter(is_own_entry).map(|(index, _)| classes_in(index).collect()));
    groups.into_iter().filter(|group| group.len() <= MAX_CLASSES).flatten().map(str::to_owned).collect()
}

/// The first two names of the class's package, such as `com/acme`.
fn organization(class: &str) -> &str {
    class.match_indices('/').take(2).last().map_or("", |(end, _)| &class[..end])
}
