//! The names of all files on the class path and in the JDK, for what is chosen by pattern.

use std::path::Path;

use crate::{ClassPath, Error};

impl ClassPath {
    /// For each jar and folder in search order, the names of its files in name order.
    pub fn list(&self) -> Result<Vec<Vec<String>>, Error> {
        let list = |entry: &crate::Entry| {
            let mut names = match &entry.jar {
                Some(jar) => jar.names(),
                None => {
                    let relative = |file: &Path| Some(file.strip_prefix(&entry.path).ok()?.to_str()?.to_owned());
                    rimage_jdk::files_under(&entry.path)?.iter().filter_map(|file| relative(file)).collect()
                }
            };
            names.sort_unstable();
            names.dedup();
            Ok(names)
        };
        self.entries.iter().map(list).collect()
    }

    /// Reads a file from the jar or folder with that index in [`ClassPath::paths`].
    pub fn read_at(&self, index: usize, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.entries[index].read(name)
    }

    /// The time of an entry of the jar with that index, in seconds since 1970. A loose file's must not change an image.
    pub fn time_at(&self, index: usize, name: &str) -> Option<i64> {
        self.entries.get(index)?.jar.as_ref()?.time(name)
    }

    /// The module that the jar or folder with that index is. `None` on the class path.
    pub fn module_at(&self, index: usize) -> Option<&str> {
        self.entries.get(index)?.module.as_deref()
    }

    /// `None` for a folder.
    pub fn manifest_at(&self, index: usize) -> Option<&crate::Manifest> {
        self.entries[index].jar.as_ref().map(|jar| &jar.manifest)
    }

    /// The manifest that describes the package of the class with that internal name. A module's describes none.
    pub fn manifest_for(&self, class: &str) -> Option<&crate::Manifest> {
        self.manifest_at(self.entry_of(class).filter(|&index| self.module_at(index).is_none())?)
    }

    /// Stops a file from counting as metadata or as options. It stays a resource. False if it was excluded already.
    pub fn exclude_configuration(&mut self, index: usize, name: &str) -> bool {
        self.excluded_configuration.insert((self.entries[index].canonical.clone(), name.to_owned()))
    }

    pub fn is_excluded_configuration(&self, index: usize, name: &str) -> bool {
        self.excluded_configuration.contains(&(self.entries[index].canonical.clone(), name.to_owned()))
    }

    /// The module and name of every file in the JDK's resolved modules, sorted.
    pub fn list_jdk(&self) -> Vec<(String, String)> {
        let mut names = self.library.names();
        names.sort_unstable();
        names
    }
}

/// The names that start with `prefix`, among sorted ones.
pub fn starting_with<'a>(names: &'a [String], prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let first = names.partition_point(|name| name.as_str() < prefix);
    names[first..].iter().map(String::as_str).take_while(move |name| name.starts_with(prefix))
}

/// What a folder reads as: the names in it, a line each. Empty if the sorted names have no such folder.
pub fn folder_contents(names: &[String], folder: &str) -> Vec<u8> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let children: std::collections::BTreeSet<&str> =
        starting_with(names, &prefix).filter_map(|name| name[prefix.len()..].split('/').next()).collect();
    children.into_iter().flat_map(|child| child.bytes().chain([b'\n'])).collect()
}
