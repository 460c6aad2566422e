//! Class initialization (JVMS 5.5) at build time. Each class is decided once: committed, or left to the run.

use std::sync::Arc;

use rimage_universe::{ClassId, Shape, Universe};

use crate::Snapshot;
use crate::policy::{Trust, expands_tables};
use crate::transaction::{Outcome, Undo, defer};

/// Initializers nest on the host's stack.
const MAX_NESTING: usize = 100;

#[derive(Clone, Default, PartialEq)]
pub enum State {
    #[default]
    Untried,
    Initializing,
    Initialized,
    /// With the reason.
    RunTime(Arc<str>),
}

impl Snapshot {
    /// Initializes the class in the image if no one could tell the difference. The answer never changes.
    pub fn initialize(&mut self, universe: &mut Universe, class: ClassId) -> bool {
        if self.classes[class] == State::Untried {
            let trust = Trust::of(universe, class);
            let outcome =
                self.transact(universe, trust, |snapshot, universe| snapshot.ensure_initialized(universe, class));
            debug_assert_eq!(outcome.is_ok(), self.is_committed(class));
        }
        self.is_committed(class)
    }

    pub fn is_committed(&self, class: ClassId) -> bool {
        self.classes[class] == State::Initialized
    }

    /// Why the class is initialized at run time, with the Java frames that led there on further lines.
    pub fn deferral(&self, class: ClassId) -> Option<&str> {
        if let State::RunTime(reason) = &self.classes[class] { Some(reason) } else { None }
    }

    #[inline]
    pub(crate) fn ensure_initialized(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        match self.classes[class] {
            State::Initialized => Ok(()),
            State::Initializing => self.check_cycle(universe, class),
            State::Untried => self.run_initializer(universe, class),
            State::RunTime(_) => {
                defer(format!("it needs {}, which is initialized at run time", universe.java_name(class)))
            }
        }
    }

    fn run_initializer(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        self.classes[class] = State::Initializing;
        self.transaction.log.push(Undo::Initialization(class));
        self.transaction.initializing.push(class);
        if self.transaction.initializing.len() > MAX_NESTING {
            return defer("initializers nest too deeply");
        }
        if self.transaction.trust != Trust::Boot && expands_tables(universe, class) {
            return defer("it expands the tables of a charset");
        }

        if matches!(universe[class].shape, Shape::Instance | Shape::Interface) {
            let outer = (self.transaction.trust, self.transaction.budget);
            let initializer = universe.class_initializer(class);
            if initializer.is_some() && self.transaction.trust != Trust::Boot {
                self.transaction.trust = Trust::of(universe, class);
                self.transaction.budget = self.transaction.trust.budget();
            }
            for predecessor in universe.initialized_before(class) {
                self.ensure_initialized(universe, predecessor)?;
            }
            for field in universe[class].fields.clone() {
                self.prepare_static(universe, field);
            }
            if let Some(initializer) = initializer {
                self.run(universe, initializer, &[])?;
                self.check_survivors(universe)?;
            }
            (self.transaction.trust, self.transaction.budget) = outer;
        }

        self.transaction.initializing.pop();
        self.classes[class] = State::Initialized;
        Ok(())
    }
}
