//! Finds the classes that the program can look up by a name that is not constant.
//!
//! A class is a candidate if a text names it, since the name may come from a file that the run parses. A text that
//! reaches the lookup may also be a part of a name: a package or a prefix, or a suffix for the name of another class.

use std::collections::{BTreeMap, BTreeSet};

use rimage_analysis::Access;
use rimage_classpath::starting_with;
use rimage_ir::{Check, Const, Inst, Op};
use rimage_rules::Policy;
use rimage_universe::{ClassId, Flags, MethodId};

use super::evidence::Why;
use super::flow::is_application;
use super::grants::Grants;
use super::roles::are_of_one_library;
use super::uses::Uses;
use crate::files::Files;

#[derive(Default)]
pub struct Names {
    /// What the program does with the classes that it finds by name.
    uses: Uses,
    /// The internal names of the candidates. Some may not exist.
    candidates: BTreeSet<String>,
    /// A class of each library that looks classes up by name.
    finders: Vec<ClassId>,
    /// The classes that the constants of other libraries name, each after the class with the constant.
    unused_constants: Vec<(ClassId, String)>,
    /// The classes whose names the program may extend, and the texts that it may append.
    stems: BTreeMap<String, Uses>,
    suffixes: BTreeMap<String, Uses>,
    /// The names of all classes, each written backwards, in order. It is filled for the first suffix.
    backwards: Vec<String>,
}

fn want(grants: &mut Grants, access: &mut Access, name: &str, uses: Uses) {
    if !uses.is_empty()
        && let Ok(class) = access.parts().0.load(name)
    {
        grants.want(access.universe(), class, uses | Uses::INITIALIZATION | Uses::NAMED, Why::Named);
    }
}

impl Names {
    pub fn add_uses(&mut self, grants: &mut Grants, access: &mut Access, uses: Uses) {
        let new = self.uses.grow(uses);
        self.candidates.iter().for_each(|name| want(grants, access, name, new));
        if !new.is_empty() {
            self.want_scriptable(grants, access);
        }
    }

    /// A script from the run's input can name any class, and most often names one of these. It may also pass a function
    /// where one of these interfaces is expected, for which the engine makes a proxy.
    pub fn want_scriptable(&self, grants: &mut Grants, access: &mut Access) {
        if self.uses.contains(Uses::PUBLIC_METHODS) {
            let uses = self.uses | grants.active & Uses::PROXY;
            rimage_rules::classes_with(Policy::Scriptable).for_each(|name| want(grants, access, name, uses));
        }
    }

    pub fn add_candidate(&mut self, grants: &mut Grants, access: &mut Access, name: String) {
        if !self.candidates.contains(&name) {
            want(grants, access, &name, self.uses);
            self.candidates.insert(name);
        }
    }

    /// A library's constant names a class. It counts if that library looks classes up, or else if it reaches a lookup.
    pub fn add_constant(&mut self, grants: &mut Grants, access: &mut Access, holder: ClassId, name: String) {
        if self.finders.iter().any(|&finder| are_of_one_library(access.universe(), [finder, holder])) {
            self.add_candidate(grants, access, name);
        } else {
            self.unused_constants.push((holder, name));
        }
    }

    pub fn add_finder(&mut self, grants: &mut Grants, access: &mut Access, class: ClassId) {
        if !self.finders.iter().any(|&finder| are_of_one_library(access.universe(), [finder, class])) {
            self.finders.push(class);
            let constants = std::mem::take(&mut self.unused_constants);
            constants.into_iter().for_each(|(holder, name)| self.add_constant(grants, access, holder, name));
        }
    }

    /// The run's input may name any class of a small program that looks classes up. In a larger program, the candidates
    /// are the subtypes of the classes that the method with the lookup casts to, or has as literals.
    pub fn add_own_classes(&mut self, grants: &mut Grants, access: &mut Access, caller: MethodId) {
        let cast = |inst: &Inst| match inst.op {
            Op::Check(Check::Cast(class)) => Some(class),
            Op::Const(Const::Object(object)) => access.snapshot().mirrored(object),
            _ => None,
        };
        let mut casts: Vec<ClassId> = access.body(caller).insts.values().filter_map(cast).collect();
        casts.retain(|&class| class != access.universe().known().object);
        for name in grants.roles.own_classes.clone() {
            let universe = access.parts().0;
            if grants.roles.is_small()
                || universe.load(&name).is_ok_and(|it| casts.iter().any(|&base| universe.is_subtype(it, base)))
            {
                self.add_candidate(grants, access, name);
            }
        }
    }

