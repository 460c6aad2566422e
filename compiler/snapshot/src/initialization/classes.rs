//! The initialization state of each class, and of the initializers that are running.
//!
//! Chosen initializers and features run in *attempts*: transactions that may have to be repeated. An attempt may use
//! classes that are not chosen. These are initialized *transiently*: their state is undone when the attempt ends, and
//! the image initializes them again.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rimage_eval::{Abort, Cause, Outcome, Slot, abort};
use rimage_ir::ObjId;
use rimage_universe::{ClassId, Origin, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::{Choices, Time};
use crate::policy::Trust;

#[derive(Clone, Default, PartialEq)]
pub enum State {
    #[default]
    Untried,
    Initializing,
    Initialized,
    /// The class is initialized at run time. If the cause is a field or a class, the analysis may yet remove it.
    Deferred(Arc<str>, Cause),
}

/// What the current attempt has encountered.
#[derive(Default)]
pub struct Attempt {
    /// The classes that are initialized only for the duration of the attempt.
    pub transient: FxHashSet<ClassId>,
    /// The variables of transient classes that will hold the same chosen objects in the run, each with its object.
    pub borrowed: FxHashSet<(Slot, ObjId)>,
    /// The transient classes that have never been tried on their own, in the order of their first use.
    pub undecided: Vec<ClassId>,
    /// The transient classes whose initializer has thrown, each with the reason.
    pub failed: FxHashMap<ClassId, Arc<str>>,
    /// The chosen classes among those, which deserve a warning.
    pub failed_chosen: Vec<(ClassId, Arc<str>)>,
    /// A class that the attempt needs but that stays deferred, although it is chosen or is a chosen class's supertype.
    pub deferred_dependency: Option<ClassId>,
    /// The chosen classes that are left to run time because one of their supertypes is, each with that supertype.
    pub heirs: Vec<(ClassId, ClassId)>,
    /// Whether the attempt runs class initializers, as opposed to a feature's code.
    pub is_for_initializer: bool,
    /// How many slices of steps the attempt has used up.
    pub slices: u64,
    /// Whether the attempt was stopped early, so that its undecided classes can be tried before it is repeated.
    pub is_cut_short: bool,
}

#[derive(Default)]
pub struct Classes {
    pub choices: Choices,
    pub states: SecondaryMap<ClassId, State>,
    /// The classes whose initialization the current transaction has begun, each with its previous state.
    pub log: Vec<(ClassId, State)>,
    /// The classes whose initializers are running, the innermost last.
    pub initializing: Vec<ClassId>,
    /// The trust level of the innermost initializer.
    pub trust: Trust,
    /// Whether a series of attempts is under way. That includes the trials of undecided classes between attempts.
    pub is_attempting: bool,
    pub attempt: Attempt,
}

impl Classes {
    /// Changes a class's state as part of the current transaction.
    pub fn set_state(&mut self, class: ClassId, state: State) {
        self.log.push((class, std::mem::replace(&mut self.states[class], state)));
    }

    /// Leaves a class to run time for good. No rollback undoes this.
    pub fn defer(&mut self, class: ClassId, reason: &Arc<str>) {
        self.states[class] = State::Deferred(reason.clone(), Cause::Other);
    }

    /// Empties the log, and restores the previous state of each class that `is_undone` accepts.
    pub fn undo(&mut self, is_undone: impl Fn(&Attempt, ClassId) -> bool) {
        let undone = self.log.drain(..).rev().filter(|entry| is_undone(&self.attempt, entry.0));
        undone.for_each(|(class, old)| self.states[class] = old);
    }

    /// Defers the classes that were being initialized when a transaction aborted, since each was waiting for the step
    /// that failed. A class whose initializer had already finished may still commit on its own later.
    pub fn defer_initializing(&mut self, Abort { mut cause, reason }: Abort) {
        while let Some(class) = self.initializing.pop() {
            self.states[class] = State::Deferred(reason.clone(), cause);
            cause = Cause::Class(class);
        }
    }

    pub fn is_committed(&self, class: ClassId) -> bool {
        self.states[class] == State::Initialized
    }

    pub fn deferral(&self, class: ClassId) -> Option<&str> {
        if let State::Deferred(reason, _) = &self.states[class] { Some(reason) } else { None }
    }

    /// Whether the class is chosen for build time, and has not been deferred in spite of that.
    pub fn is_chosen(&self, class: ClassId) -> bool {
        self.choices.for_build_time(class).is_some()
            && !self.attempt.transient.contains(&class)
            && self.deferral(class).is_none()
    }

    /// The class whose initializer is the innermost one running, if that class is chosen.
    pub fn running_chosen(&self) -> Option<ClassId> {
        self.initializing.last().copied().filter(|&class| self.is_chosen(class))
    }

    /// The chosen classes whose initialization the current attempt has begun.
    pub fn chosen_in_attempt(&self) -> impl Iterator<Item = ClassId> {
        self.log.iter().map(|entry| entry.0).filter(|&class| self.is_chosen(class))
    }

    /// Whether an option names one of the classes that are being initialized, and not just its package.
    pub fn is_within_named(&self, universe: &Universe) -> bool {
        self.initializing.iter().any(|&class| self.choices.is_named(universe, class))
    }

    /// Whether the attempt's chosen classes may be deferred instead of failing the build. That is so if a jar has
    /// chosen them as part of a package, because the jar cannot know which other libraries its classes will meet.
    pub fn may_defer(&self, universe: &Universe) -> bool {
        self.attempt.is_for_initializer
            && self.chosen_in_attempt().all(|class| self.choices.is_by_jar_package(universe, class))
    }

    /// Decides whether code outside an attempt may run the initializer of a class that is not yet initialized.
    pub fn admit(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        if self.states[class] == State::Untried {
            let Some(verdict) = self.choices.verdict(universe, class) else { return Ok(()) };
            if verdict.choice.time == Time::Build {
                // The caller initializes the chosen class and tries again, unless this trial is for that very class.
                let cause = if self.is_attempting { Cause::Other } else { Cause::Class(class) };
                return cause.abort(format!("it needs {}, whose initializer needs it", universe.java_name(class)));
            }
            self.defer(class, &format!("of {verdict}").into());
        }
        Cause::Class(class).abort(format!("it needs {}, which is initialized at run time", universe.java_name(class)))
    }

    /// Decides whether an attempt may run the initializer of a class that is not yet initialized, and marks the class
    /// as transient if necessary. Returns whether the class is initialized as a chosen one.
    pub fn admit_to_attempt(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<bool> {
        let (is_untried, verdict) = (self.states[class] == State::Untried, self.choices.verdict(universe, class));
        if let Some(verdict) = verdict.as_ref().filter(|verdict| verdict.choice.time == Time::Run) {
            if self.choices.covers_everything() {
                self.attempt.transient.insert(class);
                return Ok(false);
            }
            return abort(format!("it needs {}, which is left to run time by {verdict}", universe.java_name(class)));
        }
        let is_chosen = verdict.is_some() && is_untried;
        if !is_chosen && (!is_untried || universe.class_initializer(class).is_some()) {
            self.attempt.transient.insert(class);
            self.attempt.undecided.extend(is_untried.then_some(class));
        }
        Ok(is_chosen)
    }

    /// Checks the supertypes of a class that an attempt has just initialized. The image cannot hold a class as
    /// initialized if one of its supertypes is only transient.
    pub fn check_supertypes(&mut self, universe: &mut Universe, class: ClassId, is_chosen: bool) -> Outcome<()> {
        if !is_chosen && self.choices.for_build_time(class).is_some() && !self.choices.covers_everything() {
            self.attempt.deferred_dependency.get_or_insert(class);
        }
        match universe.initialized_before(class).into_iter().find(|parent| self.attempt.transient.contains(parent)) {
            Some(_) if !is_chosen => {
                self.attempt.undecided.extend(self.attempt.transient.insert(class).then_some(class))
            }
            Some(parent) if self.attempt.undecided.contains(&parent) => {}
            Some(parent) if self.choices.covers_everything() => {
                self.attempt.transient.insert(class);
                self.attempt.heirs.push((class, parent));
            }
            Some(parent) if self.may_defer(universe) => _ = self.attempt.deferred_dependency.get_or_insert(parent),
            Some(parent) => {
                let (parent, subtype) = (universe.java_name(parent), universe.java_name(class));
                return abort(format!(
                    "{parent}, a supertype of {subtype}, is initialized at run time, unless you add \
                     --initialize-at-build-time={parent}"
                ));
            }
            None => {}
        }
        Ok(())
    }

    /// Records that an exception has left all but the outermost `depth` initializers of an attempt.
    pub fn fail_initializers(&mut self, depth: usize, reason: &Arc<str>) {
        let failed = self.initializing.split_off(depth);
        let culprit = failed.iter().rfind(|&&class| self.is_chosen(class));
        self.attempt.failed_chosen.extend(culprit.map(|&class| (class, reason.clone())));
        for class in failed {
            self.defer(class, reason);
            self.attempt.transient.insert(class);
            self.attempt.failed.entry(class).or_insert_with(|| reason.clone());
        }
    }

    /// Tells the user how to move a chosen class to run time. If an option names the class, a second option for run
    /// time would conflict with it.
    pub fn advice(&self, universe: &Universe, class: ClassId) -> String {
        let name = universe.java_name(class);
        if universe[class].origin == Origin::Runtime {
            "change the feature that does this".into()
        } else if self.choices.for_build_time(class).is_some_and(|verdict| verdict.choice.name == name) {
            format!("take {name} out of --initialize-at-build-time")
        } else {
            format!("add --initialize-at-run-time={name}")
        }
    }

    /// Warns that a chosen class is deferred. At run time it sees other properties and files than its author expects.
    pub fn warn_of_throw(&self, universe: &mut Universe, class: ClassId, reason: &str) {
        let problem = format!("was chosen for build time, but is initialized at run time: {reason}");
        // The user of a framework has not made the choice, and cannot mend it.
        if !self.choices.covers_everything() {
            universe.add_warning(self.complaint(universe, class, &problem));
        }
    }

    /// Formats an error or a warning about a chosen class, with who chose the class and how to change that.
    pub fn complaint(&self, universe: &Universe, class: ClassId, problem: &str) -> String {
        let chooser = self.choices.for_build_time(class).map(ToString::to_string).unwrap_or_default();
        let (name, advice) = (universe.java_name(class), self.advice(universe, class));
        format!("{name} {problem}\n  chosen by: {chooser}\n  fix: {advice}")
    }
}
