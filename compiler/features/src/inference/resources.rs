//! Includes the resources that a lookup by a name from the run may ask for.

use std::path::Path;

use rimage_analysis::Access;
use rimage_metadata::Pattern;
use rimage_rules::Part;
use rimage_universe::{ClassId, outermost};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::class_named;
use super::roles::package_prefix;
use crate::files::Container;
use crate::registry::Registry;

/// Files that only tools read: code, signatures, and what describes the jar to a build.
const SKIPPED_ENDINGS: [&str; 9] =
    [".class", ".java", ".jar", ".SF", ".RSA", ".DSA", ".EC", "/pom.xml", "/package.html"];
const SKIPPED_FOLDERS: [&str; 2] = ["META-INF/native-image/", "META-INF/proguard/"];
const LIBRARY_ENDINGS: [&str; 5] = [".so", ".dll", ".dylib", ".jnilib", ".a"];

#[derive(Clone, Copy)]
pub enum ProtocolSign {
    /// The code asks for a URL's protocol.
    Asks,
    /// A constant is `jar`, or a list that has it.
    NamesJar,
}

#[derive(Default)]
pub struct Resources {
    /// Whether the program looks up a resource by a name that is not constant.
    is_active: bool,
    /// If set, no other jar or folder is included whole.
    pub only_entries: Option<Vec<usize>>,
    /// The application's classes whose code runs.
    classes: Vec<ClassId>,
    /// The indices of the jars and folders that are dealt with.
    entries: FxHashSet<usize>,
    /// The first three names of each package whose classes run.
    libraries: FxHashSet<String>,
    /// The files that lie among the classes of a library that does not run, by that library. A jar may bundle several.
    unused: FxHashMap<String, Vec<(String, usize)>>,
    /// The files of working folders, which wait for a text that names them.
    unnamed: Vec<String>,
    /// The files of the classes whose names reach a lookup. They wait until `.class` reaches one too.
    class_files: Vec<String>,
    reads_class_files: bool,
    /// The signs that each outermost class has shown.
    protocol_signs: FxHashMap<String, [bool; 2]>,
}

/// Whether a folder is where someone works, as `-cp .` is. Its files may be private, or unrelated to the program.
fn is_working_folder(path: &Path, names: &[String]) -> bool {
    let is_project_file = |name: &str| name == "pom.xml" || name.starts_with("build.gradle");
    path.file_name().is_none()
        || names.iter().any(|name| name.ends_with(".java") || name.starts_with('.') || is_project_file(name))
}

impl Resources {
    /// Includes the files of the jars and folders whose classes are used, and of those that have no classes.
    pub fn activate(&mut self, registry: &mut Registry, access: &mut Access) {
        if std::mem::replace(&mut self.is_active, true) {
            return;
        }
        for index in 0..registry.files.application.len() {
            let is_class = |name: &String| name.ends_with(".class") && !name.ends_with("-info.class");
            if !registry.files.application[index].1.iter().any(is_class) {
                self.include_entry(registry, access, index);
            }
        }
        std::mem::take(&mut self.classes).into_iter().for_each(|class| self.class_used(registry, access, class));
    }

    pub fn class_used(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        if !self.is_active {
            return self.classes.push(class);
        }
        let entry = universe.class_path().entry_of(&universe[class].name);
        let library = package_prefix(&universe[class].name, 3).to_owned();
        for (name, index) in self.unused.remove(&library).unwrap_or_default() {
            registry.unless_excluded(access, name, Container::Entry(index));
        }
        self.libraries.insert(library);
        entry.into_iter().for_each(|entry| self.include_entry(registry, access, entry));
        if !self.unnamed.is_empty() {
            access
                .universe()
                .string_constants(class)
                .iter()
                .for_each(|text| self.include_named(registry, access, text));
        }
    }

    /// A library that knows the protocols of a JVM's class path may refuse any other, so it gets `file` URLs.
    pub fn note_protocols(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, sign: ProtocolSign) {
        let signs = self.protocol_signs.entry(outermost(&access.universe()[class].name).to_owned()).or_default();
        if !std::mem::replace(&mut signs[sign as usize], true) && *signs == [true; 2] && self.only_entries.is_none() {
            registry.include(access, Part::FileCopies);
        }
    }

    /// The text reaches a lookup, as all or part of a resource's name.
    pub fn text_flows(&mut self, registry: &mut Registry, access: &mut Access, text: &str) {
        let name = text.trim_start_matches('/');
        if registry.files.names.contains(name) {
            registry.resources(access, &Pattern::Exact(name.to_owned()), None);
        }
        self.reads_class_files |= text.ends_with(".class");
        self.class_files.extend(class_named(&registry.files, text).map(|name| name + ".class"));
        if self.reads_class_files {
            self.class_files.drain(..).for_each(|file| registry.resources(access, &Pattern::Exact(file), None));
        }
    }

    fn include_entry(&mut self, registry: &mut Registry, access: &mut Access, index: usize) {
        if !self.entries.insert(index) || self.only_entries.as_ref().is_some_and(|only| !only.contains(&index)) {
            return;
        }
        let names = &registry.files.application[index].1;
        let folder = access.universe().class_path().paths().nth(index).filter(|path| path.is_dir());
        let is_skipped = |name: &str| {
            SKIPPED_ENDINGS.iter().chain(&LIBRARY_ENDINGS).any(|ending| name.ends_with(ending))
                || SKIPPED_FOLDERS.iter().any(|folder| name.starts_with(folder))
                || folder.is_some() && (name.starts_with('.') || name.contains("/."))
        };
        let wanted: Vec<String> = names.iter().filter(|name| !is_skipped(name)).cloned().collect();
        if folder.is_some_and(|path| is_working_folder(path, names)) {
            return self.unnamed.extend(wanted);
        }
        // Classes lie in packages of at least three names wherever a jar bundles several libraries.
        let classes = names.iter().filter(|name| name.ends_with(".class") && name.matches('/').count() >= 3);
        let bundled: FxHashSet<String> = classes.map(|name| package_prefix(name, 3).to_owned()).collect();
        let organizations = FxHashSet::from_iter(bundled.iter().map(|library| package_prefix(library, 2)));
        for name in wanted {
            let library = package_prefix(&name, 3);
            if organizations.len() > 1 && bundled.contains(library) && !self.libraries.contains(library) {
                self.unused.entry(library.to_owned()).or_default().push((name, index));
            } else {
                registry.unless_excluded(access, name, Container::Entry(index));
            }
        }
    }

    /// Includes the files of working folders that a text names, by their whole name or by their folder.
    fn include_named(&mut self, registry: &mut Registry, access: &mut Access, text: &str) {
        let text = text.trim_start_matches('/');
        let is_named = |file: &mut String| match file.strip_suffix(text) {
            Some(folder) => folder.is_empty() || folder.ends_with('/'),
            None => text.ends_with('/') && file.starts_with(text),
        };
        for file in self.unnamed.extract_if(.., is_named).collect::<Vec<String>>() {
            registry.resources(access, &Pattern::Exact(file), None);
        }
    }
}
