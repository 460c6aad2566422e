//! What chosen initializers leave behind that an image must not hold.
//!
//! A hazard is an error only once the program can see it. Every read of the snapshot by a later stage passes through
//! [`Hazards::note`], so that also covers an object whose fields are folded into code.

use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Origin, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::leaks::Leaks;
use super::seeds::Probe;
use super::survivors::Survivors;
use crate::Snapshot;
use crate::transaction::Undo;

/// One cause often has many effects.
const MAX_ERRORS: usize = 8;

/// What is wrong with an object.
pub struct Fault {
    /// Follows "the image heap would hold".
    pub what: String,
    pub remedy: Remedy,
    /// It matters only if the program writes this field.
    pub if_written: Option<FieldId>,
}

pub enum Remedy {
    /// Only initializing its holder at run time helps.
    Defer,
    /// The user may allow it under this name, or under that of the static field.
    Allow(Option<String>),
    /// This class could be chosen as well.
    Choose(ClassId),
}

impl Fault {
    pub fn new(what: impl Into<String>, remedy: Remedy) -> Fault {
        Fault { what: what.into(), remedy, if_written: None }
    }
}

struct Hazard {
    message: String,
    if_written: Option<FieldId>,
    is_seen: AtomicBool,
}

#[derive(Default)]
pub struct Hazards {
    list: Vec<Hazard>,
    of_object: FxHashMap<ObjId, usize>,
    /// The names given to `--allow-in-image-heap`.
    pub allowed: Vec<String>,
    /// Whether to search for the builder's folders even if no initializer asked for them.
    pub detects_directories: bool,
}

impl Hazards {
    #[inline]
    pub fn note(&self, value: Const) -> Const {
        if !self.list.is_empty()
            && let Some(&index) = value.object().and_then(|object| self.of_object.get(&object))
        {
            self.list[index].is_seen.store(true, Ordering::Relaxed);
        }
        value
    }

    pub fn errors(&self, is_written: impl Fn(FieldId) -> bool) -> Vec<String> {
        let holds =
            |hazard: &&Hazard| hazard.is_seen.load(Ordering::Relaxed) && hazard.if_written.is_none_or(&is_written);
        self.list.iter().filter(holds).take(MAX_ERRORS).map(|hazard| hazard.message.clone()).collect()
    }
}

/// The class whose code a lambda's class runs.
fn host_of(universe: &Universe, class: ClassId) -> Option<ClassId> {
    universe[class].is_hidden.then(|| universe.loaded(universe[class].name.split_once("$$Lambda")?.0))?
}

impl Snapshot {
    pub(super) fn find_hazards(&mut self, universe: &Universe, survivors: &Survivors, probe: Option<&Probe>) {
        let (leaks, doubles) = (Leaks::new(self, universe), self.doubles(universe));
        let mut generators = probe.map(|probe| probe.generators(self, universe, survivors)).unwrap_or_default();
        // Like objects under one static field share a message.
        let mut known: FxHashMap<(Option<FieldId>, String), Option<usize>> = FxHashMap::default();
        let mut inherited: Vec<Option<usize>> = Vec::with_capacity(survivors.list.len());
        for (index, &(object, edge)) in survivors.list.iter().enumerate() {
            let mut hazard = edge.holder().and_then(|holder| inherited[holder]);
            let mut is_inherited = true;
            if hazard.is_none()
                && self.heap[object].maker.is_some()
                && let Some(fault) = (self.resource_of_the_build(universe, object))
                    .or_else(|| leaks.find(self, universe, object))
                    .or_else(|| generators.remove(&index))
                    .or_else(|| self.stranger(universe, object, &doubles))
            {
                is_inherited = fault.if_written.is_none();
                let root = survivors.root(index);
                hazard = *known.entry((root, fault.what.clone())).or_insert_with(|| {
                    let path = survivors.path(self, universe, index);
                    self.add_hazard(universe, fault, root, &path, self.heap[object].site)
                });
            }
            self.hazards.of_object.extend(hazard.filter(|_| self.heap[object].maker.is_some()).map(|it| (object, it)));
            inherited.push(hazard.filter(|_| is_inherited));
        }
        for (field, fault) in self.faulty_statics(universe, survivors, probe) {
            let path = [format!("the static field {}", universe.describe_field(field))];
            self.add_hazard(universe, fault, Some(field), &path, 0).into_iter().for_each(|it| self.see(it));
        }
        // The work of a thread is lost whether or not the program can see it.
        for thread in self.host.started.clone() {
            match self.hazards.of_object.get(&thread) {
                Some(&hazard) => self.see(hazard),
                None => self.errors.push(format!(
                    "an initializer starts a thread at build time, which would not run in the image\n  made:{}\n  fix: {}",
                    self.trace(universe, self.heap[thread].site),
                    self.heap[thread].maker.map(|class| self.run_time_advice(universe, class)).unwrap_or_default(),
                )),
            }
        }
    }

    fn see(&self, hazard: usize) {
        self.hazards.list[hazard].is_seen.store(true, Ordering::Relaxed);
    }

