//! Resolves what `library/` declares about classes and methods to their ids, as each class loads.
//!
//! A declaration whose class is missing fails the build at its start. One whose method is missing fails the build when
//! the class loads. [`Universe::check_library`] finds all such faults at once, and wildcards that match nothing.

use rimage_classpath::ClassPath;
use rimage_rules::{Declaration, Meaning, Policy, Selector};
use rustc_hash::FxHashMap;

use crate::*;

#[derive(Default)]
pub(crate) struct Declarations {
    by_class_name: FxHashMap<&'static str, Vec<&'static Declaration>>,
    with_wildcards: Vec<&'static Declaration>,
    of_classes: FxHashMap<ClassId, Vec<Meaning>>,
    of_methods: FxHashMap<MethodId, Vec<Meaning>>,
}

fn missing(declaration: &Declaration, class_path: &ClassPath) -> Error {
    let Declaration { file, selector, .. } = declaration;
    Error::MissingTarget { file, selector: selector.text.clone(), version: class_path.jdk().version().to_string() }
}

/// The name of the top-level class that a class of the JDK is nested in.
pub fn outermost(name: &str) -> &str {
    name.split_once('$').map_or(name, |(outermost, _)| outermost)
}

impl Declarations {
    pub fn add(&mut self, declarations: &'static [Declaration], class_path: &ClassPath) -> Result<(), Error> {
        for declaration in declarations {
            let Some(class) = &declaration.selector.exact_class else {
                self.with_wildcards.push(declaration);
                continue;
            };
            let is_known = declaration.selector.is_optional || self.by_class_name.contains_key(&**class);
            if !is_known && class_path.class(class)?.is_none() && !class_path.may_lack(class) {
                return Err(missing(declaration, class_path));
            }
            self.by_class_name.entry(class).or_default().push(declaration);
        }
        Ok(())
    }

    fn matching(&self, class: &str) -> impl Iterator<Item = &'static Declaration> {
        let wild = self.with_wildcards.iter().filter(move |declaration| declaration.selector.matches_class(class));
        self.by_class_name.get(class).into_iter().flatten().chain(wild).copied()
    }

    /// Makes what is declared about a method hold for its copy too.
    pub fn copy(&mut self, method: MethodId, copy: MethodId) {
        self.of_methods.extend(self.of_methods.get(&method).cloned().map(|meanings| (copy, meanings)));
    }

    /// A policy also covers the nested classes and the lambdas of the classes that it selects.
    pub fn resolve_class(&mut self, class: ClassId, name: &str) {
        let outer = self.by_class_name.get(outermost(name)).into_iter().flatten().copied();
        let all = outer.filter(|it| matches!(it.meaning, Meaning::Policy(_))).chain(self.matching(name));
        let meanings: Vec<Meaning> = all.filter(|it| !it.selector.is_for_methods()).map(|it| it.meaning).collect();
        self.of_classes.extend((!meanings.is_empty()).then_some((class, meanings)));
    }
}

impl Universe {
    /// Adds declarations for the classes that load from now on.
    pub fn declare(&mut self, declarations: &'static [Declaration]) -> Result<(), Error> {
        self.declarations.add(declarations, &self.class_path)
    }

    pub fn about_class(&self, class: ClassId) -> &[Meaning] {
        self.declarations.of_classes.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn about_method(&self, method: MethodId) -> &[Meaning] {
        self.declarations.of_methods.get(&method).map_or(&[], Vec::as_slice)
    }

    pub fn has_policy(&self, class: ClassId, policy: Policy) -> bool {
        self.about_class(class).iter().any(|meaning| matches!(meaning, Meaning::Policy(it) if *it == policy))
    }

    /// Call this once the class has its substitutions' methods.
    pub(crate) fn resolve_method_declarations(&mut self, class: ClassId) {
        let name = self[class].name.clone();
        for declaration in Vec::from_iter(self.declarations.matching(&name).filter(|it| it.selector.is_for_methods())) {
            let Declaration { selector, meaning, .. } = declaration;
            if matches!(meaning, Meaning::Triggers(rule) if rule.except.iter().any(|it| it.matches_class(&name))) {
                continue;
            }
            let methods = self.selected_methods(class, selector);
            if methods.is_empty() && selector.exact_class.is_some() {
                self.errors.push(missing(declaration, &self.class_path));
            }
            methods.into_iter().for_each(|it| self.declarations.of_methods.entry(it).or_default().push(*meaning));
        }
    }

    fn selected_methods(&self, class: ClassId, selector: &Selector) -> Vec<MethodId> {
        let is_selected = |it: &Method| selector.matches_method(&it.name, &it.descriptor, it.flags.has(Flags::PUBLIC));
        self[class].methods.iter().copied().filter(|&method| is_selected(&self[method])).collect()
    }

    /// Loads the target of every substitution and declaration, and returns an error for each that the JDK lacks.
    pub fn check_library(&mut self) -> Vec<Error> {
        let mut targets = self.substitution_targets();
        targets.extend(self.declarations.by_class_name.keys().map(|&name| Name::from(name)));
        targets.iter().for_each(|name| drop(self.load(name)));
        let files = self.class_path.list_jdk();
        for declaration in self.declarations.with_wildcards.clone() {
            let selector = &declaration.selector;
            let classes = files.iter().filter_map(|(_, file)| file.strip_suffix(".class"));
            let has_match = classes.filter(|name| selector.matches_class(name)).any(|name| {
                !selector.is_for_methods()
                    || self.load(name).is_ok_and(|it| !self.selected_methods(it, selector).is_empty())
            });
            self.errors.extend((!has_match).then(|| missing(declaration, &self.class_path)));
        }
        self.take_errors()
    }
}
