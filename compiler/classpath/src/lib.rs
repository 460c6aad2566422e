//! Finds class files and resources by name in the runtime, the JDK, the module path and the class path, in that order.
//!
//! This crate does not parse class files.

mod jar;
mod library;
mod listing;
mod manifest;
mod modules;
mod tables;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use jar::Jar;
use library::Library;
pub use listing::{folder_contents, starting_with};
pub use manifest::Manifest;
pub use modules::{ALL_UNNAMED, Grant, Loader, MODULE_TABLES, Module, Modules, ProxyHome, Right, Roots};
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
    #[error("cannot resolve the modules: {0}")]
    Modules(String),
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

/// Where a class file comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Runtime,
    Jdk {
        module: Arc<str>,
    },
    /// One of the program's jars or folders.
    Application(PathBuf),
}

pub struct ClassBytes {
    pub bytes: Vec<u8>,
    pub source: Source,
}

struct Entry {
    path: PathBuf,
    /// Identifies the entry however its path is spelled, so that a cycle of `Class-Path` attributes is detected.
    canonical: PathBuf,
    /// The open jar, or `None` for a folder.
    jar: Option<Jar>,
    /// The entry's module, or `None` if the entry is on the class path.
    module: Option<Arc<str>>,
}

impl Entry {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match &self.jar {
            Some(jar) => jar.read(name),
            None => read_in_folder(&self.path, name),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.jar.as_ref().map_or_else(|| file_in_folder(&self.path, name).is_some(), |jar| jar.has(name))
    }
}

pub struct ClassPath {
    jdk: Jdk,
    library: Library,
    runtime: RuntimeClasses,
    modules: Modules,
    entries: Vec<Entry>,
    /// The files that `--exclude-config` excludes, each with its jar or folder.
    excluded_configuration: BTreeSet<(PathBuf, String)>,
}

impl ClassPath {
    /// Creates a class path without entries, with the modules that a program on the class path has by default.
    pub fn new(jdk: Jdk, runtime: RuntimeClasses) -> Result<ClassPath, Error> {
        let mut class_path = ClassPath {
            library: Library::open(&jdk)?,
            jdk,
            runtime,
            modules: Modules::default(),
            entries: Vec::new(),
            excluded_configuration: BTreeSet::new(),
        };
        class_path.resolve(&Roots::default())?;
        Ok(class_path)
    }

    /// Appends a folder or a jar, and the existing jars that the manifest's `Class-Path` lists. Returns a jar's
    /// manifest.
    pub fn add(&mut self, path: &Path) -> Result<Option<Manifest>, Error> {
        let canonical = path.canonicalize().map_err(|cause| Error::Io { path: path.into(), cause })?;
        if let Some(entry) = self.entries.iter().find(|entry| entry.module.is_none() && entry.canonical == canonical) {
            return Ok(entry.jar.as_ref().map(|jar| jar.manifest.clone()));
        }
        let jar = if canonical.is_dir() { None } else { Some(Jar::open(path)?) };
        let manifest = jar.as_ref().map(|jar| jar.manifest.clone());
        let folder = canonical.parent().unwrap_or(&canonical).to_owned();
        self.entries.push(Entry { path: path.into(), canonical, jar, module: None });
        for listed in manifest.iter().flat_map(Manifest::class_path) {
            let listed = folder.join(listed);
            if listed.exists() {
                self.add(&listed)?;
            }
        }
        Ok(manifest)
    }

    /// Removes a jar or folder from the class path. Returns false if it is not there, which includes the case of a
    /// module.
    pub fn remove(&mut self, path: &Path) -> bool {
        self.entries.extract_if(.., |entry| entry.module.is_none() && entry.path == path).count() > 0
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
        let Some(entry) = self.entry_of(name).map(|index| &self.entries[index]) else { return Ok(None) };
        Ok(entry.read(&file)?.map(|bytes| ClassBytes { bytes, source: Source::Application(entry.path.clone()) }))
    }

    /// Returns the index in [`ClassPath::paths`] of the jar or folder that provides one of the program's classes.
    ///
    /// A package in a module hides a package of the same name on the class path, and only the JDK may define classes
    /// under `java`.
    pub fn entry_of(&self, class: &str) -> Option<usize> {
        let file = format!("{class}.class");
        let owner = self.modules.owner_of_file(&file).map(|module| &module.name);
        self.entries.iter().position(|it| it.module.as_ref() == owner && !file.starts_with("java/") && it.has(&file))
    }

    /// Finds a file among the program's jars and folders, as its class loader would.
    pub fn resource(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let shows = |entry: &Entry| entry.module.as_ref().is_none_or(|module| !self.modules.encapsulates(module, name));
        self.find(name, shows)
    }

    /// Finds a file in a module of the JDK or of the module path.
    pub fn module_resource(&self, module: &str, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match self.modules.named(module).map(|module| &module.location) {
            Some(Some(_)) => self.find(name, |entry| entry.module.as_deref() == Some(module)),
            Some(None) => self.library.read(module, name),
            None => Ok(None),
        }
    }

    fn find(&self, name: &str, is_searched: impl Fn(&Entry) -> bool) -> Result<Option<Vec<u8>>, Error> {
        self.entries.iter().find(|entry| is_searched(entry) && entry.has(name)).map_or(Ok(None), |it| it.read(name))
    }
}

fn file_in_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    let leaves_folder = name.split('/').any(|part| matches!(part, "" | ".."));
    Some(folder.join(name)).filter(|path| !leaves_folder && path.is_file())
}

fn read_in_folder(folder: &Path, name: &str) -> Result<Option<Vec<u8>>, Error> {
    let Some(path) = file_in_folder(folder, name) else { return Ok(None) };
    rimage_input::read(&path, size_limit(name)).map(Some).map_err(|cause| Error::Io { path, cause })
}

/// Returns the size limit for a file of that name in a jar or folder.
fn size_limit(name: &str) -> u64 {
    let is_parsed = name.ends_with(".class")
        || name.eq_ignore_ascii_case(jar::MANIFEST)
        || name.starts_with("META-INF/services/")
        || name.starts_with("META-INF/native-image/");
    if is_parsed { rimage_input::LARGEST_PARSED } else { rimage_input::LARGEST_RESOURCE }
}
