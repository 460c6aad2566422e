//! A folder that several processes write metadata to.
//!
//! - A writer holds the lock on `.lock` while it reads the folder, adds its findings and writes the result.
//! - A writer also holds a shared lock on the folder itself for as long as it runs. That lock tells a new writer
//!   whether the folder's files are left from an earlier run, or belong to a run that is still going.
//! - A writer replaces a file by renaming a finished file over it.
//!
//! The kernel releases both locks when their process ends.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::{CallTree, Conditions, Error, Facts, Filter, METADATA_FILE, ORIGINS_FILE, PARTIAL_FILE, PATTERNS_FILE};

/// What to do with metadata that an earlier run left in the folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Replace,
    Merge,
}

/// The outputs to make from a call tree. The default is metadata without conditions.
#[derive(Default)]
pub struct Products {
    pub conditions: Option<Conditions>,
    /// Whether to also write a drawing of the tree.
    pub has_origins: bool,
    /// Whether to write the tree in place of metadata.
    pub is_partial: bool,
    /// The facts to leave out of the metadata.
    pub omitted: Facts,
}

pub struct Folder {
    path: PathBuf,
    presence: File,
}

struct Lock {
    path: PathBuf,
    _file: File,
}

impl Products {
    pub fn need_stacks(&self) -> bool {
        self.conditions.is_some() || self.has_origins || self.is_partial
    }

    fn facts(&self, tree: &CallTree) -> Facts {
        let conditional = self.conditions.as_ref().map(|conditions| tree.conditional_facts(conditions));
        let mut facts = conditional.unwrap_or_else(|| tree.facts(&Filter::default()));
        facts.subtract(&self.omitted);
        facts
    }
}

impl Folder {
    /// Creates the folder if necessary, and registers this process as one of its writers.
    pub fn open(path: &Path, start: Start) -> Result<Folder, Error> {
        let presence = fs::create_dir_all(path).and_then(|()| File::open(path));
        let folder = Folder { path: path.to_owned(), presence: presence.map_err(Error::io("make the folder", path))? };
        let _lock = folder.lock()?;
        if start == Start::Replace && folder.presence.try_lock().is_ok() {
            for file in [METADATA_FILE, PARTIAL_FILE, ORIGINS_FILE].map(|name| path.join(name)) {
                if file.exists() {
                    fs::remove_file(&file).map_err(Error::io("remove", &file))?;
                }
            }
        }
        folder.presence.lock_shared().map_err(Error::io("lock", path))?;
        Ok(folder)
    }

    /// Adds the tree's findings to those of all other writers.
    pub fn add(&self, findings: &CallTree, products: &Products) -> Result<(), Error> {
        let _lock = self.lock()?;
        let (mut facts, mut tree) = (Facts::default(), CallTree::default());
        let (metadata, partial) = (self.path.join(METADATA_FILE), self.path.join(PARTIAL_FILE));
        if metadata.exists() {
            facts.read_file(METADATA_FILE, &metadata)?;
        }
        if products.need_stacks() && partial.exists() {
            tree.read_file(&partial)?;
        }
        if products.conditions.is_some() {
            // New calls can move a fact to another condition, so the facts that the earlier tree gave are removed
            // first.
            let earlier = products.facts(&tree);
            facts.0.retain(|fact| !earlier.0.contains(fact));
        }
        tree.merge(findings);
        if !products.is_partial {
            facts.merge(products.facts(&tree));
            write_atomically(&metadata, &facts.to_json())?;
        }
        if products.need_stacks() {
            write_atomically(&partial, &tree.to_json())?;
        }
        if products.has_origins {
            write_atomically(&self.path.join(ORIGINS_FILE), &tree.to_text())?;
        }
        Ok(())
    }

    /// Replaces the folder's metadata with these facts.
    pub fn store(&self, facts: &Facts) -> Result<(), Error> {
        let _lock = self.lock()?;
        write_atomically(&self.path.join(METADATA_FILE), &facts.to_json())?;
        facts.patterns_json().map_or(Ok(()), |text| write_atomically(&self.path.join(PATTERNS_FILE), &text))
    }

    fn lock(&self) -> Result<Lock, Error> {
        let path = self.path.join(".lock");
        let attempt = || -> io::Result<Option<File>> {
            let file = File::options().append(true).create(true).open(&path)?;
            file.lock()?;
            // The previous holder of the lock removes the file, and a third writer may have created a new one since.
            match fs::metadata(&path) {
                Ok(current) => Ok((current.ino() == file.metadata()?.ino()).then_some(file)),
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                Err(error) => Err(error),
            }
        };
        loop {
            if let Some(file) = attempt().map_err(Error::io("write to", &self.path))? {
                return Ok(Lock { path, _file: file });
            }
        }
    }
}

/// A process that inherits this descriptor counts as a writer.
impl AsFd for Folder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.presence.as_fd()
    }
}

impl Drop for Lock {
    /// Removes the lock file, because GraalVM refuses to build from a folder that has one. A leftover file does not
    /// affect rimage.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Writes a file so that a reader sees either the old or the new contents, even if this process is killed. Only one
/// writer may call this for a path at a time.
pub fn write_atomically(path: &Path, text: &str) -> Result<(), Error> {
    let unfinished = path.with_added_extension("tmp");
    let write = || {
        let mut file = File::create(&unfinished)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&unfinished, path)
    };
    write().map_err(Error::io("write", path)).inspect_err(|_| drop(fs::remove_file(&unfinished)))
}
