//! Outputs are written in a staging folder beside their destination and then renamed, so that no reader ever sees a
//! half-written file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

const PREFIX: &str = ".rimage";
/// This file is created once the staging folder is locked. A folder that has the file but is not locked was left by a
/// killed build.
const MARK: &str = "rimage-staging";

pub struct Staging {
    folder: TempDir,
    _lock: File,
}

impl Staging {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

pub fn staging_folder(output: &Path, inputs: &[PathBuf]) -> Result<Staging> {
    if let Ok(existing) = output.canonicalize() {
        let name = output.display();
        ensure!(existing.is_file(), "the output {name} is a folder or a device\n  fix: name a file with -o");
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
            bail!("the output {name} is one of the inputs\n  fix: name another file with -o");
        }
    }
    let parent = Path::new(".").join(output.parent().unwrap_or(output));
    let create = || -> io::Result<Staging> {
        fs::create_dir_all(&parent)?;
        remove_abandoned(&parent);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(&parent)?;
        let lock = File::open(folder.path())?;
        // Some file systems have no locks. A folder there gets no mark, so other builds never remove it.
        if lock.try_lock().is_ok() {
            File::create(folder.path().join(MARK))?;
        }
        Ok(Staging { folder, _lock: lock })
    };
    create().with_context(|| format!("cannot write {}", output.display()))
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let folder = entry.path();
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX) && folder.join(MARK).is_file();
        if is_ours && File::open(&folder).is_ok_and(|lock| lock.try_lock().is_ok()) {
            _ = fs::remove_dir_all(folder);
        }
    }
}

/// Calls `link` to write `file`. lld replaces each `%` in an output path by a random digit, so for such a path it links
/// into a temporary folder, and the result is copied.
pub fn for_linker<T>(file: &Path, link: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    if !std::path::absolute(file)?.to_string_lossy().contains('%') {
        return link(file);
    }
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    let elsewhere = folder.path().join(file.file_name().unwrap_or_default());
    let outcome = link(&elsewhere)?;
    fs::copy(elsewhere, file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(outcome)
}

/// Moves a staged file to its destination. The file is flushed first, because some file systems report a full disk only
/// then.
pub fn publish(staged: &Path, output: &Path) -> Result<()> {
    (File::open(staged).and_then(|file| file.sync_data()))
        .and_then(|()| fs::rename(staged, output))
        .with_context(|| format!("cannot write {}", output.display()))
}
