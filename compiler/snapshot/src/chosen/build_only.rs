//! The state that the application's classes have for privileged code alone. It is put in place before each attempt and
//! taken away afterwards, so that such code sees one unbroken run while the image sees none of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, FieldId, Origin, Universe};
use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::choices::Time;
use crate::initialization::State;
use crate::transaction::Undo;

#[derive(Default)]
pub struct BuildOnlyState {
    initialized: BTreeSet<ClassId>,
    failed: FxHashMap<ClassId, Arc<str>>,
    statics: BTreeMap<FieldId, Const>,
    /// Of objects that committed initializers have made.
    contents: BTreeMap<ObjId, Vec<u8>>,
}

/// The JDK's classes are set up again for each attempt.
fn has_build_only_state(universe: &Universe, class: ClassId) -> bool {
    universe[class].origin == Origin::Application || universe[class].name.starts_with("rimage/hosted/")
}

impl Snapshot {
    pub(super) fn restore_build_only_state(&mut self, universe: &mut Universe) {
        let build_only = std::mem::take(&mut self.build_only);
        for &class in &build_only.initialized {
            let old = std::mem::replace(&mut self.classes[class], State::Initialized);
            self.transaction.log.push(Undo::Initialization { class, old });
            if !matches!(self.choices.verdict(universe, class), Some((Time::Build, _))) {
                self.attempt.passing.insert(class);
            }
        }
        self.attempt.failed.clone_from(&build_only.failed);
        for (&field, &value) in &build_only.statics {
            self.choices.verdict(universe, universe[field].owner);
            self.store_static(field, value);
        }
        for (&object, bytes) in &build_only.contents {
            self.log_store(object, 0, bytes.len() as u32);
            self.heap.bytes_mut(object, 0, bytes.len() as u32).copy_from_slice(bytes);
        }
        self.build_only = build_only;
    }

    /// For just before the attempt's changes are undone.
    pub(super) fn save_build_only_state(&mut self, universe: &Universe) {
        let mut saved = BuildOnlyState { failed: self.attempt.failed.clone(), ..BuildOnlyState::default() };
        // A chosen class that is left to run time runs again in each attempt, which thereby learns that it needs it.
        let is_ready = |&&class: &&ClassId| {
            has_build_only_state(universe, class)
                && !self.attempt.failed.contains_key(&class)
                && self.choices.for_build_time(class).is_none()
        };
        saved.initialized.extend(self.attempt.passing.iter().filter(is_ready));
        for undo in &self.transaction.log {
            match *undo {
                Undo::Static { field, .. } => {
                    let owner = universe[field].owner;
                    let value = self
                        .stored_static(field)
                        .filter(|_| has_build_only_state(universe, owner) && !self.is_chosen(owner));
                    saved.statics.extend(value.map(|value| (field, value)));
                }
                Undo::Bytes { object: id, .. } => {
                    let object = &self.heap[id];
                    if object.maker.is_some() && !object.is_privileged && !object.is_kept {
                        saved.contents.entry(id).or_insert_with(|| self.heap.bytes(id, 0, object.size).to_vec());
                    }
                }
                Undo::Initialization { .. } => {}
            }
        }
        self.build_only = saved;
    }
}
