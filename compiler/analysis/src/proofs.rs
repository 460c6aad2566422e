//! Commits the initializers that were deferred to run time only because they read a field, if the analysis shows that
//! nothing writes that field.
//!
//! The analysis has already covered everything that such an initializer does, so its result only adds objects of known
//! classes. The class's fields then fold in the optimizer, which is too late to make less code reachable.

use rimage_universe::{ClassId, FieldId, Origin};

use crate::solver::Solver;

impl Solver<'_> {
    pub fn written_fields(&self) -> impl Iterator<Item = FieldId> {
        self.flows.fields.iter().filter(|(_, flow)| flow.is_written || flow.is_open).map(|(&field, _)| field)
    }

    /// The fields whose values in the snapshot a run may change.
    pub fn changing_fields(&self) -> impl Iterator<Item = FieldId> {
        let fields = self.flows.fields.iter();
        fields.filter(|&(&field, flow)| flow.can_change(self.universe.mutability(field))).map(|(&field, _)| field)
    }

    /// Returns whether any initializer was committed.
    pub fn commit_proven(&mut self) -> bool {
        let is_own = |class: &ClassId| self.universe[*class].origin == Origin::Application;
        let classes: Vec<ClassId> = self.world.initializers.keys().copied().filter(is_own).collect();
        let written = self.changing_fields().collect();
        self.assumed_constant = self.snapshot.commit_proven(self.universe, &classes, written);
        classes.iter().any(|&class| self.snapshot.is_committed(class))
    }

    /// Checks the proofs' assumptions. A committed initializer may have stored a `Field` object that makes an assumed
    /// field writable.
    pub fn check_never_written(&mut self) {
        if let Some(field) = self.changing_fields().filter(|field| self.assumed_constant.contains(field)).min() {
            let owner = self.universe.java_name(self.universe[field].owner);
            self.snapshot.add_error(format!(
                "an initializer was proven safe because nothing writes {}, but what it stored can write that field\n  \
                 fix: add --initialize-at-run-time={owner}",
                self.universe.describe_field(field)
            ));
        }
    }
}
