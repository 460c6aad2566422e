//! A jar that chooses its whole package for build time cannot know what its classes will meet there, such as the user's
//! logging library. If they would capture build-only state, they are initialized at run time instead.

use std::sync::Arc;

use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Origin, Universe};

use super::survivors::Survivors;
use crate::Snapshot;
use crate::body::NEEDS_THE_RUN;
use crate::transaction::{Outcome, Undo, defer};

impl Snapshot {
    fn chosen_in_attempt(&self) -> impl Iterator<Item = ClassId> {
        self.transaction.log.iter().filter_map(|undo| match *undo {
            Undo::Initialization { class, .. } if self.is_chosen(class) => Some(class),
            _ => None,
        })
    }

    pub(super) fn may_defer(&self, universe: &Universe) -> bool {
        self.attempt.is_for_initializer
            && self.chosen_in_attempt().all(|class| self.choices.is_by_jar_package(universe, class))
    }

    /// A class that sizes a pool by the builder's one processor would hold back every run. A library's own initializer
    /// may count them for a class that is named, since the library starts afresh and the class cannot be deferred.
    pub(crate) fn check_not_counting(&self, universe: &Universe) -> Outcome<()> {
        let initializing = &self.transaction.initializing;
        let is_own_question = initializing.last().is_some_and(|&class| self.is_chosen(class));
        let is_application = |class: ClassId| universe[class].origin == Origin::Application;
        let matters = self.caller_of(universe, class!(Runtime)).is_some_and(is_application)
            && (is_own_question || self.attempt.is_for_initializer && !self.is_within_named(universe));
        if matters { defer(format!("it counts the processors, {NEEDS_THE_RUN}")) } else { Ok(()) }
    }

    /// The run's options and its container decide the heap's sizes. Only a feature may ask for the builder's.
    pub(crate) fn check_not_measuring(&self, method: &str) -> Outcome<()> {
        if self.attempt.is_for_initializer || self.transaction.initializing.iter().any(|&it| self.is_chosen(it)) {
            return defer(format!("it calls Runtime.{method}, {NEEDS_THE_RUN}"));
        }
        Ok(())
    }

    /// A library measures from such a reading, which says nothing of when the run began.
    pub(crate) fn check_not_timing(&self, universe: &Universe) -> Outcome<()> {
        match self.caller_of(universe, class!(System)) {
            Some(class)
                if !self.transaction.initializing.is_empty()
                    && !self.is_within_named(universe)
                    && self.choices.is_by_jar_package(universe, class)
                    && self.may_defer(universe) =>
            {
                defer(format!("it reads System.nanoTime, {NEEDS_THE_RUN}"))
            }
            _ => Ok(()),
        }
    }

    /// The class that is calling a method of `getter`.
    fn caller_of(&self, universe: &Universe, getter: &str) -> Option<ClassId> {
        let is_getter = |it: &ClassId| &*universe[*it].name == getter || universe[*it].origin == Origin::Runtime;
        self.positions().into_iter().map(|position| universe[position.0].owner).find(|it| !is_getter(it))
    }

    /// Whether an option names one of the classes that are being initialized, and not only its package.
    fn is_within_named(&self, universe: &Universe) -> bool {
        self.transaction.initializing.iter().any(|&class| self.choices.is_named(universe, class))
    }

    /// Undoes a finished attempt and gives true, if its classes are better left to run time.
    pub(super) fn defer_attempt(&mut self, universe: &Universe, survivors: &Survivors) -> bool {
        if !self.may_defer(universe) {
            return false;
        }
        // What they have taken from such a class would not be what it holds in the run.
        let needed = self.attempt.deferred_dependency.map(|class| format!("it needs {}", universe.java_name(class)));
        let held = || Some(format!("it would keep {}", self.first_stranger(universe, survivors)?));
        let Some(reason): Option<Arc<str>> = needed.or_else(held).map(Into::into) else { return false };

        let classes: Vec<ClassId> = self.chosen_in_attempt().collect();
        self.save_build_only_state(universe);
        while let Some(undo) = self.transaction.log.pop() {
            self.undo(undo);
        }
        self.attempt.failed.extend(classes.into_iter().map(|class| (class, reason.clone())));
        self.finish_attempt();
        true
    }
}
