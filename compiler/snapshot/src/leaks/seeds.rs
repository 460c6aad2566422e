//! Finds generators that were seeded from the clock or from entropy, whatever their class.
//!
//! An initializer that reads either of them runs twice, the first time as a *probe* with the clock set back. Whatever
//! differs between the two results was derived from the clock or from entropy. That is not a fault in itself, because a
//! build's time stamp is a legitimate constant. It is one in a `RandomGenerator`, and in state that the program goes on
//! to modify. The two runs allocate different objects, so these are matched by their path from a static field.

use std::hash::BuildHasher;

use rimage_eval::Slot;
use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Origin, Storage, Universe};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::fault::{Fault, Remedy};
use super::survivors::{Inspection, Survivor, Survivors};

const WHAT: &str = "a generator seeded from the clock or from entropy, which would give the same numbers in every run";

/// A generator of the JDK keeps its state at most this many references away.
const STATE_DEPTH: usize = 4;

/// The result of the first run.
pub struct Probe {
    /// The class and the bytes of each survivor that could be a generator's state, by the hash of its path.
    objects: FxHashMap<u64, (ClassId, Box<[u8]>)>,
    statics: FxHashMap<FieldId, Option<Const>>,
}

fn path_hashes(survivors: &Survivors) -> Vec<u64> {
    let mut hashes: Vec<u64> = Vec::with_capacity(survivors.list.len());
    for &Survivor { id, slot, holder } in &survivors.list {
        let step = match slot {
            Some(Slot::Static(field) | Slot::Field(_, field)) => (0, field.as_u32()),
            Some(Slot::Element(_, index)) => (1, index),
            None => (2, id.as_u32()),
        };
        hashes.push(FxBuildHasher.hash_one((holder.map(|holder| hashes[holder]), step)));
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
    pub fn new(survivors: &Survivors) -> Probe {
        let (universe, store) = (survivors.attempt.universe, &survivors.attempt.vm.store);
        let objects = survivors.objects().zip(path_hashes(survivors)).filter_map(|(id, hash)| {
            let object = &store.heap[id];
            let can_be_state = object.element != Some(Storage::Ref) && object.class != universe.known().string;
            can_be_state.then(|| (hash, (object.class, store.heap.bytes(id, 0, object.size).into())))
        });
        let statics = survivors.roots.iter().map(|&field| (field, store.stored_static(field)));
        Probe { objects: objects.collect(), statics: statics.collect() }
    }

    /// Checks a primitive static field.
    pub fn seeded_static(&self, Inspection { universe, vm, .. }: Inspection, field: FieldId) -> Option<Fault> {
        let differs = *self.statics.get(&field)? != vm.store.stored_static(field);
        (differs && universe[field].ty.storage != Storage::Ref && is_changeable(universe, field))
            .then(|| fault(Some(field)))
    }

    /// Describes a seeded generator among the survivors that is a fault whatever the program writes.
    pub fn certain_generator(&self, survivors: &Survivors) -> Option<String> {
        self.generators(survivors).into_values().find(|fault| fault.if_written.is_none()).map(|fault| fault.what)
    }

    /// Finds the seeded generators, and returns their faults by their index among the survivors.
    pub fn generators(&self, survivors: &Survivors) -> FxHashMap<usize, Fault> {
        let (universe, store) = (survivors.attempt.universe, &survivors.attempt.vm.store);
        let generator = universe.loaded(class!(RandomGenerator));
        let mut found = FxHashMap::default();
        for (index, (id, hash)) in survivors.objects().zip(path_hashes(survivors)).enumerate() {
            let object = &store.heap[id];
            let now = store.heap.bytes(id, 0, object.size);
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
            let is_generator =
                |&at: &usize| generator.is_some_and(|it| universe.is_subtype(survivors.class_at(at), it));
            // The analysis does not track stores to arrays and atomics, so they are assumed to be modified.
            let is_cell = matches!(object.element, Some(Storage::Int | Storage::Long))
                || universe[object.class].name.starts_with("java/util/concurrent/atomic/");
            let is_own = |holder: usize| universe[survivors.class_at(holder)].origin == Origin::Application;
            if let Some(at) = survivors.lineage(index).take(STATE_DEPTH).filter(is_generator).last() {
                found.insert(at, fault(None));
            } else if is_cell && survivors.list[index].holder.is_none_or(is_own) {
                found.insert(index, fault(None));
            } else if let Some(&field) = fields.iter().find(|&&field| is_changeable(universe, field)) {
                found.entry(index).or_insert_with(|| fault(Some(field)));
            }
        }
        found
    }
}
