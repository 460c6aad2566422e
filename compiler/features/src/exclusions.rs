//! The resources that metadata leaves out, each exclusion within its module and under its condition.
//!
//! A resource cannot be taken out of the image again. So one that an exclusion would match waits until that
//! exclusion's condition holds, or until the analysis has ended without it.

use rimage_classpath::{ALL_UNNAMED, ClassPath};
use rimage_metadata::{Condition, Exclusion};

use crate::files::Container;

#[derive(Default)]
pub struct Exclusions {
    in_force: Vec<Exclusion>,
    undecided: Vec<Exclusion>,
}

fn any_matches(exclusions: &[Exclusion], class_path: &ClassPath, container: &Container, name: &str) -> bool {
    let module = || match container {
        Container::Module(module) => module,
        Container::Entry(index) => class_path.module_at(*index).unwrap_or(ALL_UNNAMED),
    };
    exclusions.iter().any(|it| it.module.as_deref().is_none_or(|wanted| wanted == module()) && it.pattern.matches(name))
}

impl Exclusions {
    pub fn new(all: Vec<Exclusion>) -> Exclusions {
        let (in_force, undecided) = all.into_iter().partition(|it| it.condition == Condition::Always);
        Exclusions { in_force, undecided }
    }

    /// Puts in force those whose condition names a reachable class.
    pub fn decide(&mut self, is_reachable: impl Fn(&str) -> bool) {
        self.in_force.extend(self.undecided.extract_if(.., |it| match &it.condition {
            Condition::Reachable(class) | Condition::Reached(class) => is_reachable(class),
            Condition::Always => true,
        }));
    }

    pub fn drop_undecided(&mut self) {
        self.undecided.clear();
    }

    pub fn excludes(&self, class_path: &ClassPath, container: &Container, name: &str) -> bool {
        any_matches(&self.in_force, class_path, container, name)
    }

    pub fn may_yet_exclude(&self, class_path: &ClassPath, container: &Container, name: &str) -> bool {
        any_matches(&self.undecided, class_path, container, name)
    }
}
