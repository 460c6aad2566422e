//! Finds generators that were seeded from the clock or from entropy, whatever their class.
//!
//! An initializer that reads either runs twice, first with a clock that is set back. What differs between the two
//! results came from there. That alone is no fault: a build's time stamp is a fair constant. It is one in a
//! `RandomGenerator`, and in state that the program goes on to change.

use std::hash::BuildHasher;

use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Origin, Storage, Universe};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::hazards::{Fault, Remedy};
use super::survivors::{Edge, Survivors};
use crate::Snapshot;

const WHAT: &str = "a generator seeded from the clock or from entropy, which would give the same numbers in every run";

/// How many objects deep a generator of the JDK keeps its state.
const STATE_DEPTH: usize = 4;

/// The result of the first run.
pub struct Probe {
    /// By the hash of their path.
    objects: FxHashMap<u64, (ClassId, Box<[u8]>)>,
    statics: FxHashMap<FieldId, Option<Const>>,
}

fn path_hashes(survivors: &Survivors) -> Vec<u64> {
    let mut hashes: Vec<u64> = Vec::with_capacity(survivors.list.len());
    for &(object, edge) in &survivors.list {
        hashes.push(match edge {
            Edge::Static(field) => FxBuildHasher.hash_one((0, field)),
            Edge::Field(holder, field) => FxBuildHasher.hash_one((1, hashes[holder], field)),
            Edge::Element(holder, index) => FxBuildHasher.hash_one((2, hashes[holder], index)),
            Edge::Earlier => FxBuildHasher.hash_one((3, object)),
        });
    }
    hashes
}

fn is_changeable(universe: &Universe, field: FieldId) -> bool {
    let field = &universe[field];
    !field.flags.has(Flags::FINAL) && universe[field.owner].origin == Origin::Application
}

fn fault(if_written: Option<FieldId>) -> Fault {
    Fault { what: WHAT.into(), remedy: Remedy::Allow(None), if_written }
}

impl Probe {
    pub fn new(snapshot: &Snapshot, universe: &Universe, survivors: &Survivors) -> Probe {
        let objects = survivors.objects().zip(path_hashes(survivors)).filter_map(|(id, hash)| {
            let object = &snapshot.heap[id];
            let can_be_state = object.element != Some(Storage::Ref) && object.class != universe.known().string;
            can_be_state.then(|| (hash, (object.class, snapshot.heap.bytes(id, 0, object.size).into())))
        });
        let statics = survivors.roots.iter().map(|&field| (field, snapshot.stored_static(field)));
        Probe { objects: objects.collect(), statics: statics.collect() }
    }

    pub fn seeded_static(&self, snapshot: &Snapshot, universe: &Universe, field: FieldId) -> Option<Fault> {
        let differs = *self.statics.get(&field)? != snapshot.stored_static(field);
        (differs && universe[field].ty.storage != Storage::Ref && is_changeable(universe, field))
            .then(|| fault(Some(field)))
    }

    /// By index among the survivors.
    pub fn generators(
        &self,
        snapshot: &Snapshot,
        universe: &Universe,
        survivors: &Survivors,
    ) -> FxHashMap<usize, Fault> {
        let class_at = |index: usize| snapshot.class_of(survivors.list[index].0);
        let generator = universe.loaded(class!(RandomGenerator));
        let mut found = FxHashMap::default();
        for (index, (id, hash)) in survivors.objects().zip(path_hashes(survivors)).enumerate() {
            let object = &snapshot.heap[id];
            let now = snapshot.heap.bytes(id, 0, object.size);
            let Some((_, before)) =
                self.objects.get(&hash).filter(|it| it.0 == object.class && it.1.len() == now.len())
            else {
                continue;
            };
            let differs = |field: &FieldId| {
                let (start, storage) = (universe[*field].offset as usize, universe[*field].ty.storage);
                storage != Storage::Ref
                    && before[start..][..storage.size() as usize] != now[start..][..storage.size() as usize]
            };
            let fields: Vec<FieldId> = universe.instance_fields(object.class).filter(differs).collect();
            if fields.is_empty() && (object.element.is_none() || **before == *now) {
                continue;
            }
            let is_generator = |&at: &usize| generator.is_some_and(|it| universe.is_subtype(class_at(at), it));
            // No analysis tells whether these are written, and they are made to be.
            let is_cell = matches!(object.element, Some(Storage::Int | Storage::Long))
                || universe[object.class].name.starts_with("java/util/concurrent/atomic/");
            let is_own = |holder: usize| universe[class_at(holder)].origin == Origin::Application;
            if let Some(at) = survivors.lineage(index).take(STATE_DEPTH).filter(is_generator).last() {
                found.insert(at, fault(None));
            } else if is_cell && survivors.list[index].1.holder().is_none_or(is_own) {
                found.insert(index, fault(None));
            } else if let Some(&field) = fields.iter().find(|&&field| is_changeable(universe, field)) {
                found.entry(index).or_insert_with(|| fault(Some(field)));
            }
        }
        found
    }
}
