//! Class files and resources by name, from the runtime, the JDK, and the program's jars and folders, in that order.
//!
//! Nothing here parses a class file.

mod jar;
mod library;
mod listing;
mod manifest;
mod tables;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use jar::Jar;
use library::Library;
pub use manifest::Manifest;
pub use rimage_jdk::Jdk;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Jdk(#[from] rimage_jdk::Error),
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("{path} is truncated, corrupt or not a jar: {cause}\n  fix: build or download it again")]
    BadJar { path: PathBuf, cause: String },
    #[error("cannot read the JDK's class library {path}: {cause}\n  fix: install the JDK again")]
    BadLibrary { path: PathBuf, cause: String },
    #[error("cannot compute the JDK's tables of {group}: {cause}")]
    Tables { group: String, cause: io::Error },
}

/// The class files of the runtime's Java half, by internal name.
#[derive(Clone, Default)]
pub struct RuntimeClasses(BTreeMap<String, Cow<'static, [u8]>>);

impl RuntimeClasses {
    pub fn embedded(classes: &[(&str, &'static [u8])]) -> RuntimeClasses {
        RuntimeClasses(classes.iter().map(|&(name, bytes)| (name.to_owned(), Cow::Borrowed(bytes))).collect())
    }

    pub fn read(folder: &Path) -> Result<RuntimeClasses, Error> {
        let mut classes = BTreeMap::new();
        for path in rimage_jdk::files_under(folder)? {
            let relative = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
            if let Some(name) = relative.strip_suffix(".class") {
                let bytes = fs::read(&path).map_err(|cause| Error::Io { path: path.clone(), cause })?;
                classes.insert(name.to_owned(), bytes.into());
            }
        }
        Ok(RuntimeClasses(classes))
    }
}

/// Where a class file lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Runtime,
    Jdk {
        module: Arc<str>,
    },
    /// The jar or folder.
    Application(PathBuf),
}

pub struct ClassBytes {
    pub bytes: Vec<u8>,
    pub source: Source,
}

struct Entry {
    path: PathBuf,
    /// Tells apart entries however they are spelled, so that a cycle of `Class-Path` attributes ends.
    canonical: PathBuf,
    /// `None` for a folder.
    jar: Option<Jar>,
}

pub struct ClassPath {
    jdk: Jdk,
    library: Library,
    runtime: RuntimeClasses,
    entries: Vec<Entry>,
}

impl ClassPath {
    pub fn new(jdk: Jdk, runtime: RuntimeClasses) -> Result<ClassPath, Error> {
        Ok(ClassPath { library: Library::open(&jdk)?, jdk, runtime, entries: Vec::new() })
    }

    /// Appends a folder, or a jar and those of its manifest's `Class-Path` that exist. Returns a jar's manifest.
    pub fn add(&mut self, path: &Path) -> Result<Option<Manifest>, Error> {
        let canonical = path.canonicalize().map_err(|cause| Error::Io { path: path.into(), cause })?;
        if let Some(entry) = self.entries.iter().find(|entry| entry.canonical == canonical) {
            return Ok(entry.jar.as_ref().map(|jar| jar.manifest.clone()));
        }
        let jar = if canonical.is_dir() { None } else { Some(Jar::open(path)?) };
        let manifest = jar.as_ref().map(|jar| jar.manifest.clone());
        let folder = canonical.parent().unwrap_or(&canonical).to_owned();
        self.entries.push(Entry { path: path.into(), canonical, jar });
        for listed in manifest.iter().flat_map(Manifest::class_path) {
            let listed = folder.join(listed);
            if listed.exists() {
                self.add(&listed)?;
            }
        }
        Ok(manifest)
    }

    pub fn jdk(&self) -> &Jdk {
        &self.jdk
    }

    /// The program's jars and folders, in search order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().map(|entry| entry.path.as_path())
    }

    /// The names and bytes of the runtime's classes, in name order.
    pub fn runtime_classes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.runtime.0.iter().map(|(name, bytes)| (name.as_str(), bytes.as_ref()))
    }

    /// Finds a class by its internal name, such as `java/lang/String`.
    pub fn class(&self, name: &str) -> Result<Option<ClassBytes>, Error> {
        if let Some(bytes) = self.runtime.0.get(name) {
            return Ok(Some(ClassBytes { bytes: bytes.to_vec(), source: Source::Runtime }));
        }
        let file = format!("{name}.class");
        if let Some(found) = self.library.find(&file)? {
            return Ok(Some(found));
        }
        // Only the JDK may define classes under `java`.
        let found = if name.starts_with("java/") { None } else { self.find(&file)? };
        Ok(found.map(|(path, bytes)| ClassBytes { bytes, source: Source::Application(path.into()) }))
    }

    /// Finds a file among the program's jars and folders.
    pub fn resource(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.find(name)?.map(|(_, bytes)| bytes))
    }

    /// Finds a file in one of the JDK's modules.
    pub fn jdk_resource(&self, module: &str, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.library.read(module, name)
    }

    /// The JDK module that holds a package, such as `java/lang`.
    pub fn module_of(&self, package: &str) -> Option<Arc<str>> {
        self.library.module_of(package)
    }

    fn find(&self, name: &str) -> Result<Option<(&Path, Vec<u8>)>, Error> {
        for entry in &self.entries {
            let bytes = match &entry.jar {
                Some(jar) => jar.read(name)?,
                None => read_in_folder(&entry.path, name)?,
            };
            if let Some(bytes) = bytes {
                return Ok(Some((&entry.path, bytes)));
            }
        }
        Ok(None)
    }
}

fn read_in_folder(folder: &Path, name: &str) -> Result<Option<Vec<u8>>, Error> {
    let path = folder.join(name);
    let leaves_folder = name.split('/').any(|part| matches!(part, "" | ".."));
    if leaves_folder || !path.is_file() {
        return Ok(None);
    }
    fs::read(&path).map(Some).map_err(|cause| Error::Io { path, cause })
}
