//! Lists the files on the class path and in the JDK, for resources and metadata that are selected by pattern.

use std::path::Path;

use crate::{ClassPath, Error};

impl ClassPath {
    /// Returns the sorted names of the files in each jar and folder, in search order.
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

    /// Returns the time of an entry in the jar with that index, in seconds since 1970. A file in a folder has none,
    /// because its time must not affect the image.
    pub fn time_at(&self, index: usize, name: &str) -> Option<i64> {
        self.entries.get(index)?.jar.as_ref()?.time(name)
    }

    /// Returns the module name of the jar or folder with that index, or `None` if it is on the class path.
    pub fn module_at(&self, index: usize) -> Option<&str> {
        self.entries.get(index)?.module.as_deref()
    }

    /// Returns the manifest of the jar with that index, or `None` for a folder.
    pub fn manifest_at(&self, index: usize) -> Option<&crate::Manifest> {
        self.entries[index].jar.as_ref().map(|jar| &jar.manifest)
    }

    /// Returns the manifest that describes the package of a class, given its internal name. The manifest of a module
    /// describes no package.
    pub fn manifest_for(&self, class: &str) -> Option<&crate::Manifest> {
        self.manifest_at(self.entry_of(class).filter(|&index| self.module_at(index).is_none())?)
    }

    /// Stops a file from being read as metadata or as options. It remains a resource. Returns false if it was already
    /// excluded.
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

/// Returns those of the sorted `names` that start with `prefix`.
pub fn starting_with<'a>(names: &'a [String], prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let first = names.partition_point(|name| name.as_str() < prefix);
    names[first..].iter().map(String::as_str).take_while(move |name| name.starts_with(prefix))
}

/// Returns the contents of a folder when it is read as a resource: the names in it, one on each line. The result is
/// empty if the sorted `names` contain no such folder.
pub fn folder_contents(names: &[String], folder: &str) -> Vec<u8> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let children: std::collections::BTreeSet<&str> =
        starting_with(names, &prefix).filter_map(|name| name[prefix.len()..].split('/').next()).collect();
    children.into_iter().flat_map(|child| child.bytes().chain([b'\n'])).collect()
}
