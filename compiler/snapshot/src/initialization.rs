//! Class initialization (JVMS 5.5) at build time. Each class is committed, or left to the run.

use std::sync::Arc;

use rimage_universe::{ClassId, FieldId, Shape, Universe};
use rustc_hash::FxHashSet;

use crate::Snapshot;
use crate::choices::Time;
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
    RunTime(Arc<str>, Option<Obstacle>),
}

/// A cause of a deferral that the analysis may remove.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    /// The initializer reads this field, which is not constant.
    Field(FieldId),
    /// It needs this class, which is initialized at run time.
    Class(ClassId),
}

impl Snapshot {
    /// Initializes the class in the image if that was chosen, or if no one could tell the difference. The answer stands
    /// until [`Snapshot::commit_proven`].
    pub fn initialize(&mut self, universe: &mut Universe, class: ClassId) -> bool {
        if self.reachable.is_some() && !self.is_choosing {
            self.record.wanted.insert(class);
        }
        while self.classes[class] == State::Untried {
            let trust = Trust::of(universe, class);
            _ = self.transact(universe, trust, |snapshot, universe| snapshot.ensure_initialized(universe, class));
            if !self.initialize_awaited(universe) {
                self.replace_objects(universe);
                break;
            }
        }
        self.is_committed(class)
    }

    /// Initializes the chosen class that the last transaction gave way to, if it did.
    pub(crate) fn initialize_awaited(&mut self, universe: &mut Universe) -> bool {
        self.transaction.awaited.take().map(|class| self.initialize_chosen(universe, &[class])).is_some()
    }

    /// Tries again those of the classes that were deferred for reading a field which nothing writes, and those that
    /// needed them. Gives the fields that are now taken for constants.
    pub fn commit_proven(
        &mut self,
        universe: &mut Universe,
        classes: &[ClassId],
        written: FxHashSet<FieldId>,
    ) -> Vec<FieldId> {
        self.written_fields = Some(written);
        let mut is_progress = true;
        while std::mem::take(&mut is_progress) {
            for &class in classes {
                let is_clear = match self.classes[class] {
                    State::RunTime(_, Some(Obstacle::Field(field))) => self.is_never_written(field),
                    State::RunTime(_, Some(Obstacle::Class(needed))) => self.is_committed(needed),
                    _ => false,
                };
                if is_clear {
                    self.classes[class] = State::Untried;
                    if self.initialize(universe, class) {
                        is_progress = true;
                        self.record.proven_late.insert(class);
                        let mirror = self.mirror(universe, class);
                        self.changes.objects.push(mirror);
                    }
                }
            }
        }
        self.written_fields = None;
        std::mem::take(&mut self.assumed_constant)
    }

    pub(crate) fn is_never_written(&self, field: FieldId) -> bool {
        self.written_fields.as_ref().is_some_and(|written| !written.contains(&field))
    }

    /// Whether the analysis has asked for the class's initialization. It is recorded only for features.
    pub fn is_wanted(&self, class: ClassId) -> bool {
        self.record.wanted.contains(&class)
    }

    pub fn is_committed(&self, class: ClassId) -> bool {
        self.classes[class] == State::Initialized
    }

    /// Why the class is initialized at run time, with the Java frames that led there on further lines.
    pub fn deferral(&self, class: ClassId) -> Option<&str> {
        if let State::RunTime(reason, _) = &self.classes[class] { Some(reason) } else { None }
    }

    #[inline]
    pub(crate) fn ensure_initialized(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        match self.classes[class] {
            State::Initialized => Ok(()),
            State::Initializing => self.check_cycle(universe, class),
            _ if self.transaction.trust == Trust::Chosen => self.initialize_for_chosen(universe, class),
            State::Untried => match self.choices.verdict(universe, class) {
                None => self.run_initializer(universe, class),
                Some((Time::Run, words)) => {
                    self.classes[class] = State::RunTime(format!("of {words}").into(), None);
                    self.ensure_initialized(universe, class)
                }
                Some((Time::Build, _)) => {
                    self.transaction.awaited = Some(class).filter(|_| !self.is_choosing);
                    defer(format!("it needs {}, whose initializer needs it", universe.java_name(class)))
                }
            },
            State::RunTime(..) => {
                self.transaction.obstacle = Some(Obstacle::Class(class));
                defer(format!("it needs {}, which is initialized at run time", universe.java_name(class)))
            }
        }
    }

    pub(crate) fn run_initializer(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        let old = std::mem::replace(&mut self.classes[class], State::Initializing);
        self.transaction.log.push(Undo::Initialization { class, old });
        self.transaction.initializing.push(class);
        self.trace_initialization(universe, class);
        if self.transaction.initializing.len() > MAX_NESTING {
            return defer("initializers nest too deeply");
        }
        let is_privileged = self.transaction.trust.is_privileged();
        if !is_privileged && expands_tables(universe, class) {
            return defer("it expands the tables of a charset");
        }

        if matches!(universe[class].shape, Shape::Instance | Shape::Interface) {
            let outer = (self.transaction.trust, self.transaction.budget);
            let initializer = universe.class_initializer(class);
            if initializer.is_some() && !is_privileged {
                self.transaction.trust = Trust::of(universe, class);
                self.transaction.budget = self.transaction.trust.budget();
            }
            for predecessor in universe.initialized_before(class) {
                self.ensure_initialized(universe, predecessor)?;
            }
            for field in universe[class].fields.clone() {
                self.fill_constant(universe, field);
            }
            if let Some(initializer) = initializer {
                self.run(universe, initializer, &[])?;
                self.check_survivors(universe)?;
            }
            if !is_privileged {
                (self.transaction.trust, self.transaction.budget) = outer;
            }
        }

        self.transaction.initializing.pop();
        self.classes[class] = State::Initialized;
        Ok(())
    }
}
