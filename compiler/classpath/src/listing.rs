//! The names of all files on the class path and in the JDK, for what is chosen by pattern.

use std::path::Path;

use crate::{ClassPath, Error, read_in_folder};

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
        match &self.entries[index].jar {
            Some(jar) => jar.read(name),
            None => read_in_folder(&self.entries[index].path, name),
        }
    }

    /// The manifest of the jar that holds the class with that internal name.
    pub fn manifest_for(&self, class: &str) -> Option<&crate::Manifest> {
        let (path, _) = self.find(&format!("{class}.class")).ok()??;
        self.entries.iter().find(|entry| entry.path == path)?.jar.as_ref().map(|jar| &jar.manifest)
    }

    /// The module and name of every file in the JDK's class library, sorted.
    pub fn list_jdk(&self) -> Vec<(String, String)> {
        let mut names = self.library.names();
        names.sort_unstable();
        names
    }
}
