//! Runs the evaluator in transactions, which either commit or leave no trace.
//!
//! An ordinary transaction commits all its effects. An attempt, which runs chosen initializers or a feature's code,
//! may do nearly anything, so it commits only part of its effects:
//!
//! 1. The code runs in a fresh sandbox. Each other class that it needs is initialized transiently.
//! 2. If any of those classes was still undecided, everything is undone, each of them is tried on its own, and the
//!    attempt starts again. A class that can commit on its own must do so first, because the chosen classes have to
//!    refer to the same objects of it that the image will hold.
//! 3. If the code has read a clock or entropy, it runs once more, and the two results are compared to find seeds.
//! 4. The objects that the chosen classes' static fields reach are checked for leaks, and kept. All else is undone.

use std::sync::Arc;

use cranelift_entity::{EntityRef, EntitySet};
use rimage_eval::{Abort, Cause, Embedder, Outcome, Undo};
use rimage_ir::ObjId;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Universe};
use rustc_hash::FxHashSet;

use crate::evaluator::Evaluator;
use crate::initialization::build_only::BuildOnlyState;
use crate::initialization::choices::{Choice, Choices, Time};
use crate::initialization::classes::{Attempt, State};
use crate::leaks::hazards::first_transient_object;
use crate::leaks::seeds::Probe;
use crate::leaks::survivors::{Inspection, Survivors};
use crate::natives::feature_api::Request;
use crate::policy::Trust;
use crate::sandbox::Sandbox;

/// Java code to run in a transaction. It may be run several times.
pub type Work<'a, T> = &'a dyn Fn(&mut Evaluator, &mut Universe) -> Outcome<T>;

pub struct Transactions {
    pub evaluator: Evaluator,
    /// The objects that the static fields of committed chosen classes reach.
    pub kept: EntitySet<ObjId>,
    /// The objects that Java code has allocated in any attempt.
    from_attempts: EntitySet<ObjId>,
    build_only: BuildOnlyState,
    /// The chosen classes for which an error has been reported.
    reported: FxHashSet<ClassId>,
    /// The requests of committed attempts that have not been carried out yet.
    pub requests: Vec<Request>,
    /// What attempts have printed.
    pub output: String,
    /// The static fields that committed transactions have written since the object replacers last ran.
    pub unreplaced: Vec<FieldId>,
    /// The classes that are named for build time, for as long as they wait for the features' choices.
    postponed: Option<Vec<ClassId>>,
}

impl Transactions {
    pub fn new(evaluator: Evaluator) -> Transactions {
        let (kept, from_attempts, build_only, reported, requests, output, unreplaced) = Default::default();
        let postponed = Some(Vec::new());
        Transactions { evaluator, kept, from_attempts, build_only, reported, requests, output, unreplaced, postponed }
    }

    fn begin(&mut self, trust: Trust) {
        let Evaluator { vm, classes, properties, report, caller, .. } = &mut self.evaluator;
        vm.begin(trust.budget(), trust == Trust::Chosen);
        vm.records_sites = trust == Trust::Chosen || !report.traced_instances.is_empty();
        (classes.trust, *caller) = (trust, None);
        classes.log.clear();
        classes.initializing.clear();
        properties.pending.clear();
    }

    fn commit(&mut self) {
        self.unreplaced.extend(self.evaluator.vm.store.log.written_statics());
        self.evaluator.vm.store.commit();
        self.evaluator.properties.commit();
    }

    fn roll_back(&mut self) {
        self.evaluator.vm.store.roll_back();
        self.evaluator.classes.undo(|_, _| true);
    }

    /// Runs an ordinary transaction. The reason for an abort includes the Java stack trace.
    pub fn transact<T>(&mut self, universe: &mut Universe, trust: Trust, work: Work<T>) -> Outcome<T> {
        self.begin(trust);
        work(&mut self.evaluator, universe).inspect(|_| self.commit()).map_err(|Abort { cause, reason }| {
            let abort = Abort { cause, reason: format!("{reason}{}", self.evaluator.vm.stack.clear(universe)).into() };
            self.roll_back();
            if self.awaited(&abort).is_none() {
                self.evaluator.classes.defer_initializing(abort.clone());
            }
            abort
        })
    }

    /// The chosen class that must be initialized before the aborted transaction can be tried again.
    pub fn awaited(&self, abort: &Abort) -> Option<ClassId> {
        let Cause::Class(class) = abort.cause else { return None };
        (self.evaluator.classes.states[class] == State::Untried).then_some(class)
    }

