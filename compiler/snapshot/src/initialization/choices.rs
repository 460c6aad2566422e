//! What has been chosen with `--initialize-at-build-time` and `--initialize-at-run-time`.
//!
//! The longest name that matches a class decides. Choosing a class for build time also chooses its superclasses, and
//! choosing it for run time also chooses its subclasses. An interface counts as a superclass if it has default methods.

use std::fmt;
use std::sync::Arc;

use rimage_universe::{ClassId, Origin, Shape, Universe};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Build,
    Run,
}

/// Where a choice was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    CommandLine,
    /// The `native-image.properties` at this path.
    Jar(String),
    /// Build-time code in the class of this name.
    Code(String),
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// A class, or a package with its subpackages. The empty name stands for the whole class path.
    pub name: String,
    pub time: Time,
    pub source: Source,
}

impl Choice {
    pub(crate) fn internal_name(&self) -> String {
        self.name.replace('.', "/")
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = if self.time == Time::Build { "build" } else { "run" };
        let equals = if self.name.is_empty() { "" } else { "=" };
        let source = match &self.source {
            Source::CommandLine => "the command line",
            Source::Jar(name) | Source::Code(name) => name,
        };
        write!(out, "--initialize-at-{time}-time{equals}{} (from {source})", self.name)
    }
}

/// The choice that decides when a class is initialized. It displays as an explanation for the user.
#[derive(Clone)]
pub struct Verdict {
    pub choice: Arc<Choice>,
    explanation: Arc<str>,
}

impl Verdict {
    /// The verdict for a class that inherits this one from a `relative`, such as its subtype.
    fn through(&self, relative: &str, name: &str) -> Verdict {
        Verdict { choice: self.choice.clone(), explanation: format!("{self}, for its {relative} {name}").into() }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.explanation)
    }
}

#[derive(Default)]
pub struct Choices {
    pub all: Vec<Choice>,
    /// The first choice for each internal name.
    given: FxHashMap<String, Verdict>,
    /// The superclasses of the classes that are chosen for build time.
    implied: FxHashMap<ClassId, Verdict>,
    verdicts: FxHashMap<ClassId, Option<Verdict>>,
}

fn conflict(subject: &str, build: &Verdict, run: &Verdict) -> String {
    format!(
        "{subject} cannot be initialized both at build time and at run time\n  build time: {build}\n  \
         run time:   {run}\n  fix: remove one of them"
    )
}

impl Choices {
    /// Also returns the classes that are named for build time, which are initialized even if they are unreachable.
    pub fn new(universe: &mut Universe, all: Vec<Choice>) -> Result<(Choices, Vec<ClassId>), String> {
        let verdict =
            |choice: &Choice| Verdict { choice: choice.clone().into(), explanation: choice.to_string().into() };
        let mut choices = Choices { all: all.clone(), ..Choices::default() };
        for choice in &all {
            let (first, this) =
                (&*choices.given.entry(choice.internal_name()).or_insert(verdict(choice)), &verdict(choice));
            if first.choice.time != choice.time {
                let (build, run) = if choice.time == Time::Run { (first, this) } else { (this, first) };
                return Err(conflict(if choice.name.is_empty() { "the class path" } else { &choice.name }, build, run));
            }
        }
        let (mut named, mut has_packages) = (Vec::new(), false);
        for choice in all.iter().filter(|choice| choice.time == Time::Build && !choice.name.is_empty()) {
            match universe.load(&choice.internal_name()) {
                Ok(class) => {
                    choices.imply(universe, class, class, &verdict(choice), true)?;
                    named.push(class);
                }
                Err(_) => has_packages = true,
            }
        }
        // The analysis may reach a superclass before its chosen subclass, so all chosen packages are searched now.
        let files =
            if has_packages { universe.class_path().list().map_err(|error| error.to_string())? } else { vec![] };
        for name in files.iter().flatten().filter_map(|file| file.strip_suffix(".class")) {
            if choices.longest_match(name, true).is_some_and(|it| it.choice.time == Time::Build)
                && let Ok(class) = universe.load(name)
                && let Some(verdict) = choices.verdict(universe, class).filter(|it| it.choice.time == Time::Build)
            {
                choices.imply(universe, class, class, &verdict, false)?;
            }
        }
        choices.verdicts.clear();
        Ok((choices, named))
    }

