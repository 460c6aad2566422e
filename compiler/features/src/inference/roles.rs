//! Sorts classes by how likely a program is to use their members through reflection.

use std::collections::BTreeSet;
use std::path::Path;

use rimage_universe::{ClassId, Flags, Universe, outermost};

use super::flow::is_application;
use super::uses::Uses;
use crate::files::Files;

/// A larger group of classes is treated as a library: only the classes that reach a lookup are considered.
const MAX_OWN_CLASSES: usize = 500;
/// A larger program is likely to have parts that it never runs, so its classes do not get all their members.
const MAX_SMALL_PROGRAM: usize = 100;

const ACCESSOR_PREFIXES: [&str; 8] = ["get", "set", "is", "has", "with", "add", "remove", "clear"];
const USUAL_METHODS: [&str; 7] = ["<init>", "<clinit>", "equals", "hashCode", "toString", "clone", "compareTo"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A small program's own class. It is the likeliest object of reflection, and most of its code is reachable anyway.
    Own,
    /// A class that mainly holds values.
    Data,
    /// Any other class that a library other than its own reflects on.
    Foreign,
    /// Any other class that only its own library reflects on. A library seldom reflects on its own machinery.
    Internal,
    Jdk,
}

#[derive(Default)]
pub struct Roles {
    /// By internal name.
    pub own_classes: BTreeSet<String>,
    /// The indices of the jars and folders whose resources are the program's own.
    pub own_entries: Vec<usize>,
    /// A class of each library that looks up fields or methods.
    reflectors: Vec<ClassId>,
}

/// The first `count` names of the class's package, such as `com/acme` for two.
pub fn package_prefix(class: &str, count: usize) -> &str {
    class.match_indices('/').take(count).last().map_or("", |(end, _)| &class[..end])
}

/// The start of a package that tells who wrote it: a domain such as `com/acme`, or else the first name.
fn organization(class: &str) -> &str {
    package_prefix(class, if package_prefix(class, 1).len() > 3 { 1 } else { 2 })
}

/// A library may be several jars with one prefix, and a jar may hold several libraries.
pub fn are_of_one_library(universe: &Universe, classes: [ClassId; 2]) -> bool {
    let [a, b] = classes.map(|class| &*universe[class].name);
    let share_jar = || universe.class_path().entry_of(a) == universe.class_path().entry_of(b);
    package_prefix(a, 3) == package_prefix(b, 3) || organization(a) == organization(b) && share_jar()
}

/// The name of the property that an accessor such as `getName` belongs to.
pub fn property(method: &str) -> Option<String> {
    let mut rest = ACCESSOR_PREFIXES.iter().find_map(|prefix| method.strip_prefix(prefix))?.chars();
    Some(rest.next().filter(|first| first.is_uppercase())?.to_lowercase().chain(rest).collect())
}

/// Whether the class is a record or an enum, or at least three in four of the methods that it has are accessors.
pub fn looks_like_data(universe: &Universe, class: ClassId) -> bool {
    let lineage = universe.superclasses(class);
    let methods = lineage.filter(|&it| is_application(universe, it)).flat_map(|it| &universe[it].methods);
    let methods = methods.map(|&method| &universe[method]).filter(|method| !method.flags.has(Flags::SYNTHETIC));
    let others = methods.clone().filter(|method| {
        let is_property = method.params.len() <= 1 && property(&method.name).is_some();
        !is_property
            && !USUAL_METHODS.contains(&&*method.name)
            && universe.declared_field(method.owner, &method.name).is_none()
    });
    universe[class].is_record || universe[class].flags.has(Flags::ENUM) || others.count() * 4 <= methods.count()
}

impl Roles {
    /// The program's own classes are the main class's nest, and each of these groups that is small enough: the classes
    /// of the main class's jar, those of each folder, and those of the main class's organization.
    pub fn new(universe: &Universe, files: &Files) -> Roles {
        let (class_path, Some(main)) = (universe.class_path(), universe.main_class()) else { return Roles::default() };
        let main = &*universe[main].name;
        let classes_in =
            |index: usize| files.application[index].1.iter().filter_map(|file| file.strip_suffix(".class"));
        let all = || (0..files.application.len()).flat_map(classes_in);
        let mut groups: Vec<Vec<&str>> = vec![
            all().filter(|name| outermost(name) == outermost(main)).collect(),
            all().filter(|name| organization(name) == organization(main)).collect(),
        ];
        let is_own = |&(index, path): &(usize, &Path)| path.is_dir() || class_path.entry_of(main) == Some(index);
        let mut own_entries: Vec<usize> =
            class_path.paths().enumerate().filter(is_own).map(|(index, _)| index).collect();
        own_entries.retain(|&index| classes_in(index).count() <= MAX_OWN_CLASSES);
        groups.extend(own_entries.iter().map(|&index| classes_in(index).collect()));
        let own_classes = groups.into_iter().filter(|group| group.len() <= MAX_OWN_CLASSES).flatten();
        Roles { own_classes: own_classes.map(str::to_owned).collect(), own_entries, reflectors: Vec::new() }
    }

    pub fn is_small(&self) -> bool {
        self.own_classes.len() <= MAX_SMALL_PROGRAM
    }

    pub fn is_own(&self, universe: &Universe, class: ClassId) -> bool {
        is_application(universe, class) && self.own_classes.contains(&*universe[class].name)
    }

    /// The bit of the library of a class that looks up fields or methods.
    pub fn reflector(&mut self, universe: &Universe, class: ClassId) -> Uses {
        let known = self.reflectors.iter().position(|&known| are_of_one_library(universe, [known, class]));
        self.reflectors.extend(known.is_none().then_some(class));
        Uses::of_reflector(known.unwrap_or(self.reflectors.len() - 1))
    }

    /// `uses` are those that reach the class.
    pub fn of(&self, universe: &Universe, class: ClassId, uses: Uses) -> Role {
        let mut reflectors =
            self.reflectors.iter().enumerate().filter(|&(index, _)| uses.contains(Uses::of_reflector(index)));
        if !is_application(universe, class) {
            Role::Jdk
        } else if self.is_own(universe, class) && self.is_small() {
            Role::Own
        } else if looks_like_data(universe, class) {
            Role::Data
        } else if !self.is_own(universe, class) && reflectors.all(|(_, &it)| are_of_one_library(universe, [it, class]))
        {
            Role::Internal
        } else {
            Role::Foreign
        }
    }
}
