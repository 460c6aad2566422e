//! What `library/` declares about the JDK, beside its substitutions. `docs/internals/library.md` describes the files.
//!
//! This crate only reads the declarations. The universe resolves them to ids as classes load, and fails the build if a
//! target is missing. The stages then ask the universe what is declared about a class or a method.

mod model;
mod selector;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rimage_jdk::well_known::reflective::{Api, REFLECTIVE_API};
use serde::Deserialize;

pub use model::{Action, Condition, Part, Policy, Rule, TextTest};
pub use selector::Selector;

/// The path and the text of each area's reachability metadata.
pub const METADATA: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/metadata.rs"));
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// One `rules.toml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Area {
    rule: Vec<Rule>,
    classes: BTreeMap<Policy, Vec<Selector>>,
    foldable: Vec<Selector>,
    constructive: Vec<Selector>,
    seldom: Vec<Selector>,
    scripted: Vec<Selector>,
    usual_charsets: BTreeMap<String, Vec<Selector>>,
}

/// What a declaration says about the classes or methods that it selects.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// The rule applies once the method is reachable.
    Triggers(&'static Rule),
    Reflective(&'static Api),
    /// The method has no effect and its result can be shared, so a call with constant arguments runs at build time.
    Foldable,
    /// The method only makes an immutable object, though it may fill the JDK's caches. Any initializer may call it.
    Constructive,
    /// The method is a slow path, so a branch that leads to its call is seldom taken.
    Seldom,
    /// Templates and scripts commonly call the method, and its code is small. So inference lets reflection invoke it.
    Scripted,
    Policy(Policy),
    /// The class looks up a charset whose name the build fixes, or which is this one in any usual setup.
    UsualCharset(&'static str),
    /// A rule names the class or method in its condition or action, so it must exist.
    Mentioned,
}

impl Meaning {
    /// Whether calls of the method must stay calls until the analysis ends: they may still fold, or a rule looks at
    /// their arguments or their callers.
    pub fn keeps_calls(&self) -> bool {
        matches!(self, Meaning::Triggers(_) | Meaning::Reflective(_) | Meaning::Foldable)
    }
}

pub struct Declaration {
    /// The source file, for error messages.
    pub file: &'static str,
    pub selector: Selector,
    pub meaning: Meaning,
}

static AREAS: LazyLock<Vec<(&str, Area)>> = LazyLock::new(|| {
    let parse = |file: &str, text: &str| toml::from_str(text).unwrap_or_else(|error| panic!("{file}: {error}"));
    SOURCES.iter().map(|&(file, text)| (file, parse(file, text))).collect()
});

static DECLARATIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let mut all: Vec<Declaration> = AREAS.iter().flat_map(|(file, area)| area.declarations(file)).collect();
    for api in REFLECTIVE_API {
        all.extend(api.methods.iter().map(|method| Declaration {
            file: "compiler/jdk/src/well_known/reflective.rs",
            selector: Selector::from(format!("{}#public {method}", api.class)),
            meaning: Meaning::Reflective(api),
        }));
    }
    all
});

/// The declarations of all areas, and those of the reflective API.
pub fn declarations() -> &'static [Declaration] {
    &DECLARATIONS
}

/// The internal names of the classes that are given a policy by their exact name.
pub fn classes_with(policy: Policy) -> impl Iterator<Item = &'static str> {
    let selectors = AREAS.iter().filter_map(move |(_, area)| area.classes.get(&policy)).flatten();
    selectors.filter_map(|selector| selector.exact_class.as_deref())
}

/// The rules that wait for no method.
pub fn initial_rules() -> impl Iterator<Item = &'static Rule> {
    AREAS.iter().flat_map(|(_, area)| &area.rule).filter(|rule| rule.reaching.is_empty())
}

impl Area {
    pub fn declarations(&'static self, file: &'static str) -> Vec<Declaration> {
        let mut all = Vec::new();
        let mut declare = |selectors: &[Selector], meaning: Meaning| {
            all.extend(selectors.iter().map(|selector| Declaration { file, selector: selector.clone(), meaning }));
        };
        for rule in &self.rule {
            declare(&rule.reaching, Meaning::Triggers(rule));
            rule.mentions().into_iter().for_each(|selectors| declare(selectors, Meaning::Mentioned));
        }
        declare(&self.foldable, Meaning::Foldable);
        declare(&self.constructive, Meaning::Constructive);
        declare(&self.seldom, Meaning::Seldom);
        declare(&self.scripted, Meaning::Scripted);
        self.classes.iter().for_each(|(&policy, classes)| declare(classes, Meaning::Policy(policy)));
        self.usual_charsets.iter().for_each(|(name, classes)| declare(classes, Meaning::UsualCharset(name)));
        all
    }
}
