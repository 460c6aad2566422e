//! Finds out whether the result of chosen initializers depends on the number of processors.
//!
//! Many libraries count the processors to tune a cache or a pool. That is harmless if the library is initialized again
//! at run time, unless a chosen class keeps something that was derived from the count. So an attempt that has counted
//! is run with one processor and with many, both times with a simulated clock and no entropy. The survivors of these
//! two runs must be equal.

use std::hash::BuildHasher;

use rimage_eval::Slot;
use rimage_ir::Const;
use rimage_universe::{FieldId, Storage};
use rustc_hash::FxBuildHasher;

use super::survivors::{Inspection, Survivors};

const MANY: i32 = 64;

/// Which run of the comparison comes next.
#[derive(Default)]
pub enum CountProbe {
    #[default]
    NotStarted,
    One,
    /// It holds the fingerprints of the run with one processor.
    Many(Vec<u64>),
    Passed,
}

impl CountProbe {
    /// The number of processors for the next run, if that run is part of the comparison.
    pub fn processors(&self) -> Option<i32> {
        match self {
            CountProbe::One => Some(1),
            CountProbe::Many(_) => Some(MANY),
            CountProbe::NotStarted | CountProbe::Passed => None,
        }
    }

    /// Takes a run that has counted, and returns whether that run may commit. A run with a simulated clock may not.
    /// The error is the static field that reaches the first difference.
    pub fn advance(&mut self, attempt: Inspection) -> Result<bool, Option<FieldId>> {
        *self = match self {
            CountProbe::NotStarted if attempt.sandbox.is_nondeterministic => CountProbe::One,
            CountProbe::NotStarted | CountProbe::One => CountProbe::Many(fingerprints(&Survivors::find(attempt))),
            CountProbe::Many(before) => {
                let survivors = Survivors::find(attempt);
                if let Some(at) = before.iter().zip(fingerprints(&survivors)).position(|(&a, b)| a != b) {
                    return Err(survivors
                        .roots
                        .get(at)
                        .copied()
                        .or_else(|| survivors.root(at - survivors.roots.len())));
                }
                CountProbe::Passed
            }
            CountProbe::Passed => return Ok(true),
        };
        Ok(matches!(self, CountProbe::Passed) && !attempt.sandbox.is_nondeterministic)
    }
}

/// A hash for each root, followed by one for each survivor. Different runs allocate different objects, so a reference
/// to a survivor is hashed as that survivor's index, which is the same for equal graphs.
fn fingerprints(survivors: &Survivors) -> Vec<u64> {
    let (universe, store) = (survivors.attempt.universe, &survivors.attempt.vm.store);
    let value = |slot: Slot| {
        let value = store.read(universe, slot);
        value.object().and_then(|it| survivors.indices.get(&it)).map_or(value, |&index| Const::Long(index as i64))
    };
    let objects = survivors.objects().map(|id| {
        let object = &store.heap[id];
        let primitives = universe.instance_fields(object.class).filter(|&it| universe[it].ty.storage != Storage::Ref);
        let slots = store.reference_slots(universe, id).chain(primitives.map(|field| Slot::Field(id, field)));
        let bytes = object.element.filter(|&it| it != Storage::Ref).map(|_| store.heap.element_bytes(id));
        FxBuildHasher.hash_one((object.class, Vec::from_iter(slots.map(value)), bytes))
    });
    survivors.roots.iter().map(|&field| FxBuildHasher.hash_one(value(Slot::Static(field)))).chain(objects).collect()
}
