//! What the user has chosen with `--initialize-at-build-time` and `--initialize-at-run-time`.
//!
//! The longest name that matches a class decides. A class chosen for build time takes its superclasses with it, and one
//! chosen for run time its subclasses. An interface counts as a superclass if it has default methods.

use std::sync::Arc;

use rimage_universe::{ClassId, Origin, Shape, Universe};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Build,
    Run,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// A class, or a package with its subpackages. The empty name stands for the whole class path.
    pub name: String,
    pub time: Time,
    /// Where it was written, such as `the command line`.
    pub source: String,
}

impl Choice {
    fn describe(&self) -> String {
        let time = if self.time == Time::Build { "build" } else { "run" };
        let equals = if self.name.is_empty() { "" } else { "=" };
        format!("--initialize-at-{time}-time{equals}{} (from {})", self.name, self.source)
    }
}

/// A time, and the words that say who chose it.
pub type Verdict = (Time, Arc<str>);

#[derive(Default)]
pub struct Choices {
    pub all: Vec<Choice>,
    /// By internal name.
    given: FxHashMap<String, Choice>,
    /// The superclasses of those chosen for build time.
    implied: FxHashMap<ClassId, Arc<str>>,
    verdicts: FxHashMap<ClassId, Option<Verdict>>,
}

fn conflict(subject: String, build: &str, run: &str) -> String {
    format!(
        "{subject} cannot be initialized both at build time and at run time\n  build time: {build}\n  run time:   {run}\n  \
         fix: remove one of them"
    )
}

impl Choices {
    /// Also gives the classes that are named for build time, which are initialized whether or not they are reachable.
    pub fn new(universe: &mut Universe, choices: Vec<Choice>) -> Result<(Choices, Vec<ClassId>), String> {
        let (mut all, choices) = (Choices { all: choices.clone(), ..Choices::default() }, &choices);
        for choice in choices {
            let first = all.given.entry(choice.name.replace('.', "/")).or_insert_with(|| choice.clone());
            if first.time != choice.time {
                let (build, run) = if first.time == Time::Build { (&*first, choice) } else { (choice, &*first) };
                let subject = if choice.name.is_empty() { "the class path" } else { &choice.name };
                return Err(conflict(subject.into(), &build.describe(), &run.describe()));
            }
        }
        let (mut named, mut has_packages) = (Vec::new(), false);
        for choice in choices.iter().filter(|choice| choice.time == Time::Build && !choice.name.is_empty()) {
            match universe.load(&choice.name.replace('.', "/")) {
                Ok(class) => {
                    all.imply(universe, class, class, &choice.describe(), true)?;
                    named.push(class);
                }
                Err(_) => has_packages = true,
            }
        }
        // A superclass must be known as such before the analysis can meet it alone.
        let files =
            if has_packages { universe.class_path().list().map_err(|error| error.to_string())? } else { vec![] };
        for name in files.iter().flatten().filter_map(|file| file.strip_suffix(".class")) {
            if all.longest_match(name, true).is_some_and(|choice| choice.time == Time::Build)
                && let Ok(class) = universe.load(name)
                && let Some((Time::Build, words)) = all.verdict(universe, class)
            {
                all.imply(universe, class, class, &words, false)?;
            }
        }
        all.verdicts.clear();
        Ok((all, named))
    }

    /// Chooses the superclasses of `class` for the sake of `heir`. A class that is named overrides a whole package.
    fn imply(
        &mut self,
        universe: &mut Universe,
        class: ClassId,
        heir: ClassId,
        words: &str,
        is_named: bool,
    ) -> Result<(), String> {
        for parent in universe.initialized_before(class) {
            let (parent_name, heir_name) = (universe.java_name(parent), universe.java_name(heir));
            let refusal = self.given.get(&*universe[parent].name).filter(|choice| choice.time == Time::Run);
            if let Some(run) = refusal.filter(|_| is_named) {
                return Err(conflict(format!("{parent_name}, a supertype of {heir_name},"), words, &run.describe()));
            }
            if universe[parent].origin == Origin::Application {
                self.implied.entry(parent).or_insert_with(|| format!("{words}, for its subtype {heir_name}").into());
            }
            self.imply(universe, parent, heir, words, is_named)?;
        }
        Ok(())
    }

    fn longest_match(&self, name: &str, is_application: bool) -> Option<&Choice> {
        let names = std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0));
        names.chain(is_application.then_some("")).find_map(|name| self.given.get(name))
    }

    /// `None` if the builder is to decide.
    pub fn verdict(&mut self, universe: &mut Universe, class: ClassId) -> Option<Verdict> {
        let declared = &universe[class];
        if &*declared.name == "rimage/hosted/Kept" {
            return self.verdicts.entry(class).or_insert_with(|| Some((Time::Build, "the runtime".into()))).clone();
        }
        // Lambdas and proxies have no state of their own to choose about.
        if self.given.is_empty() || declared.is_hidden || !matches!(declared.shape, Shape::Instance | Shape::Interface)
        {
            return None;
        }
        if let Some(verdict) = self.verdicts.get(&class) {
            return verdict.clone();
        }
        let own = self.longest_match(&declared.name, declared.origin == Origin::Application);
        let mut verdict = own.map(|choice| (choice.time, choice.describe().into()));
        if let Some(words) = self.implied.get(&class).filter(|_| !matches!(verdict, Some((Time::Build, _)))) {
            verdict = Some((Time::Build, words.clone()));
        }
        for parent in universe.initialized_before(class) {
            if let Some((Time::Run, words)) = self.verdict(universe, parent) {
                verdict =
                    Some((Time::Run, format!("{words}, for its supertype {}", universe.java_name(parent)).into()));
            }
        }
        self.verdicts.insert(class, verdict.clone());
        verdict
    }

    /// Whether an option names the class itself, and not only its package.
    pub fn is_named(&self, universe: &Universe, class: ClassId) -> bool {
        self.given.contains_key(&*universe[class].name)
    }

    /// Whether the class is chosen for build time only as part of a package, and not by the user.
    pub fn is_by_jar_package(&self, universe: &Universe, class: ClassId) -> bool {
        let is_from_jar = self.for_build_time(class).is_some_and(|words| words.contains("native-image.properties"));
        is_from_jar && !self.is_named(universe, class)
    }

    /// Whether the command line has chosen it for build time.
    pub fn is_by_user(&self, class: ClassId) -> bool {
        self.for_build_time(class).is_some_and(|words| words.contains("(from the command line)"))
    }

    /// Who chose build time for a class that [`Choices::verdict`] has been asked about.
    pub fn for_build_time(&self, class: ClassId) -> Option<&str> {
        match self.verdicts.get(&class)? {
            Some((Time::Build, words)) => Some(words),
            _ => None,
        }
    }
}
