//! Applies the leak checks to the survivors of an attempt, and words the errors.
//!
//! A faulty object is a *hazard*, and becomes an error only once the program can see it. Every read of the snapshot by
//! a later stage passes through [`Hazards::note`], so this also covers an object whose fields are folded into code.

use std::sync::atomic::{AtomicBool, Ordering};

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Origin, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::{Fault, Remedy};
use super::secrets::Secrets;
use super::seeds::Probe;
use super::survivors::{Inspection, Survivor, Survivors};
use crate::initialization::classes::{Classes, State};

/// One cause often produces many hazards, so only the first few are reported.
const MAX_ERRORS: usize = 8;

const NATIVE_ADDRESS: &str = "an address in the builder's native memory";

struct Hazard {
    message: String,
    if_written: Option<FieldId>,
    /// The hazard is gone if a feature later chooses this class for build time.
    unless_chosen: Option<ClassId>,
    is_seen: AtomicBool,
}

#[derive(Default)]
pub struct Hazards {
    list: Vec<Hazard>,
    of_object: FxHashMap<ObjId, usize>,
    /// The names given to `--allow-in-image-heap`.
    pub allowed: Vec<String>,
    /// Whether to search for the build machine's top-level folders even if no initializer has asked for them.
    pub detects_directories: bool,
}

impl Hazards {
    /// Records that the program can see the value, and returns it.
    #[inline]
    pub fn note(&self, value: Const) -> Const {
        if !self.list.is_empty() {
            self.see(value.object().and_then(|object| self.of_object.get(&object).copied()));
        }
        value
    }

    fn see(&self, hazard: Option<usize>) {
        hazard.into_iter().for_each(|index| self.list[index].is_seen.store(true, Ordering::Relaxed));
    }

    pub fn errors(&self, classes: &Classes, is_written: impl Fn(FieldId) -> bool) -> Vec<String> {
        // A framework has already moved its libraries' generators to run time, and what remains are time stamps.
        let is_written = |field| !classes.choices.covers_everything() && is_written(field);
        let is_kept = |class| classes.is_committed(class) && classes.choices.for_build_time(class).is_some();
        let holds = |it: &&Hazard| {
            it.is_seen.load(Ordering::Relaxed)
                && it.if_written.is_none_or(is_written)
                && !it.unless_chosen.is_some_and(is_kept)
        };
        self.list.iter().filter(holds).take(MAX_ERRORS).map(|hazard| hazard.message.clone()).collect()
    }

    /// Records the hazards among the survivors. Returns the errors that stand even if the program sees nothing.
    pub fn find(&mut self, survivors: &Survivors, probe: Option<&Probe>) -> Vec<String> {
        let attempt @ Inspection { universe, vm, classes, sandbox, .. } = survivors.attempt;
        let (secrets, aliases) = (Secrets::new(attempt, self.detects_directories), held_by_libraries(attempt));
        let mut generators = probe.map(|probe| probe.generators(survivors)).unwrap_or_default();
        // Objects with the same fault under the same static field share one hazard.
        let mut known: FxHashMap<(Option<FieldId>, String), Option<usize>> = FxHashMap::default();
        // The parts of a faulty object inherit its hazard, since the program may see a part without the whole.
        let mut inherited: Vec<Option<usize>> = Vec::with_capacity(survivors.list.len());
        for (index, &Survivor { id, holder, .. }) in survivors.list.iter().enumerate() {
            let (object, mut hazard, mut is_inherited) =
                (&vm.store.heap[id], holder.and_then(|it| inherited[it]), true);
            if hazard.is_none()
                && object.creator.is_some()
                && let Some(fault) = (resource_of_the_build(attempt, id))
                    .or_else(|| secrets.find(&vm.store, universe, id))
                    .or_else(|| generators.remove(&index))
                    .or_else(|| transient_object(&aliases, id))
            {
                is_inherited = fault.if_written.is_none();
                let root = survivors.root(index);
                hazard = *known.entry((root, fault.what.clone())).or_insert_with(|| {
                    let made = (object.site != 0)
                        .then(|| format!("\n  made:{}", vm.stack.sites.describe(universe, object.site)));
                    self.add(attempt, fault, root, survivors.path(index) + &made.unwrap_or_default())
                });
            }
            self.of_object.extend(hazard.filter(|_| object.creator.is_some()).map(|hazard| (id, hazard)));
            inherited.push(hazard.filter(|_| is_inherited));
        }
        // Reads of primitive values are not tracked, so these hazards count as seen.
        for &field in &survivors.roots {
            let address = vm.store.stored_static(field).and_then(|value| vm.native_memory(value));
            let fault = address.map(|_| Fault::new(NATIVE_ADDRESS, Remedy::None));
            if let Some(fault) = fault.or_else(|| probe?.seeded_static(attempt, field)) {
                let path = format!("\n    the static field {}", universe.describe_field(field));
                let hazard = self.add(attempt, fault, Some(field), path);
                self.see(hazard);
            }
        }
        // The work of a thread is lost whether or not the program can see the thread.
        sandbox.started_threads.iter().for_each(|&thread| _ = self.note(Const::Object(thread)));
        let lost = sandbox.started_threads.iter().filter(|thread| !self.of_object.contains_key(thread));
        Vec::from_iter(lost.map(|&thread| {
            format!(
                "an initializer starts a thread at build time, which would not run in the image\n  made:{}\n  fix: {}",
                vm.stack.sites.describe(universe, vm.store.heap[thread].site),
                vm.store.heap[thread].creator.map(|class| classes.advice(universe, class)).unwrap_or_default(),
            )
        }))
    }

