//! The state that transiently initialized classes of the application keep from one attempt to the next.
//!
//! It is installed before each attempt and removed afterwards. Chosen initializers and features therefore see one
//! continuous execution, in which a library starts only once, while the image contains none of that state.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rimage_eval::{Slot, Store};
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, FieldId, Origin, Universe};
use rustc_hash::FxHashMap;

use super::choices::Time;
use super::classes::{Classes, State};

#[derive(Default)]
pub struct BuildOnlyState {
    initialized: BTreeSet<ClassId>,
    failed: FxHashMap<ClassId, Arc<str>>,
    statics: BTreeMap<FieldId, Const>,
    /// The modified contents of objects that speculative initializers have committed.
    contents: BTreeMap<ObjId, Vec<u8>>,
}

/// The JDK's classes have none: each attempt initializes them again.
fn has_build_only_state(universe: &Universe, class: ClassId) -> bool {
    universe[class].origin == Origin::Application || universe[class].name.starts_with("rimage/hosted/")
}

impl BuildOnlyState {
    /// Captures the state just before the attempt is undone. Stores to objects that `is_permanent` accepts are not
    /// going to be undone, so they need no saving.
    pub fn save(store: &Store, classes: &Classes, universe: &Universe, is_permanent: impl Fn(ObjId) -> bool) -> Self {
        let failed = classes.attempt.failed.clone();
        // A chosen class that was deferred is initialized again in each attempt, so that the attempt notices it.
        let is_ready = |&class: &ClassId| {
            has_build_only_state(universe, class)
                && !failed.contains_key(&class)
                && classes.choices.for_build_time(class).is_none()
        };
        let is_saved = |owner: ClassId| has_build_only_state(universe, owner) && !classes.is_chosen(owner);
        let fields = store.log.written_statics().filter(|&field| is_saved(universe[field].owner));
        let objects = store.log.written_objects().filter(|&it| store.heap[it].creator.is_some() && !is_permanent(it));
        let contents = |object: ObjId| (object, store.heap.bytes(object, 0, store.heap[object].size).to_vec());
        BuildOnlyState {
            initialized: classes.attempt.transient.iter().copied().filter(is_ready).collect(),
            statics: fields.filter_map(|field| Some((field, store.stored_static(field)?))).collect(),
            contents: BTreeSet::from_iter(objects).into_iter().map(contents).collect(),
            failed,
        }
    }

    /// Installs the state as the first changes of a new attempt.
    pub fn restore(&self, store: &mut Store, classes: &mut Classes, universe: &mut Universe) {
        for &class in &self.initialized {
            classes.set_state(class, State::Initialized);
            if classes.choices.verdict(universe, class).is_none_or(|verdict| verdict.choice.time == Time::Run) {
                classes.attempt.transient.insert(class);
            }
        }
        classes.attempt.failed.clone_from(&self.failed);
        for (&field, &value) in &self.statics {
            // The owner may have been chosen since the state was saved. `is_chosen` sees only known verdicts.
            classes.choices.verdict(universe, universe[field].owner);
            store.write(universe, Slot::Static(field), value);
        }
        for (&object, bytes) in &self.contents {
            store.log.save(&store.heap, object, 0, bytes.len() as u32);
            store.heap.bytes_mut(object, 0, bytes.len() as u32).copy_from_slice(bytes);
        }
    }
}