    /// Repeats an attempt until it commits or fails. A failure comes with its stack trace, and leaves the classes that
    /// were being initialized in `Classes::initializing`.
    pub fn attempt<T>(&mut self, universe: &mut Universe, work: Work<T>) -> Result<T, (Abort, String)> {
        let mut probe = None;
        let result = loop {
            self.begin(Trust::Chosen);
            let Evaluator { vm, classes, sandbox, features, .. } = &mut self.evaluator;
            (classes.is_attempting, classes.attempt, *sandbox) =
                (true, Attempt::default(), Sandbox::new(probe.is_none()));
            features.requests.clear();
            self.build_only.restore(&mut vm.store, classes, universe);

            let first_object = vm.store.heap.watermark();
            let outcome = work(&mut self.evaluator, universe);
            let (trace, heap) = (self.evaluator.vm.stack.clear(universe), &self.evaluator.vm.store.heap);
            let allocated = (first_object.index()..heap.watermark().index()).map(ObjId::new);
            self.from_attempts.extend(allocated.filter(|&object| heap[object].creator.is_some()));

            match outcome {
                Err(_) if self.evaluator.classes.attempt.is_cut_short => {}
                _ if self.has_chosen_late(universe) => {
                    self.roll_back();
                    self.add_choices(universe, self.evaluator.features.choices().cloned().collect());
                    continue;
                }
                Err(abort) => {
                    self.roll_back();
                    break Err((abort, trace));
                }
                Ok(result) if self.conclude(universe, &mut probe) => break Ok(result),
                Ok(_) => {}
            }
            self.roll_back();
            for class in std::mem::take(&mut self.evaluator.classes.attempt.undecided) {
                _ = self.transact(universe, Trust::of(universe, class), &|it, universe| it.initialize(universe, class));
            }
        };
        self.output += &String::from_utf8_lossy(&std::mem::take(&mut self.evaluator.sandbox).output);
        self.evaluator.classes.is_attempting = false;
        result
    }

    /// Whether a feature has made a choice for a class that it has already initialized in the other way. The attempt
    /// must then start again with that choice.
    fn has_chosen_late(&self, universe: &Universe) -> bool {
        let Evaluator { classes, features, errors, .. } = &self.evaluator;
        let is_late = |choice: &Choice| match (choice.time, universe.loaded(&choice.internal_name())) {
            (Time::Build, class) => class.is_some_and(|it| classes.attempt.transient.contains(&it)),
            (Time::Run, _) => classes.choices.covers_everything(),
        };
        errors.is_empty() && features.choices().any(|choice| !classes.choices.has(choice) && is_late(choice))
    }

    /// Ends an attempt whose code has returned normally. Returns false if the attempt must be undone and repeated.
    fn conclude(&mut self, universe: &mut Universe, probe: &mut Option<Probe>) -> bool {
        let Evaluator { vm, classes, sandbox, hazards, properties, errors, .. } = &mut self.evaluator;
        let find_survivors = || Survivors::find(Inspection { universe, vm, classes, sandbox, kept: &self.kept });
        if sandbox.is_nondeterministic && probe.is_none() {
            *probe = Some(Probe::new(&find_survivors()));
            return false;
        } else if !classes.attempt.undecided.is_empty() {
            return false;
        }

        // If the chosen classes would capture build-only state or a seed, they are deferred where that is allowed.
        let survivors = find_survivors();
        let needed = classes.attempt.deferred_dependency.map(|class| format!("it needs {}", universe.java_name(class)));
        let seeded = || probe.as_ref()?.certain_generator(&survivors);
        let captured = || Some(format!("it would keep {}", first_transient_object(&survivors).or_else(seeded)?));
        let deferral: Option<Arc<str>> =
            classes.may_defer(universe).then(|| needed.or_else(captured)).flatten().map(Into::into);
        if deferral.is_none() {
            errors.extend(hazards.find(&survivors, probe.as_ref()));
            self.kept.extend(Vec::from_iter(survivors.objects()));
            sandbox.environment.fix_properties(properties, &vm.store, classes, universe);
        }
        self.commit_attempt(universe, deferral);
        true
    }

    /// Commits the state of the chosen classes, or defers them for the given reason. Undoes everything else.
    fn commit_attempt(&mut self, universe: &mut Universe, deferral: Option<Arc<str>>) {
        let Evaluator { vm, classes, report, features, .. } = &mut self.evaluator;
        classes
            .attempt
            .failed_chosen
            .iter()
            .for_each(|(class, reason)| classes.warn_of_throw(universe, *class, reason));
        let is_permanent = |object: ObjId| self.kept.contains(object) || self.from_attempts.contains(object);
        self.build_only = BuildOnlyState::save(&vm.store, classes, universe, is_permanent);
        vm.store.undo_unless(|undo| match *undo {
            _ if deferral.is_some() => false,
            Undo::Bytes { object, .. } => is_permanent(object),
            Undo::Static { field, .. } => classes.is_chosen(universe[field].owner),
        });
        let mut deferred = Vec::from_iter(classes.attempt.failed.drain());
        let inherit = |(class, parent)| (class, format!("its supertype {} is", universe.java_name(parent)).into());
        deferred.extend(classes.attempt.heirs.drain(..).map(inherit));
        deferred.extend(classes.chosen_in_attempt().filter_map(|class| Some((class, deferral.clone()?))));
        classes.undo(|attempt, class| deferral.is_some() || attempt.transient.contains(&class));
        deferred.iter().for_each(|(class, reason)| classes.defer(*class, reason));
        report.transient.extend(&classes.attempt.transient);
        self.requests.append(&mut features.requests);
        self.commit();
    }