    /// Adds a hazard and returns its index, unless the user has allowed it.
    fn add(&mut self, attempt: Inspection, fault: Fault, root: Option<FieldId>, path: String) -> Option<usize> {
        let Inspection { universe, classes, .. } = attempt;
        let owner = root.map(|field| universe[field].owner);
        let deferring = owner.map_or("initialize its holder at run time".into(), |it| classes.advice(universe, it));
        let unless_chosen = if let Remedy::Choose(class) = fault.remedy { Some(class) } else { None };
        let fix = match fault.remedy {
            Remedy::None => deferring,
            Remedy::Choose(it) => format!("add --initialize-at-build-time={}, or {deferring}", universe.java_name(it)),
            Remedy::Allow(name) => {
                let names = Vec::from_iter(name.into_iter().chain(root.map(|field| universe.describe_field(field))));
                if names.iter().any(|name| self.allowed.contains(name)) {
                    return None;
                }
                let allowing = names.first().map(|it| format!(", or if it is meant, add --allow-in-image-heap={it}"));
                deferring + &allowing.unwrap_or_default()
            }
        };
        let verdict = owner.and_then(|owner| classes.choices.for_build_time(owner));
        let chooser = verdict.map(|verdict| format!("\n  chosen by: {verdict}")).unwrap_or_default();
        let message = format!("the image heap would hold {}\n  reached by:{path}{chooser}\n  fix: {fix}", fault.what);
        self.list.push(Hazard {
            message,
            if_written: fault.if_written,
            unless_chosen,
            is_seen: AtomicBool::new(false),
        });
        Some(self.list.len() - 1)
    }
}

/// Checks whether the object stands for something that exists only in the build process.
fn resource_of_the_build(Inspection { universe, vm, sandbox, .. }: Inspection, object: ObjId) -> Option<Fault> {
    let class = vm.store.heap[object].class;
    let is_address = |field: FieldId| vm.native_memory(vm.store.heap.field(object, &universe[field])).is_some();
    let is_open = |descriptor: Const| matches!(descriptor, Const::Int(number) if sandbox.files.is_open(number));
    let what = if sandbox.started_threads.contains(&object) {
        "a started thread, which would not run in the image"
    } else if &*universe[class].name == class!(FileDescriptor) && is_open(vm.store.named_field(universe, object, "fd"))
    {
        "the descriptor of a file that is open in the builder"
    } else if universe[class].origin != Origin::Application && universe[class].name.ends_with("Continuation") {
        "a continuation, whose stack belongs to one run"
    } else if universe.instance_fields(class).any(is_address) {
        NATIVE_ADDRESS
    } else {
        return None;
    };
    Some(Fault::new(what, Remedy::None))
}

/// The objects that the attempt has made reachable from static fields of application classes that are not chosen.
fn held_by_libraries(attempt: Inspection) -> Survivors {
    let (Inspection { universe, vm, classes, .. }, mut seen) = (attempt, FxHashSet::default());
    // A framework expects such a field to find the same object again, in a registry that is chosen.
    let is_library = |class: ClassId| {
        universe[class].origin == Origin::Application
            && !classes.is_chosen(class)
            && !classes.choices.covers_everything()
    };
    let fields =
        vm.store.log.written_statics().filter(|&field| is_library(universe[field].owner) && seen.insert(field));
    Survivors::owned_by(attempt, fields.collect())
}

/// Describes the first survivor that belongs to a class which is initialized again at run time.
pub fn first_transient_object(survivors: &Survivors) -> Option<String> {
    let aliases = held_by_libraries(survivors.attempt);
    let mut allocated = survivors.objects().filter(|&it| survivors.attempt.vm.store.heap[it].creator.is_some());
    allocated.find_map(|object| Some(transient_object(&aliases, object)?.what))
}

/// Checks whether the object belongs to a class that is initialized again at run time. It does if it is an instance of
/// such a class. It also does if it is mutable and is among the `aliases`, because the run would then have two copies
/// of what is meant to be one object.
fn transient_object(aliases: &Survivors, object: ObjId) -> Option<Fault> {
    let Inspection { universe, vm, classes, .. } = aliases.attempt;
    let class = vm.store.heap[object].class;
    let mut owners = [Some(class), lambda_host(universe, class)].into_iter().flatten();
    if let Some(class) = owners.find(|class| classes.attempt.transient.contains(class)) {
        let reason = classes.log.iter().find_map(|entry| match entry {
            (it, State::Deferred(reason, _)) if *it == class => Some(format!(" because {}", reason.lines().next()?)),
            _ => None,
        });
        let (name, reason) = (universe.java_name(class), reason.unwrap_or_default());
        return Some(Fault::new(
            format!("an instance of {name}, which is initialized at run time{reason}"),
            Remedy::Choose(class),
        ));
    }
    let is_mutable = || universe.instance_fields(class).any(|field| !universe[field].flags.has(Flags::FINAL));
    let index = *aliases.indices.get(&object)?;
    let alias = aliases.root(index).filter(|_| universe[class].origin == Origin::Application && is_mutable())?;
    let (name, field) = (universe.java_name(class), universe.describe_field(alias));
    let what = format!("a {name} that {field} holds too, though that field starts afresh at run time");
    Some(Fault::new(what, Remedy::Choose(universe[alias].owner)))
}

/// The class whose code a lambda's class runs.
fn lambda_host(universe: &Universe, class: ClassId) -> Option<ClassId> {
    universe[class].is_hidden.then(|| universe.loaded(universe[class].name.split_once("$$Lambda")?.0))?
}
