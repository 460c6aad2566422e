//! Tells the user, in a few lines, which lookups inference had to guess at.

use std::collections::{BTreeMap, BTreeSet};

use rimage_features::Features;
use rimage_universe::Universe;
use rimage_universe::well_known::reflective::Lookup;

/// Any further jars of a line are only counted.
const MAX_JARS: usize = 3;

pub fn note(universe: &Universe, features: &Features) -> Option<String> {
    let class_path = universe.class_path();
    let mut jars_by_kind: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (lookup, caller) in features.guessed_lookups(universe) {
        let kind = match lookup {
            Lookup::ClassByName(_) => "classes by name",
            Lookup::Members(..) => "members",
            Lookup::Proxy(_) => "proxies",
            // All the resources that these can ask for are included, and the rest follow from the kinds above.
            _ => continue,
        };
        let path = class_path
            .entry_of(rimage_universe::outermost(&universe[caller].name))
            .and_then(|it| class_path.paths().nth(it));
        let jar = path.filter(|path| path.is_file()).and_then(|path| path.file_name());
        jars_by_kind.entry(kind).or_default().insert(jar.map_or("the program".into(), |jar| jar.display().to_string()));
    }
    let lines = jars_by_kind.iter().map(|(kind, jars)| {
        let more = if jars.len() > MAX_JARS { format!(" and {} more", jars.len() - MAX_JARS) } else { String::new() };
        format!("\n    {kind}, in {}{more}", Vec::from_iter(jars.iter().take(MAX_JARS).map(String::as_str)).join(", "))
    });
    (!jars_by_kind.is_empty()).then(|| {
        format!(
            "reflection is inferred for {} classes, since only a run knows what these look up:{}\n  \
             if a run needs more, it names the option to add; --list-unresolved lists the lookups",
            features.inferred_classes().len(),
            lines.collect::<String>()
        )
    })
}