    /// Chooses the superclasses of `class` for build time, on behalf of `subtype`. A superclass that is named for run
    /// time is a conflict only if the subtype is named too, because a named class overrides a whole package.
    fn imply(
        &mut self,
        universe: &mut Universe,
        class: ClassId,
        subtype: ClassId,
        verdict: &Verdict,
        is_named: bool,
    ) -> Result<(), String> {
        for parent in universe.initialized_before(class) {
            let (parent_name, subtype_name) = (universe.java_name(parent), universe.java_name(subtype));
            if let Some(run) =
                self.given.get(&*universe[parent].name).filter(|it| is_named && it.choice.time == Time::Run)
            {
                return Err(conflict(&format!("{parent_name}, a supertype of {subtype_name},"), verdict, run));
            }
            if universe[parent].origin == Origin::Application {
                self.implied.entry(parent).or_insert_with(|| verdict.through("subtype", &subtype_name));
            }
            self.imply(universe, parent, subtype, verdict, is_named)?;
        }
        Ok(())
    }

    fn longest_match(&self, name: &str, is_application: bool) -> Option<&Verdict> {
        let names = std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0));
        names.chain(is_application.then_some("")).find_map(|name| self.given.get(name))
    }

    /// Returns `None` if no choice covers the class.
    pub fn verdict(&mut self, universe: &mut Universe, class: ClassId) -> Option<Verdict> {
        let declared = &universe[class];
        if &*declared.name == "rimage/hosted/Kept" {
            let choice = Choice { name: String::new(), time: Time::Build, source: Source::Code(String::new()) }.into();
            return self
                .verdicts
                .entry(class)
                .or_insert(Some(Verdict { choice, explanation: "the runtime".into() }))
                .clone();
        }
        if self.given.is_empty() || !matches!(declared.shape, Shape::Instance | Shape::Interface) {
            return None;
        }
        if let Some(verdict) = self.verdicts.get(&class) {
            return verdict.clone();
        }
        // A lambda or a proxy has no state to choose, but cannot be initialized before its chosen interfaces.
        if declared.is_hidden {
            let parents = universe.initialized_before(class).into_iter();
            let verdicts = Vec::from_iter(parents.filter_map(|parent| self.verdict(universe, parent)));
            let follows = verdicts.iter().all(|verdict| verdict.choice.time == Time::Build);
            return self.verdicts.entry(class).or_insert(verdicts.into_iter().find(|_| follows)).clone();
        }
        let own = self.longest_match(&declared.name, declared.origin == Origin::Application);
        let mut verdict = own.filter(|it| it.choice.time == Time::Build).or(self.implied.get(&class)).or(own).cloned();
        for parent in universe.initialized_before(class) {
            if let Some(inherited) = self.verdict(universe, parent).filter(|it| it.choice.time == Time::Run) {
                verdict = Some(inherited.through("supertype", &universe.java_name(parent)));
            }
        }
        self.verdicts.insert(class, verdict.clone());
        verdict
    }

    /// The result of an earlier call of [`Choices::verdict`] for the class.
    pub fn known_verdict(&self, class: ClassId) -> Option<&Verdict> {
        self.verdicts.get(&class)?.as_ref()
    }

    /// The known verdict for the class, if it is for build time.
    pub fn for_build_time(&self, class: ClassId) -> Option<&Verdict> {
        self.known_verdict(class).filter(|verdict| verdict.choice.time == Time::Build)
    }

    /// Whether a feature has chosen every class for build time, as a framework does that starts while it is built. Such
    /// a feature counts on GraalVM's rules, under which build-time code may use any class.
    pub fn covers_everything(&self) -> bool {
        let is_from_feature = |choice: &Choice| choice.time == Time::Build && matches!(choice.source, Source::Code(_));
        self.given.get("").is_some_and(|verdict| is_from_feature(&verdict.choice))
    }

    /// Whether a choice has this very name.
    pub fn has(&self, choice: &Choice) -> bool {
        self.given.contains_key(&choice.internal_name())
    }

    /// Whether an option names the class itself, and not just its package.
    pub fn is_named(&self, universe: &Universe, class: ClassId) -> bool {
        self.given.contains_key(&*universe[class].name)
    }

    /// Whether a jar has chosen the class for build time without naming it, in its options or with all others.
    pub fn is_by_jar_package(&self, universe: &Universe, class: ClassId) -> bool {
        let is_from_jar = self
            .for_build_time(class)
            .is_some_and(|it| matches!(it.choice.source, Source::Jar(_)) || self.covers_everything());
        is_from_jar && !self.is_named(universe, class)
    }
}
