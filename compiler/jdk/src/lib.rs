//! Finds JDK 25 and runs its compiler. Build scripts and tests use this too, so it depends on no other stage.

mod cache;
mod javac;
mod runtime_sources;
mod system;
pub mod well_known;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub use cache::{cache_folder, cached, fingerprint};
pub use javac::files_under;
pub use runtime_sources::{PLATFORMS, compile_runtime, runtime_source_folders};
pub use system::System;

/// The release whose class library the runtime's substitutions are written against.
pub const FEATURE_RELEASE: &str = "25";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{home} (from {source_name}) is not a JDK: it has no {missing}\n  fix: name the folder of a JDK 25")]
    NotAJdk { home: PathBuf, source_name: &'static str, missing: &'static str },
    #[error(
        "{home} (from {source_name}) is JDK {version}, but rimage needs JDK 25\n  fix: name the folder of a JDK 25"
    )]
    WrongRelease { home: PathBuf, source_name: &'static str, version: String },
    #[error(
        "no JDK 25 found in JAVA_HOME, on PATH or in the usual install folders\n  \
         fix: install one, and name its folder with --jdk or RIMAGE_JDK"
    )]
    NotFound,
    #[error("cannot use {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("there is no home folder for the cache\n  fix: set RIMAGE_CACHE")]
    NoHome,
    #[error("cannot create {path}: {cause}\n  fix: set RIMAGE_CACHE")]
    Cache { path: PathBuf, cause: io::Error },
    #[error("javac failed:\n{0}")]
    Javac(String),
}

#[derive(Clone, Debug)]
pub struct Jdk {
    home: PathBuf,
    /// The JDK whose programs run on this machine. It differs from `home` if that JDK is for another operating system.
    tools_home: PathBuf,
    system: System,
    version: String,
    modules: Vec<String>,
}

impl Jdk {
    /// Finds the JDK. If `explicit` or else `RIMAGE_JDK` names one, it must be a JDK 25. Otherwise the result is the
    /// first JDK 25 in `JAVA_HOME`, on `PATH` or in the usual install folders.
    pub fn find(explicit: Option<&Path>) -> Result<Jdk, Error> {
        if let Some(home) = explicit {
            return Jdk::open(home, "--jdk");
        }
        if let Some(home) = env::var_os("RIMAGE_JDK").filter(|home| !home.is_empty()) {
            return Jdk::open(Path::new(&home), "RIMAGE_JDK");
        }
        Jdk::search()
    }

    fn search() -> Result<Jdk, Error> {
        let mut found = candidates().filter_map(|home| Jdk::open(&home, "the search").ok());
        found.find(|jdk| jdk.system == System::HOST).ok_or(Error::NotFound)
    }

    /// Finds the class library for an operating system, together with tools that run on this machine. The JDK that
    /// [`Jdk::find`] returns serves only its own system. Another system's library must have been installed, or the
    /// result is `None`.
    pub fn find_for(system: System, explicit: Option<&Path>) -> Result<Option<Jdk>, Error> {
        let found = Jdk::find(explicit)?;
        let tools_home = if found.system == System::HOST { found.home.clone() } else { Jdk::search()?.home };
        let library = if found.system == system {
            found
        } else if system == System::HOST {
            Jdk::open(&tools_home, "the search")?
        } else {
            match system.installed_home()? {
                home if home.is_dir() => Jdk::open(&home, "`rimage target add`")?,
                _ => return Ok(None),
            }
        };
        Ok(Some(Jdk { tools_home, ..library }))
    }

    /// Opens the JDK in `home`. `source_name` tells error messages where that folder was named.
    pub fn open(home: &Path, source_name: &'static str) -> Result<Jdk, Error> {
        let lacks = |missing| Error::NotAJdk { home: home.into(), source_name, missing };
        let release = fs::read_to_string(home.join("release")).map_err(|_| lacks("`release` file"))?;
        let value = |key: &str| {
            let line = release.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
            Some(line.trim().trim_matches('"'))
        };
        let version = value("JAVA_VERSION").ok_or_else(|| lacks("JAVA_VERSION in its `release` file"))?.to_owned();
        if version.split(|c: char| !c.is_ascii_digit()).next() != Some(FEATURE_RELEASE) {
            return Err(Error::WrongRelease { home: home.into(), source_name, version });
        }
        let modules = value("MODULES").ok_or_else(|| lacks("MODULES in its `release` file"))?;
        let modules = modules.split_whitespace().map(Into::into).collect();
        let system = System::of(home, value("OS_NAME")).ok_or_else(|| lacks("class library for Linux or macOS"))?;
        let jdk = Jdk { home: home.into(), tools_home: home.into(), system, version, modules };
        if jdk.image().is_file() { Ok(jdk) } else { Err(lacks("lib/modules")) }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn tools_home(&self) -> &Path {
        &self.tools_home
    }

    pub fn system(&self) -> System {
        self.system
    }

    /// Returns the version, as the property `java.version` has it.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Returns the names of the JDK's modules, each after the modules that it requires.
    pub fn modules(&self) -> &[String] {
        &self.modules
    }

    /// The file that holds the class library.
    pub fn image(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    /// A command that runs one of the JDK's programs, such as `java`.
    pub fn tool(&self, name: &str) -> Command {
        // The path is made absolute because the command may run in another folder.
        let home = std::path::absolute(&self.tools_home).unwrap_or_else(|_| self.tools_home.clone());
        Command::new(home.join("bin").join(name))
    }
}

fn candidates() -> impl Iterator<Item = PathBuf> {
    let java_home = env::var_os("JAVA_HOME").map(PathBuf::from);
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = path.into_iter().filter_map(|folder| {
        let java = folder.join("java").canonicalize().ok()?;
        Some(java.parent()?.parent()?.to_owned())
    });
    let system = ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/Library/Java/JavaVirtualMachines"];
    let personal =
        [".sdkman/candidates/java", ".jdks"].into_iter().filter_map(|name| Some(env::home_dir()?.join(name)));
    let installed = system.into_iter().map(PathBuf::from).chain(personal).flat_map(|folder| {
        let mut homes: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        homes.sort();
        homes.into_iter().rev().flat_map(|home| [home.join("Contents/Home"), home.join("lib/jvm"), home])
    });
    java_home.into_iter().chain(on_path).chain(installed)
}
