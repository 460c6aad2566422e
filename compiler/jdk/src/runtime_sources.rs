//! Finds and compiles the Java half of the runtime: `library/`, and a platform's own folders.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Jdk, files_under};

/// Each platform, with the layers that it adds to `library/`, lowest first. Each platform is compiled apart, because
/// `javac` copies its constants in `rimage.rt.abi` into the POSIX layer.
pub const PLATFORMS: &[(&str, &[&str])] = &[
    ("posix", &["rt-posix/java", "rt-posix/linux/java"]),
    ("bare", &["rt-posix/java", "rt-bare/java"]),
    ("darwin", &["rt-posix/java", "rt-darwin/java"]),
];

/// The folders of the source tree at `root` that hold a platform's Java half of the runtime.
pub fn runtime_source_folders(root: &Path, platform: &str) -> Vec<PathBuf> {
    let own = PLATFORMS.iter().filter(|(name, _)| *name == platform).flat_map(|(_, folders)| *folders);
    ["library"].iter().chain(own).map(|folder| root.join(folder)).collect()
}

/// Compiles a platform's Java half of the runtime into the folder `output`.
pub fn compile_runtime(jdk: &Jdk, root: &Path, platform: &str, output: &Path) -> Result<(), Error> {
    let mut sources = Vec::new();
    for folder in runtime_source_folders(root, platform) {
        sources.extend(files_under(&folder)?.into_iter().filter(|file| file.extension() == Some("java".as_ref())));
    }
    let path = root.join("library/javac.args");
    let options = fs::read_to_string(&path).map_err(|cause| Error::Io { path, cause })?;
    let options = options.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    jdk.compile(&sources, ["-Xlint:all", "-Werror"].into_iter().chain(options), output).map(drop)
}
