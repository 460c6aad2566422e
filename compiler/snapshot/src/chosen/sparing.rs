//! A jar that chooses its whole package for build time cannot know what its classes will meet there, such as the user's
//! logging library. If they would keep an object of a class that starts afresh, they are left to run time as well.

use std::sync::Arc;

use rimage_universe::{ClassId, Universe};

use super::survivors::Survivors;
use crate::Snapshot;
use crate::transaction::Undo;

impl Snapshot {
    fn chosen_in_attempt(&self) -> impl Iterator<Item = ClassId> {
        self.transaction.log.iter().filter_map(|undo| match *undo {
            Undo::Initialization { class, .. } if self.is_chosen(class) => Some(class),
            _ => None,
        })
    }

    pub(super) fn may_spare(&self, universe: &Universe) -> bool {
        self.attempt.is_for_initializer
            && self.chosen_in_attempt().all(|class| self.choices.is_by_jar_package(universe, class))
    }

    /// Undoes a finished attempt and gives true, if its classes are better left to run time.
    pub(super) fn spare(&mut self, universe: &Universe, survivors: &Survivors) -> bool {
        if !self.may_spare(universe) {
            return false;
        }
        // What they have taken from such a class would not be what it holds in the run.
        let needed = self.attempt.spared_before.map(|class| format!("it needs {}", universe.java_name(class)));
        let held = || Some(format!("it would keep {}", self.first_stranger(universe, survivors)?));
        let Some(reason): Option<Arc<str>> = needed.or_else(held).map(Into::into) else { return false };

        let classes: Vec<ClassId> = self.chosen_in_attempt().collect();
        self.save_backstage(universe);
        while let Some(undo) = self.transaction.log.pop() {
            self.undo(undo);
        }
        self.attempt.failed.extend(classes.into_iter().map(|class| (class, reason.clone())));
        self.finish_attempt();
        true
    }
}