    /// Initializes classes that are chosen for build time. If that fails, it defers them or reports an error.
    pub fn initialize_chosen(&mut self, universe: &mut Universe, chosen: &[ClassId]) {
        let outcome = self.attempt(universe, &|evaluator, universe| {
            evaluator.classes.attempt.is_for_initializer = true;
            chosen.iter().try_for_each(|&class| evaluator.initialize(universe, class))
        });
        let Err((Abort { cause, reason }, trace)) = outcome else { return self.grant_requests(universe) };
        let Evaluator { vm, classes, errors, .. } = &mut self.evaluator;
        let thrown =
            if let Cause::Threw { exception, .. } = cause { Some(vm.store.heap[exception].class) } else { None };
        // A whole package often has classes for an optional library, and classes that need sockets or the process.
        // And the authors of a jar have tested its choices only with the classes that their own programs reach.
        let is_excusable = cause == Cause::NeedsRunTime
            || thrown.is_some_and(|it| &*universe[it].name == class!(NoClassDefFoundError))
            || chosen.iter().all(|&class| classes.choices.is_by_jar_package(universe, class));
        let initializing = classes.initializing.clone();
        if is_excusable && !classes.is_within_named(universe) && initializing.first() == chosen.first() {
            let reason: Arc<str> = format!("{reason}{trace}").into();
            if let Some(&culprit) = initializing.iter().rfind(|&&class| thrown.is_some() && classes.is_chosen(class)) {
                classes.warn_of_throw(universe, culprit, &reason);
            }
            // A framework's start cannot move to run time, so it goes on with only the innermost class deferred.
            let is_chosen =
                |&&it: &&ClassId| classes.states[it] == State::Untried && classes.choices.for_build_time(it).is_some();
            if classes.choices.covers_everything()
                && cause == Cause::NeedsRunTime
                && let Some(&innermost) = initializing[1..].iter().rfind(is_chosen)
            {
                classes.defer(innermost, &reason);
                return self.initialize_chosen(universe, chosen);
            }
            return initializing.iter().for_each(|&class| classes.defer(class, &reason));
        }
        let culprit =
            *initializing.iter().rfind(|&&it| classes.choices.for_build_time(it).is_some()).unwrap_or(&chosen[0]);
        // Every class that needs the culprit fails too, but one error is enough.
        if self.reported.insert(culprit) {
            errors.push(classes.complaint(
                universe,
                culprit,
                &format!("cannot be initialized at build time: {reason}{trace}"),
            ));
        }
        for &class in chosen.iter().chain(&initializing) {
            if classes.states[class] == State::Untried {
                classes.defer(class, &reason);
            }
        }
    }

    /// Adds choices, and initializes or postpones the classes that are named for build time. It must precede the analysis.
    pub fn add_choices(&mut self, universe: &mut Universe, more: Vec<Choice>) {
        if more.is_empty() {
            return;
        }
        let Evaluator { classes, errors, .. } = &mut self.evaluator;
        let named;
        (classes.choices, named) = match Choices::new(universe, [classes.choices.all.clone(), more].concat()) {
            Ok(both) => both,
            Err(conflict) => return errors.push(conflict),
        };
        // A class that was deferred gets another chance if it is chosen now.
        for (class, state) in classes.states.iter_mut().filter(|it| matches!(it.1, State::Deferred(..))) {
            if classes.choices.verdict(universe, class).is_some_and(|verdict| verdict.choice.time == Time::Build) {
                *state = State::Untried;
            }
        }
        match &mut self.postponed {
            Some(postponed) => *postponed = named,
            None => self.initialize_chosen(universe, &named),
        }
    }

    pub fn initialize_named(&mut self, universe: &mut Universe) {
        if let Some(named) = self.postponed.take().filter(|named| !named.is_empty()) {
            self.initialize_chosen(universe, &named);
        }
    }

    /// Carries out the requests that concern the snapshot, and leaves the others in `requests` for the analysis.
    pub fn grant_requests(&mut self, universe: &mut Universe) {
        let mut choices = Vec::new();
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::Choice(choice) => choices.push(choice),
                Request::Property(key, value) => {
                    self.evaluator.properties.define(key, value);
                    self.evaluator.properties.store_defaults(&mut self.evaluator.vm.store, universe);
                }
                other => self.requests.push(other),
            }
        }
        self.add_choices(universe, choices);
    }
}