    /// The name of an application's class, or of its package, reaches a lookup.
    pub fn class_flows(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, class: ClassId, uses: Uses) {
        let name = access.universe()[class].name.to_string();
        if !self.add_stem(grants, files, access, &name, uses) {
            return;
        }
        want(grants, access, &name, uses);
        // A package may find its own generated classes so. Nothing else can name them, since they are not public.
        let package = name.rsplit_once('/').filter(|_| access.universe()[class].flags.has(Flags::ABSTRACT));
        for sibling in package.map(|(package, _)| classes_with_prefix(files, package)).unwrap_or_default() {
            let universe = access.parts().0;
            if universe
                .load(&sibling)
                .is_ok_and(|it| !universe[it].flags.has(Flags::PUBLIC) && universe.is_subtype(it, class))
            {
                want(grants, access, &sibling, uses);
            }
        }
    }

    /// The text reaches a lookup, as all or part of a name.
    pub fn text_flows(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, text: &str, uses: Uses) {
        if uses.is_empty() || text.is_empty() || text.contains(char::is_whitespace) {
            return;
        }
        let name = text.replace('.', "/");
        if let Ok(class) = access.parts().0.load(&name) {
            want(grants, access, &name, uses);
            if is_application(access.universe(), class) {
                self.class_flows(grants, files, access, class, uses);
            }
            return;
        }
        for name in classes_with_prefix(files, text) {
            want(grants, access, &name, uses);
            self.add_stem(grants, files, access, &name, uses);
        }
        if text.chars().all(|c| c.is_alphanumeric() || "_$".contains(c)) {
            self.add_suffix(grants, files, access, text, uses);
        }
    }

    /// Wants the classes such as `OrderBeanInfo` or `Outer_InnerAdapter`, whose name is this one with a known suffix.
    /// Returns whether any of the uses is new.
    fn add_stem(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, class: &str, uses: Uses) -> bool {
        let mut is_new = false;
        for stem in [class.to_owned(), class.replace('$', "_"), format!("{class}_")] {
            if !self.stems.entry(stem.clone()).or_default().grow(uses).is_empty() {
                is_new = true;
                for name in classes_starting_with(files, &stem) {
                    self.suffixes
                        .get(&name[stem.len()..])
                        .into_iter()
                        .for_each(|&more| want(grants, access, name, uses | more));
                }
            }
        }
        is_new
    }

    /// Each of the program's own classes counts as a stem.
    fn add_suffix(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, suffix: &str, uses: Uses) {
        let reverse = |text: &str| String::from_iter(text.chars().rev());
        if self.backwards.is_empty() {
            self.backwards = classes_starting_with(files, "").map(reverse).collect();
            self.backwards.sort_unstable();
            let own = grants.roles.own_classes.iter().flat_map(|name| [name.clone(), name.replace('$', "_")]);
            own.for_each(|stem| *self.stems.entry(stem).or_default() |= Uses::empty());
        }
        if !self.suffixes.entry(suffix.to_owned()).or_default().grow(uses).is_empty() {
            for name in starting_with(&self.backwards, &reverse(suffix)).map(reverse) {
                self.stems
                    .get(&name[..name.len() - suffix.len()])
                    .into_iter()
                    .for_each(|&more| want(grants, access, &name, uses | more));
            }
        }
    }
}

fn classes_starting_with<'a>(files: &'a Files, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    files
        .application
        .iter()
        .flat_map(move |(_, names)| starting_with(names, prefix))
        .filter_map(|file| file.strip_suffix(".class"))
}

/// The words of a text that could be names of classes or members, with their dots.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
}

/// The internal name of the application's class that a word names. Dots may also stand between nested classes.
pub fn class_named(files: &Files, word: &str) -> Option<String> {
    let mut name = word.replace('.', "/");
    for _ in 0..3 {
        if files.has_class(&name) {
            return Some(name);
        }
        let (outer, inner) = name.rsplit_once('/').filter(|(_, inner)| inner.starts_with(char::is_uppercase))?;
        name = format!("{outer}${inner}");
    }
    None
}

/// The classes whose names can start with a text: those in the package that it names, or nested in the class that it
/// names. The text ends at a format's first conversion.
fn classes_with_prefix(files: &Files, text: &str) -> Vec<String> {
    let (prefix, format) = text.split_once('%').unwrap_or((text, ""));
    let suffix = format.rsplit('%').next().and_then(|last| last.get(1..)).unwrap_or_default().replace('.', "/");
    let mut prefix = prefix.replace('.', "/");
    if !prefix.contains('/') {
        return Vec::new();
    }
    // A package's name may get its dot from another piece.
    if !prefix.ends_with(['/', '$']) && classes_starting_with(files, &format!("{prefix}/")).next().is_some() {
        prefix.push('/');
    }
    let is_direct =
        |name: &&str| name[prefix.len()..].strip_suffix(&suffix).is_some_and(|it| !it.contains(['/', '$', '-']));
    classes_starting_with(files, &prefix).filter(is_direct).map(str::to_owned).collect()
}
