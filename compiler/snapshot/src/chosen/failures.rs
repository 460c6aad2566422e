//! An initializer that throws beneath a chosen one. Libraries probe for what is optional in this way, so the exception
//! goes to the caller as on a JVM. If that catches it, the failed class is left to run time, where it starts afresh.

use std::sync::Arc;

use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, Universe};

use crate::Snapshot;
use crate::initialization::State;
use crate::transaction::{Deferral, Outcome};

impl Snapshot {
    /// Marks as failed the classes whose initializers the exception leaves: all but the outermost `depth`.
    /// Gives what their user is to catch.
    pub(crate) fn fail_initializers(
        &mut self,
        universe: &mut Universe,
        depth: usize,
        exception: ObjId,
        Deferral(cause): Deferral,
    ) -> Outcome<ObjId> {
        let reason: Arc<str> = format!("{cause}{}", self.trace_here(universe)).into();
        let failed = self.transaction.initializing.split_off(depth);
        let culprit = failed.iter().rfind(|&&class| self.is_chosen(class));
        self.attempt.thrown.extend(culprit.map(|&class| (class, reason.clone())));
        for class in failed {
            self.classes[class] = State::RunTime(reason.clone(), None);
            self.attempt.passing.insert(class);
            self.attempt.failed.entry(class).or_insert_with(|| reason.clone());
        }
        let error = self.call_runtime(universe, "asError", Const::Object(exception))?;
        Ok(error.and_then(Const::object).unwrap_or(exception))
    }

    /// For a chosen class that is left to run time, where it sees other properties and files than its author expects.
    pub(super) fn warn_of_throw(&self, universe: &mut Universe, class: ClassId, reason: &str) {
        let warning = format!(
            "{} was chosen for build time, but is initialized at run time: {reason}\n  chosen by: {}\n  fix: {}",
            universe.java_name(class),
            self.choices.for_build_time(class).unwrap_or_default(),
            self.run_time_advice(universe, class),
        );
        universe.add_warning(warning);
    }

    /// Throws if the class has failed in this attempt.
    pub(super) fn check_usable(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        if self.attempt.failed.contains_key(&class) {
            self.transaction.initializing.push(class);
            let mirror = self.mirror(universe, class);
            self.call_runtime(universe, "throwUnusable", Const::Object(mirror))?;
        }
        Ok(())
    }

    fn call_runtime(&mut self, universe: &mut Universe, name: &str, argument: Const) -> Outcome<Option<Const>> {
        let class = universe.load("rimage/rt/ClassInitialization").expect("the runtime has it");
        let method = universe[class].methods.iter().copied().find(|&method| &*universe[method].name == name);
        self.run(universe, method.expect("the runtime has it"), &[argument])
    }
}
