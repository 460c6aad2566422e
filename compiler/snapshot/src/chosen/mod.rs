//! Runs the initializers that the user has chosen for build time. They may do nearly anything, so afterwards the builder
//! keeps only what their static fields reach, and undoes the rest. Every other class is then as if it had not been used.
//!
//! A class that they use is initialized for them in passing. If it could have committed alone, what it made must be the
//! same objects that the image will hold. Then the builder undoes everything, commits that class, and starts again.

mod build_only;
mod deferring;
mod failures;
mod hazards;
mod leaks;
mod seeds;
mod survivors;

use std::sync::Arc;

use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Origin, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

pub use build_only::BuildOnlyState;
pub use hazards::Hazards;
use survivors::Survivors;

use crate::Snapshot;
use crate::body::NEEDS_THE_RUN;
use crate::choices::Time;
use crate::host::Host;
use crate::hosted::Request;
use crate::initialization::State;
use crate::policy::Trust;
use crate::properties::Reader;
use crate::transaction::{Deferral, Outcome, Transaction, Undo, defer};

/// The steps are handed out in slices. An attempt ends after the first if it has met classes that are still undecided,
/// so that a long initializer is not run twice for their sake.
pub const STEPS_PER_SLICE: u64 = 30_000_000;
const MAX_SLICES: u64 = 400;

/// What one run of chosen initializers has met.
#[derive(Default)]
pub struct Attempt {
    /// The classes that are initialized only for the attempt.
    passing: FxHashSet<ClassId>,
    /// Those of them that have not been tried alone, in order.
    undecided: Vec<ClassId>,
    /// Those of them whose initializer has thrown, with the reason.
    failed: FxHashMap<ClassId, Arc<str>>,
    /// The chosen ones among those, each with what it threw.
    thrown: Vec<(ClassId, Arc<str>)>,
    /// The properties that the application has read, each with the classes between it and a chosen initializer.
    properties: Vec<(String, Reader, Vec<ClassId>)>,
    /// One of them that was chosen and has been left to run time after all, or that is a chosen class's supertype.
    deferred_dependency: Option<ClassId>,
    /// False for a feature's code.
    is_for_initializer: bool,
    slices: u64,
    is_cut_short: bool,
}

/// Why privileged code has not committed.
pub struct Failure {
    pub cause: Arc<str>,
    pub trace: String,
    /// The innermost last.
    initializing: Vec<ClassId>,
    lacks_class: bool,
    has_thrown: bool,
}

type Work<'a> = &'a dyn Fn(&mut Snapshot, &mut Universe) -> Outcome<Option<Const>>;

impl Snapshot {
    /// A failure is reported by [`Snapshot::take_errors`].
    pub(crate) fn initialize_chosen(&mut self, universe: &mut Universe, classes: &[ClassId]) {
        let outcome = self.run_privileged(universe, &|snapshot, universe| {
            snapshot.attempt.is_for_initializer = true;
            classes.iter().try_for_each(|&class| snapshot.ensure_initialized(universe, class)).map(|()| None)
        });
        let Err(Failure { cause, trace, initializing, lacks_class, has_thrown }) = outcome else {
            return self.grant_requests(universe);
        };
        // A whole package often has classes for an optional library, and some that ask for sockets or the process.
        let is_named = initializing.iter().any(|&class| self.choices.is_named(universe, class));
        // A jar's authors have tried only the classes that their own programs reach.
        let is_for_jar = classes.iter().all(|&class| self.choices.is_by_jar_package(universe, class));
        let is_deferred = !is_named && (lacks_class || is_for_jar || cause.ends_with(NEEDS_THE_RUN));
        if is_deferred && initializing.first() == classes.first() {
            let reason: Arc<str> = format!("{cause}{trace}").into();
            if let Some(&culprit) = initializing.iter().rfind(|&&class| has_thrown && self.is_chosen(class)) {
                self.warn_of_throw(universe, culprit, &reason);
            }
            initializing.iter().for_each(|&class| self.classes[class] = State::RunTime(reason.clone(), None));
            return;
        }
        let is_culprit = |class: &&ClassId| self.choices.for_build_time(**class).is_some();
        let culprit = *initializing.iter().rfind(is_culprit).unwrap_or(&classes[0]);
        // Every class that needs the culprit fails with it.
        let subject = format!("{} cannot be initialized at build time", universe.java_name(culprit));
        if !self.errors.iter().any(|error| error.starts_with(&subject)) {
            self.errors.push(format!(
                "{subject}: {cause}{trace}\n  chosen by: {}\n  fix: {}",
                self.choices.for_build_time(culprit).unwrap_or_default(),
                self.run_time_advice(universe, culprit),
            ));
        }
        for &class in classes.iter().chain(&initializing) {
            if self.classes[class] == State::Untried {
                self.classes[class] = State::RunTime(cause.clone(), None);
            }
        }
    }