    /// `None` if the user has allowed it.
    fn add_hazard(
        &mut self,
        universe: &Universe,
        fault: Fault,
        root: Option<FieldId>,
        path: &[String],
        site: u32,
    ) -> Option<usize> {
        let owner = root.map(|field| universe[field].owner);
        let root_name = root.map(|field| universe.describe_field(field));
        let deferring =
            owner.map_or("initialize its holder at run time".into(), |it| self.run_time_advice(universe, it));
        let fix = match fault.remedy {
            Remedy::Defer => deferring,
            Remedy::Choose(class) => {
                format!("add --initialize-at-build-time={}, or {deferring}", universe.java_name(class))
            }
            Remedy::Allow(name) => {
                let names: Vec<String> = name.into_iter().chain(root_name).collect();
                if names.iter().any(|name| self.hazards.allowed.contains(name)) {
                    return None;
                }
                let allowing =
                    names.first().map(|name| format!(", or if it is meant, add --allow-in-image-heap={name}"));
                deferring + &allowing.unwrap_or_default()
            }
        };
        let mut message = format!("the image heap would hold {}\n  reached by:", fault.what);
        path.iter().for_each(|step| _ = write!(message, "\n    {step}"));
        if site != 0 {
            _ = write!(message, "\n  made:{}", self.trace(universe, site));
        }
        if let Some(words) = owner.and_then(|owner| self.choices.for_build_time(owner)) {
            _ = write!(message, "\n  chosen by: {words}");
        }
        _ = write!(message, "\n  fix: {fix}");
        self.hazards.list.push(Hazard { message, if_written: fault.if_written, is_seen: AtomicBool::new(false) });
        Some(self.hazards.list.len() - 1)
    }

    fn faulty_statics(
        &self,
        universe: &Universe,
        survivors: &Survivors,
        probe: Option<&Probe>,
    ) -> Vec<(FieldId, Fault)> {
        let fault = |field: FieldId| {
            if self.is_native_address(self.stored_static(field)?) {
                return Some(Fault::new("an address in the builder's native memory", Remedy::Defer));
            }
            probe?.seeded_static(self, universe, field)
        };
        survivors.roots.iter().filter_map(|&field| Some((field, fault(field)?))).collect()
    }

    /// Something that exists only in the builder's process.
    fn resource_of_the_build(&self, universe: &Universe, object: ObjId) -> Option<Fault> {
        let class = &universe[self.class_of(object)];
        let is_address = |field: FieldId| {
            let field = &universe[field];
            field.ty.storage == Storage::Long
                && self.is_native_address(self.heap.read(object, field.offset, Storage::Long))
        };
        let is_open = |descriptor: Const| matches!(descriptor, Const::Int(number) if self.host.files.is_open(number));
        let what = if self.host.started.contains(&object) {
            "a started thread, which would not run in the image"
        } else if &*class.name == class!(FileDescriptor) && is_open(self.named_field(universe, object, "fd")) {
            "the descriptor of a file that is open in the builder"
        } else if class.origin != Origin::Application && class.name.ends_with("Continuation") {
            "a continuation, whose stack belongs to one run"
        } else if !self.host.blocks.is_empty() && universe.instance_fields(self.class_of(object)).any(is_address) {
            "an address in the builder's native memory"
        } else {
            return None;
        };
        Some(Fault::new(what, Remedy::Defer))
    }

    /// What the application's other classes hold in static fields that the attempt has changed.
    fn doubles(&self, universe: &Universe) -> Survivors {
        let is_other = |class: ClassId| universe[class].origin == Origin::Application && !self.is_chosen(class);
        let changed = self.transaction.log.iter().filter_map(|undo| match *undo {
            Undo::Static { field, .. } if is_other(universe[field].owner) => Some(field),
            _ => None,
        });
        let mut seen = FxHashSet::default();
        Survivors::of_fields(self, universe, &changed.filter(|&field| seen.insert(field)).collect::<Vec<_>>())
    }

    pub(super) fn first_stranger(&self, universe: &Universe, survivors: &Survivors) -> Option<String> {
        let doubles = self.doubles(universe);
        let mut made = survivors.objects().filter(|&object| self.heap[object].maker.is_some());
        made.find_map(|object| Some(self.stranger(universe, object, &doubles)?.what))
    }

    /// An object that belongs to a class which starts afresh at run time.
    fn stranger(&self, universe: &Universe, object: ObjId, doubles: &Survivors) -> Option<Fault> {
        let class = self.class_of(object);
        let mut classes = [Some(class), host_of(universe, class)].into_iter().flatten();
        if let Some(class) = classes.find(|class| self.attempt.passing.contains(class)) {
            let reason = self.reason_for_passing(class);
            let what =
                format!("an instance of {}, which is initialized at run time{reason}", universe.java_name(class));
            return Some(Fault::new(what, Remedy::Choose(class)));
        }
        let has_state = || universe.instance_fields(class).any(|field| !universe[field].flags.has(Flags::FINAL));
        let index = *doubles.indices.get(&object)?;
        let owner = doubles.root(index).filter(|_| universe[class].origin == Origin::Application && has_state())?;
        let what = format!(
            "a {} that {} holds too, though that field starts afresh at run time",
            universe.java_name(class),
            universe.describe_field(owner)
        );
        Some(Fault::new(what, Remedy::Choose(universe[owner].owner)))
    }

    fn reason_for_passing(&self, class: ClassId) -> String {
        let reason = self.transaction.log.iter().find_map(|undo| match undo {
            Undo::Initialization { class: it, old: crate::initialization::State::RunTime(reason, _) }
                if *it == class =>
            {
                reason.lines().next()
            }
            _ => None,
        });
        reason.map(|reason| format!(" because {reason}")).unwrap_or_default()
    }
}
