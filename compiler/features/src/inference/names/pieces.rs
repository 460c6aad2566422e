//! Finds the classes whose names the program puts together. A text that reaches a lookup may be a package or a prefix,
//! or a suffix for the name of another class, which is then a *stem*.

use std::collections::BTreeMap;

use rimage_analysis::Access;
use rimage_classpath::starting_with;
use rimage_universe::{ClassId, Flags};
use rustc_hash::{FxHashMap, FxHashSet};

use super::want;
use crate::files::Files;
use crate::inference::grants::Grants;
use crate::inference::uses::Uses;

#[derive(Default)]
pub struct Pieces {
    /// The classes whose names the program may extend, and the texts that it may append.
    stems: BTreeMap<String, Uses>,
    suffixes: BTreeMap<String, Uses>,
    /// What the program does with the names that each class's name is all or part of.
    whole_names: BTreeMap<String, Uses>,
    /// The application's string constants, written as paths. A marked suffix such as `__init` may follow any of them.
    paths: FxHashSet<String>,
    /// The classes with such a suffix, by each path that would name them.
    unnamed: FxHashMap<String, Vec<(String, Uses)>>,
    /// The classes that were found so, and that nobody has taken yet.
    pub joined: Vec<String>,
    /// The names of all classes, each written backwards, in order. It is filled for the first suffix.
    backwards: Vec<String>,
}

impl Pieces {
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

    /// The text reaches a lookup, and names no class.
    pub fn part_flows(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, text: &str, uses: Uses) {
        self.add_prefix(grants, files, access, text, uses);
        if text.chars().all(|c| c.is_alphanumeric() || "_$".contains(c)) {
            self.add_suffix(grants, files, access, text, uses);
        }
    }

    /// A class's whole name may also be the start of other names, if the program joins it with other texts.
    pub fn note_piece(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, text: &str, uses: Uses) {
        if files.has_class(&text.replace('.', "/")) {
            let all = self.whole_names.entry(text.to_owned()).or_default();
            *all |= uses - Uses::MEMBER_NAME - Uses::RESOURCE_NAME;
            if all.contains(Uses::PIECE) {
                let uses = *all - Uses::PIECE;
                self.add_prefix(grants, files, access, text, uses);
            }
        }
    }

    fn add_prefix(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, prefix: &str, uses: Uses) {
        for name in classes_with_prefix(files, prefix) {
            want(grants, access, &name, uses);
            self.add_stem(grants, files, access, &name, uses);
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

    /// Each of the program's own classes counts as a stem, and so does each package.
    fn add_suffix(&mut self, grants: &mut Grants, files: &Files, access: &mut Access, suffix: &str, uses: Uses) {
        let reverse = |text: &str| String::from_iter(text.chars().rev());
        if self.backwards.is_empty() {
            self.backwards = classes_starting_with(files, "").map(reverse).collect();
            self.backwards.sort_unstable();
            let own = grants.roles.own_classes.iter().flat_map(|name| [name.clone(), name.replace('$', "_")]);
            own.for_each(|stem| *self.stems.entry(stem).or_default() |= Uses::empty());
        }
        if !self.suffixes.entry(suffix.to_owned()).or_default().grow(uses).is_empty() {
            for name in Vec::from_iter(starting_with(&self.backwards, &reverse(suffix)).map(reverse)) {
                let stem = &name[..name.len() - suffix.len()];
                if let Some(&more) = self.stems.get(stem) {
                    want(grants, access, &name, uses | more);
                } else if stem.ends_with('/') {
                    want(grants, access, &name, uses);
                    self.add_stem(grants, files, access, &name, uses);
                }
                // A constant may give the stem relative to any of its packages.
                let starts = [0].into_iter().chain(stem.match_indices('/').map(|(at, _)| at + 1));
                for path in starts.map(|start| &stem[start..]).filter(|_| suffix.starts_with('_')) {
                    self.unnamed.entry(path.to_owned()).or_default().push((name.clone(), uses));
                    self.join(grants, access, path);
                }
            }
        }
    }

    pub fn add_path(&mut self, grants: &mut Grants, access: &mut Access, constant: &str) {
        let path = constant.trim_start_matches('/').replace('.', "/").replace('-', "_");
        if self.paths.insert(path.clone()) {
            self.join(grants, access, &path);
        }
    }

    fn join(&mut self, grants: &mut Grants, access: &mut Access, path: &str) {
        let classes = self.paths.contains(path).then(|| self.unnamed.remove(path)).flatten();
        for (name, uses) in classes.unwrap_or_default() {
            want(grants, access, &name, uses);
            self.joined.push(name);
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