    pub(crate) fn run_privileged(&mut self, universe: &mut Universe, work: Work) -> Result<Option<Const>, Failure> {
        self.is_choosing = true;
        let mut probe = None;
        let result = loop {
            self.transaction = Transaction::new(&self.heap, Trust::Chosen);
            (self.attempt, self.host) = (Attempt::default(), Host::new(probe.is_none()));
            self.restore_build_only_state(universe);
            let outcome = work(self, universe);
            let trace = self.unwind_all(universe);
            match outcome {
                Err(_) if self.attempt.is_cut_short => {}
                Err(Deferral(cause)) => {
                    let thrown = self.transaction.thrown.map(|(exception, _)| self.class_of(exception));
                    let lacks_class = thrown.is_some_and(|it| &*universe[it].name == class!(NoClassDefFoundError));
                    self.undo_all();
                    let initializing = std::mem::take(&mut self.transaction.initializing);
                    break Err(Failure { cause, trace, initializing, lacks_class, has_thrown: thrown.is_some() });
                }
                Ok(_) if self.has_chosen_late(universe) => {
                    let choices = self.host.requests.iter().filter_map(Request::choice).cloned().collect();
                    self.undo_all();
                    self.add_choices(universe, choices);
                    self.is_choosing = true;
                    continue;
                }
                Ok(_) if self.host.has_drawn && probe.is_none() => {
                    probe = Some(seeds::Probe::new(self, universe, &Survivors::find(self, universe)));
                }
                Ok(result) if self.attempt.undecided.is_empty() => {
                    for (class, reason) in std::mem::take(&mut self.attempt.thrown) {
                        self.warn_of_throw(universe, class, &reason);
                    }
                    let survivors = Survivors::find(self, universe);
                    if !self.defer_attempt(universe, &survivors) {
                        self.keep(universe, &survivors, probe.as_ref());
                    }
                    break Ok(result);
                }
                Ok(_) => {}
            }
            self.undo_all();
            std::mem::take(&mut self.attempt.undecided)
                .into_iter()
                .for_each(|class| _ = self.initialize(universe, class));
        };
        self.record.output += &String::from_utf8_lossy(&std::mem::take(&mut self.host).output);
        self.is_choosing = false;
        result
    }

    /// Whether a feature has chosen a class for build time after using it. The class must then go first.
    fn has_chosen_late(&self, universe: &Universe) -> bool {
        let choices = self.host.requests.iter().filter_map(Request::choice).filter(|it| it.time == Time::Build);
        let mut classes = choices.filter_map(|choice| universe.loaded(&choice.name.replace('.', "/")));
        self.errors.is_empty()
            && classes.any(|class| self.attempt.passing.contains(&class) && !self.choices.is_named(universe, class))
    }

    /// Naming a class for both times would be a conflict.
    fn run_time_advice(&self, universe: &Universe, class: ClassId) -> String {
        let name = universe.java_name(class);
        if universe[class].origin == Origin::Runtime {
            "change the feature that does this".into()
        } else if self.choices.for_build_time(class).is_some_and(|words| words.contains(&format!("={name} "))) {
            format!("take {name} out of --initialize-at-build-time")
        } else {
            format!("add --initialize-at-run-time={name}")
        }
    }

    /// Whether it is chosen for build time, and has not been left to run time after all.
    pub(crate) fn is_chosen(&self, class: ClassId) -> bool {
        self.choices.for_build_time(class).is_some()
            && !self.attempt.passing.contains(&class)
            && !matches!(self.classes[class], State::RunTime(..))
    }

