//! A summary of what an image contains, for the reports.

use std::collections::BTreeSet;

use rimage_analysis::Program;
use rimage_features::{Carried, Features};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, MethodId, Universe};

pub struct Contents {
    /// The methods that have code in the image, including those that exist only inlined.
    pub methods: BTreeSet<MethodId>,
    /// The classes that have code, instances or a mirror.
    pub classes: BTreeSet<ClassId>,
    /// The class path indices of the jars and folders that resources come from.
    pub entries_with_resources: BTreeSet<usize>,
    pub fields: usize,
    /// The name, the size and the source of each resource.
    pub resources: Vec<(String, u64, String)>,
    /// The classes that inference has taken up, each with the reason.
    pub inferred: Vec<(ClassId, String)>,
    /// What the user should know about inference, if it ran.
    pub inference_note: Option<String>,
    /// How many methods the analysis reached, and how many classes declare them.
    pub reached_methods: usize,
    pub reached_classes: usize,
    /// Present with `-H:+PrintClassInitialization`.
    pub initialization_csv: Option<String>,
    /// What an open image carries of the JDK, and the size of all its class files.
    pub carried: Carried,
    pub carried_size: usize,
}

impl Contents {
    pub fn new(universe: &Universe, snapshot: &Snapshot, program: &Program, features: &Features) -> Contents {
        let positions = program.functions.values().flat_map(|function| function.positions.values());
        let methods: BTreeSet<MethodId> = positions.map(|position| position.method).collect();
        let owners = methods.iter().map(|&method| universe[method].owner);
        let reached_classes: BTreeSet<_> = program.functions.keys().map(|&method| universe[method].owner).collect();
        Contents {
            classes: owners.chain(program.world.mirrors.keys().copied()).collect(),
            methods,
            entries_with_resources: features.entries_with_resources(universe, snapshot).collect(),
            fields: program.world.read_fields.union(&program.world.written_fields).count(),
            resources: features.resources(universe, snapshot),
            inferred: features.inferred_classes(),
            inference_note: super::inference::note(universe, features).filter(|_| !universe.options.is_open),
            reached_methods: program.functions.len(),
            reached_classes: reached_classes.len(),
            initialization_csv: None,
            carried: features.carried.clone(),
            carried_size: 0,
        }
    }
}
