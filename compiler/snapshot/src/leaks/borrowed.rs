//! Finds the objects of chosen classes that a transient initializer has only looked up. When that initializer runs
//! again in the image, it gets the same objects, so the run has no second copy of them.

use rimage_eval::{Slot, Store};
use rimage_ir::ObjId;
use rimage_universe::{ClassId, Flags, Origin, Universe};
use rustc_hash::FxHashSet;

use crate::initialization::classes::Classes;

/// Returns the variables, with their values, in which the initializer that has just ended has left such objects.
pub fn by_initializer(universe: &Universe, store: &Store, classes: &Classes, class: ClassId) -> Vec<(Slot, ObjId)> {
    // Another initializer may have set a field that is not final.
    let constants = universe[class].fields.iter().filter(|&&it| {
        let flags = universe[it].flags;
        flags.has(Flags::STATIC) && flags.has(Flags::FINAL)
    });
    let mut pending = Vec::from_iter(constants.map(|&field| Slot::Static(field)));
    let (mut seen, mut borrowed) = (FxHashSet::default(), Vec::new());
    while let Some(slot) = pending.pop() {
        let Some(id) = store.read(universe, slot).object() else { continue };
        let object = &store.heap[id];
        if object.creator == Some(class) && seen.insert(id) {
            pending.extend(store.reference_slots(universe, id));
        } else if object.creator.is_some_and(|creator| classes.is_chosen(creator))
            && universe[object.class].origin == Origin::Application
        {
            borrowed.push((slot, id));
        }
    }
    borrowed
}