    /// For a class that is not initialized, and that an attempt needs.
    pub(crate) fn initialize_for_chosen(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()> {
        self.check_usable(universe, class)?;
        let is_undecided = self.classes[class] == State::Untried;
        let is_chosen = match self.choices.verdict(universe, class) {
            Some((Time::Run, words)) => {
                return defer(format!("it needs {}, which is left to run time by {words}", universe.java_name(class)));
            }
            verdict => verdict.is_some() && is_undecided,
        };
        let is_passing = !is_chosen && (!is_undecided || universe.class_initializer(class).is_some());
        if is_passing {
            self.pass(class, is_undecided);
        }
        self.run_initializer(universe, class)?;
        if !is_undecided && self.choices.for_build_time(class).is_some() {
            self.attempt.deferred_dependency.get_or_insert(class);
        }
        let parents = universe.initialized_before(class);
        match parents.into_iter().find(|parent| self.attempt.passing.contains(parent)) {
            Some(parent) if is_chosen && self.attempt.undecided.contains(&parent) => {}
            Some(parent) if is_chosen && self.may_defer(universe) => {
                _ = self.attempt.deferred_dependency.get_or_insert(parent)
            }
            Some(parent) if is_chosen => {
                let (parent, heir) = (universe.java_name(parent), universe.java_name(class));
                return defer(format!(
                    "{parent}, a supertype of {heir}, is initialized at run time, unless you add \
                     --initialize-at-build-time={parent}"
                ));
            }
            Some(_) if !is_passing => self.pass(class, true),
            _ => {}
        }
        Ok(())
    }

    fn pass(&mut self, class: ClassId, is_undecided: bool) {
        self.attempt.passing.insert(class);
        self.attempt.undecided.extend(is_undecided.then_some(class));
    }

    pub(crate) fn note_property(&mut self, universe: &Universe, key: String) {
        const GETTERS: [&str; 4] = [class!(System), class!(Boolean), class!(Integer), class!(Long)];
        let is_getter =
            |it: &ClassId| universe[*it].origin == Origin::Runtime || GETTERS.contains(&&*universe[*it].name);
        let owners = self.positions().into_iter().map(|position| universe[position.0].owner);
        let mut readers = owners.skip_while(is_getter).peekable();
        if readers.peek().is_some_and(|&class| universe[class].origin == Origin::Application || self.is_chosen(class))
            && self.transaction.initializing.last().is_some_and(|&class| self.is_chosen(class))
        {
            let between: Vec<ClassId> = readers.take_while(|&class| !self.is_chosen(class)).collect();
            let is_by_user = self.transaction.initializing.last().is_some_and(|&class| self.choices.is_by_user(class));
            let reader = if is_by_user { Reader::ChosenByUser } else { Reader::ChosenByLibrary };
            self.attempt.properties.push((key, reader, between));
        }
    }

    /// A property is fixed in the image unless it was read on behalf of a class that starts afresh, and will read it again.
    fn fix_properties(&mut self, universe: &Universe) {
        let changed = self.transaction.log.iter().filter_map(|undo| match *undo {
            Undo::Static { field, .. } => Some(universe[field].owner),
            _ => None,
        });
        let afresh: FxHashSet<ClassId> = changed.chain(self.attempt.passing.iter().copied()).collect();
        let is_afresh = |class: &ClassId| afresh.contains(class) && universe[*class].origin == Origin::Application;
        let kept = self.attempt.properties.drain(..).filter(|(.., between)| !between.iter().any(is_afresh));
        kept.for_each(|(key, reader, _)| self.transaction.properties.add(key, reader));
    }

    /// For the end of the transaction's steps.
    #[cold]
    pub(crate) fn renew_steps(&mut self) -> Outcome<()> {
        if self.transaction.trust != Trust::Chosen {
            return defer("it takes too long");
        }
        self.attempt.slices += 1;
        self.attempt.is_cut_short = self.attempt.slices == 1 && !self.attempt.undecided.is_empty();
        if self.attempt.is_cut_short || self.attempt.slices == MAX_SLICES {
            return defer(format!("it takes more than {} steps", MAX_SLICES * STEPS_PER_SLICE));
        }
        self.transaction.budget.steps = STEPS_PER_SLICE;
        Ok(())
    }

    fn keep(&mut self, universe: &mut Universe, survivors: &Survivors, probe: Option<&seeds::Probe>) {
        self.find_hazards(universe, survivors, probe);
        self.fix_properties(universe);
        survivors.objects().for_each(|object| self.heap[object].is_kept = true);
        self.save_build_only_state(universe);
        let mut lasting = Vec::new();
        while let Some(undo) = self.transaction.log.pop() {
            let lasts = match undo {
                Undo::Bytes { object, .. } => self.heap[object].is_kept || self.heap[object].is_privileged,
                Undo::Static { field, .. } => self.is_chosen(universe[field].owner),
                Undo::Initialization { class, .. } => !self.attempt.passing.contains(&class),
            };
            if lasts { lasting.push(undo) } else { self.undo(undo) }
        }
        self.transaction.log = lasting;
        self.finish_attempt();
    }

    fn finish_attempt(&mut self) {
        self.record.passing.extend(&self.attempt.passing);
        for (class, reason) in self.attempt.failed.drain() {
            self.classes[class] = State::RunTime(reason, None);
        }
        self.requests.append(&mut self.host.requests);
        self.commit();
    }
}
