//! Records what was decided about each class and why, for the reports that users can ask for.

use std::collections::BTreeMap;

use rimage_eval::{Stack, Vm};
use rimage_ir::ObjId;
use rimage_universe::{ClassId, Origin, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Time;
use super::classes::{Classes, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BuildTime,
    RunTime,
    /// The class is initialized at run time, and was also initialized transiently for a chosen class.
    Rerun,
}

pub struct Decision {
    pub class: ClassId,
    pub kind: Kind,
    /// For a deferred class, the Java frames follow on further lines.
    pub reason: String,
}

#[derive(Default)]
pub struct Report {
    /// The classes that any attempt has initialized transiently.
    pub transient: FxHashSet<ClassId>,
    /// The classes that could commit only after the analysis.
    pub proven_late: FxHashSet<ClassId>,
    /// The binary names of the classes whose initialization is traced.
    pub traced_classes: Vec<String>,
    /// The binary names of the classes whose allocations are traced.
    pub traced_instances: Vec<String>,
    /// The stack trace that triggered the initialization of each traced class.
    pub triggers: FxHashMap<ClassId, String>,
}

impl Report {
    pub fn decision(&self, classes: &Classes, universe: &Universe, class: ClassId) -> Option<Decision> {
        let was_transient = self.transient.contains(&class);
        let verdict =
            |time: Time| Some(classes.choices.known_verdict(class).filter(|it| it.choice.time == time)?.to_string());
        let proof = || match universe[class].origin {
            _ if universe.class_initializer(class).is_none() => "it has no initializer",
            _ if self.proven_late.contains(&class) => {
                "proven safe after the analysis: nothing writes the fields that it reads"
            }
            Origin::Application => "proven safe: no program can tell when its initializer ran",
            _ => "it is part of the class library, and needs nothing of the run",
        };
        let (kind, reason) = match &classes.states[class] {
            _ if !matches!(universe[class].shape, Shape::Instance | Shape::Interface) => return None,
            State::Deferred(reason, _) if was_transient => {
                (Kind::Rerun, format!("a chosen initializer uses it, and {reason}"))
            }
            State::Deferred(reason, _) => (Kind::RunTime, verdict(Time::Run).unwrap_or_else(|| reason.to_string())),
            State::Untried if was_transient => (Kind::Rerun, "only a chosen initializer uses it".into()),
            State::Untried | State::Initializing => return None,
            State::Initialized => (Kind::BuildTime, verdict(Time::Build).unwrap_or_else(|| proof().into())),
        };
        Some(Decision { class, kind, reason })
    }

    /// Called when a class's initialization begins.
    pub fn note_trigger(&mut self, stack: &mut Stack, universe: &Universe, class: ClassId) {
        if !self.traced_classes.is_empty() && self.traced_classes.contains(&universe.java_name(class)) {
            // A transient class is also tried on its own, with an empty stack. That must not replace its real trigger.
            self.triggers.extend(Some((class, stack.trace(universe))).filter(|it| !it.1.is_empty()));
        }
    }

    pub fn count_instances(
        &self,
        vm: &Vm,
        universe: &Universe,
        objects: &[ObjId],
    ) -> BTreeMap<(String, String), usize> {
        let names = self.traced_instances.iter();
        let traced: Vec<ClassId> = names.filter_map(|name| universe.loaded(&name.replace('.', "/"))).collect();
        let mut counts = BTreeMap::<_, usize>::new();
        for object in objects.iter().map(|&object| &vm.store.heap[object]) {
            if traced.iter().any(|&class| universe.is_subtype(object.class, class)) {
                *counts.entry((object.class, object.site)).or_default() += 1;
            }
        }
        // Different sites may print alike, because traces omit some frames.
        let mut traces = BTreeMap::new();
        for ((class, site), count) in counts {
            *traces.entry((universe.java_name(class), vm.stack.sites.describe(universe, site))).or_default() += count;
        }
        traces
    }
}
