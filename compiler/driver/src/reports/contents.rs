//! Which classes and jars an image holds something of.

use std::collections::BTreeSet;

use rimage_analysis::Program;
use rimage_universe::{ClassId, MethodId, Universe};

pub struct Contents {
    /// With those that exist only inlined.
    pub methods: BTreeSet<MethodId>,
    /// Those with code, instances or a mirror.
    pub classes: BTreeSet<ClassId>,
    /// The jars and folders that resources come from, by index.
    pub entries_with_resources: BTreeSet<usize>,
    pub fields: usize,
    /// The name, the size and the source of each.
    pub resources: Vec<(String, u64, String)>,
}

impl Contents {
    pub fn new(universe: &Universe, program: &Program, entries_with_resources: BTreeSet<usize>) -> Contents {
        let positions = program.functions.values().flat_map(|function| function.positions.values());
        let methods: BTreeSet<MethodId> = positions.map(|position| position.method).collect();
        let owners = methods.iter().map(|&method| universe[method].owner);
        let classes = owners.chain(program.world.mirrors.keys().copied()).collect();
        let fields = program.world.read_fields.union(&program.world.written_fields).count();
        Contents { methods, classes, entries_with_resources, fields, resources: Vec::new() }
    }
}

/// How many classes have a reachable method, and how many methods there are.
pub fn reached(universe: &Universe, program: &Program) -> (usize, usize) {
    let owners: std::collections::HashSet<_> = program.functions.keys().map(|&method| universe[method].owner).collect();
    (owners.len(), program.functions.len())
}
