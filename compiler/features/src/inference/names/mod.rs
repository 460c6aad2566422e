//! Finds the classes that the program can look up by a name that is not constant.
//!
//! A class is a candidate if a text names it, since the name may come from a file that the run parses.

mod pieces;

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_ir::{Check, Const, Inst, Op};
use rimage_rules::Policy;
use rimage_universe::{ClassId, Flags, MethodId};

use super::evidence::Why;
use super::flow::is_application;
use super::grants::Grants;
use super::roles::are_of_one_library;
use super::uses::Uses;
use crate::files::Files;
use pieces::Pieces;

#[derive(Default)]
pub struct Names {
    /// What the program does with the classes that it finds by name.
    uses: Uses,
    /// The internal names of the candidates. Some may not exist.
    candidates: BTreeSet<String>,
    /// The classes that the program may find by name because of their supertypes.
    plugins: BTreeSet<ClassId>,
    /// A class of each library that looks classes up by name.
    finders: Vec<ClassId>,
    /// The classes that the constants of other libraries name, each after the class with the constant.
    unused_constants: Vec<(ClassId, String)>,
    pub pieces: Pieces,
}

fn want(grants: &mut Grants, access: &mut Access, name: &str, uses: Uses) {
    if !uses.is_empty()
        && let Ok(class) = access.parts().0.load(name)
    {
        grants.want(access.universe(), class, uses | Uses::INITIALIZATION | Uses::NAMED, Why::Named);
    }
}

fn want_plugin(grants: &mut Grants, access: &Access, class: ClassId, uses: Uses) {
    grants.want(access.universe(), class, uses | Uses::NAMED, Why::Plugin);
}

impl Names {
    pub fn add_uses(&mut self, grants: &mut Grants, access: &mut Access, uses: Uses) {
        let new = self.uses.grow(uses);
        // Candidates count only in a program that finds classes by name.
        if !new.is_empty() && self.uses.contains(Uses::INITIALIZATION) {
            let new = if new.contains(Uses::INITIALIZATION) { self.uses } else { new };
            self.candidates.iter().for_each(|name| want(grants, access, name, new));
            self.plugins.iter().for_each(|&class| want_plugin(grants, access, class, new));
            self.want_scriptable(grants, access);
        }
    }

    /// The program casts objects of classes that it finds by name to this type.
    pub fn add_plugins(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, base: ClassId) {
        let universe = access.universe();
        if grants.is_sparing || universe.has_policy(base, Policy::Ubiquitous) {
            return;
        }
        for name in files.subtypes(universe, base) {
            let Ok(class) = access.parts().0.load(name) else { continue };
            let declared = &access.universe()[class];
            let can_be_made = declared.flags.has(Flags::PUBLIC) && !declared.flags.has(Flags::ABSTRACT);
            if can_be_made && self.plugins.insert(class) {
                want_plugin(grants, access, class, self.uses);
            }
        }
    }

    /// A script from the run's input can name any class, and most often names one of these. It may also pass a function
    /// where one of these interfaces is expected, for which the engine makes a proxy.
    pub fn want_scriptable(&self, grants: &mut Grants, access: &mut Access) {
        if self.uses.contains(Uses::PUBLIC_METHODS) && !grants.is_sparing {
            let uses = self.uses | grants.active & Uses::PROXY;
            grants.runs_scripts = uses.contains(Uses::PROXY);
            rimage_rules::classes_with(Policy::Scriptable).for_each(|name| want(grants, access, name, uses));
        }
    }

    pub fn add_candidate(&mut self, grants: &mut Grants, access: &mut Access, name: String) {
        if !self.candidates.contains(&name) {
            if self.uses.contains(Uses::INITIALIZATION) {
                want(grants, access, &name, self.uses);
            }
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

    /// The run's input may name any class of a small program. In a larger one that looks classes up, the candidates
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

    /// The text reaches a lookup, as all or part of a name.
    pub fn text_flows(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, text: &str, uses: Uses) {
        if uses.is_empty() || text.is_empty() || text.contains(char::is_whitespace) {
            return;
        }
        let name = text.replace('.', "/");
        let Ok(class) = access.parts().0.load(&name) else {
            return self.pieces.part_flows(grants, files, access, text, uses);
        };
        want(grants, access, &name, uses);
        self.add_candidate(grants, access, name);
        if is_application(access.universe(), class) {
            self.pieces.class_flows(grants, files, access, class, uses);
        }
    }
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
