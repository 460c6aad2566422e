//! What the builder has decided about each class and why, for reports.

use std::collections::BTreeMap;

use rimage_ir::ObjId;
use rimage_universe::{ClassId, Origin, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Snapshot;
use crate::initialization::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BuildTime,
    RunTime,
    /// At run time, having run at build time too for the sake of a chosen class.
    Rerun,
}

pub struct Decision {
    pub class: ClassId,
    pub kind: Kind,
    /// A deferral's frames follow on further lines.
    pub reason: String,
}

#[derive(Default)]
pub struct Record {
    /// The classes that were initialized only for chosen ones.
    pub passing: FxHashSet<ClassId>,
    pub wanted: FxHashSet<ClassId>,
    pub proven_late: FxHashSet<ClassId>,
    /// What chosen initializers have printed.
    pub output: String,
    /// The binary names of the classes whose initialization is traced, and of those whose instances are.
    pub traced_classes: Vec<String>,
    pub traced_instances: Vec<String>,
    triggers: FxHashMap<ClassId, String>,
}

impl Snapshot {
    /// For every class that was tried, in name order.
    pub fn decisions(&self, universe: &Universe) -> Vec<Decision> {
        let classes =
            self.classes.keys().filter(|&it| matches!(universe[it].shape, Shape::Instance | Shape::Interface));
        let mut decisions: Vec<Decision> = classes.filter_map(|class| self.decision(universe, class)).collect();
        decisions.sort_by(|a, b| universe[a.class].name.cmp(&universe[b.class].name));
        decisions
    }

    fn decision(&self, universe: &Universe, class: ClassId) -> Option<Decision> {
        let has_passed = self.record.passing.contains(&class);
        let (kind, reason) = match &self.classes[class] {
            State::RunTime(reason, _) if has_passed => {
                (Kind::Rerun, format!("a chosen initializer uses it, and {reason}"))
            }
            State::RunTime(reason, _) => (Kind::RunTime, reason.strip_prefix("of ").unwrap_or(reason).into()),
            State::Untried if has_passed => (Kind::Rerun, "only a chosen initializer uses it".into()),
            State::Untried | State::Initializing => return None,
            State::Initialized => {
                let reason = self.choices.for_build_time(class).unwrap_or(match universe[class].origin {
                    _ if universe.class_initializer(class).is_none() => "it has no initializer",
                    _ if self.record.proven_late.contains(&class) => {
                        "proven safe after the analysis: nothing writes the fields that it reads"
                    }
                    Origin::Application => "proven safe: no program can tell when its initializer ran",
                    _ => "it is part of the class library, and needs nothing of the run",
                });
                (Kind::BuildTime, reason.into())
            }
        };
        Some(Decision { class, kind, reason })
    }

    pub(crate) fn trace_initialization(&mut self, universe: &Universe, class: ClassId) {
        if !self.record.traced_classes.is_empty() && self.record.traced_classes.contains(&universe.java_name(class)) {
            let trace = self.trace_here(universe);
            // A class that a chosen one uses is tried again alone, with no trace.
            if !trace.is_empty() {
                self.record.triggers.insert(class, trace);
            }
        }
    }

    /// The frames that caused a traced class's initialization, if build-time code did.
    pub fn trigger(&self, class: ClassId) -> Option<&str> {
        self.record.triggers.get(&class).map(String::as_str)
    }

    /// How many of the objects are instances of each traced class or its subclasses, by class and by trace.
    pub fn traced_instances(&self, universe: &Universe, objects: &[ObjId]) -> BTreeMap<(String, String), usize> {
        let names = self.record.traced_instances.iter();
        let traced: Vec<ClassId> = names.filter_map(|name| universe.loaded(&name.replace('.', "/"))).collect();
        let mut counts = BTreeMap::new();
        for object in objects.iter().map(|&object| &self.heap[object]) {
            if traced.iter().any(|&class| universe.is_subtype(object.class, class)) {
                *counts.entry((object.class, object.site)).or_default() += 1;
            }
        }
        let mut traces = BTreeMap::new();
        for ((class, site), count) in counts {
            let count: usize = count;
            *traces.entry((universe.java_name(class), self.trace(universe, site))).or_default() += count;
        }
        traces
    }

    /// What chosen initializers have printed since the last call.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.record.output)
    }
}
