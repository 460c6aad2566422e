//! The user's cache. Builds may share it while they run, and it may be deleted or damaged between builds.

use std::fmt::Write;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::{Error, files_under};

/// The index file in a product's folder. Its first line is the checksum of the rest, which has a line with the checksum
/// and the name of each file.
const INDEX: &str = ".checksums";

/// Returns a folder in the cache, which is created if necessary.
pub fn cache_folder(name: &str) -> Result<PathBuf, Error> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = variable("RIMAGE_CACHE").or_else(|| Some(shared()?.join("rimage")));
    let path = cache.ok_or(Error::NoHome)?.join(name);
    fs::create_dir_all(&path).and_then(|()| std::path::absolute(&path)).map_err(|cause| Error::Cache { path, cause })
}

/// Hashes the inputs of a cached product into a name for it.
pub fn fingerprint(inputs: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Reads a file of the cached product in `folder`. Returns `None` if the product has no file of that name.
///
/// If the product is absent or damaged, `make` is called first, and writes the product's files into the folder that it
/// is given. It may use that folder's parent as scratch space. Builds that start together wait for the first one, and
/// then find its files.
pub fn cached<E: From<Error>>(
    folder: &Path,
    name: &str,
    make: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<Option<Vec<u8>>, E> {
    if let Ok(found) = read_checked(folder, name) {
        return Ok(found);
    }
    let failed = |cause| Error::Cache { path: folder.into(), cause };
    let lock = File::create(folder.with_added_extension("lock")).map_err(failed)?;
    lock.lock().map_err(failed)?;
    if let Ok(found) = read_checked(folder, name) {
        return Ok(found);
    }
    // This also removes whatever a killed build has left there.
    let work = folder.with_added_extension("work");
    _ = fs::remove_dir_all(&work);
    let staged = work.join("output");
    fs::create_dir_all(&staged).map_err(failed)?;
    let made = make(&staged).and_then(|()| Ok(install(&staged, folder).map_err(failed)?));
    _ = fs::remove_dir_all(&work);
    made?;
    Ok(read_checked(folder, name).map_err(failed)?)
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

fn read_checked(folder: &Path, name: &str) -> io::Result<Option<Vec<u8>>> {
    let damaged = || io::Error::other("a checksum is wrong");
    let index = fs::read_to_string(folder.join(INDEX))?;
    let (_, lines) = index.split_once('\n').filter(|it| it.0 == checksum(it.1.as_bytes())).ok_or_else(damaged)?;
    let Some((sum, _)) = lines.lines().filter_map(|line| line.split_once(' ')).find(|line| line.1 == name) else {
        return Ok(None);
    };
    let bytes = fs::read(folder.join(name))?;
    if checksum(&bytes) == sum { Ok(Some(bytes)) } else { Err(damaged()) }
}

/// Moves the staged files into the product's folder one by one, so that a concurrent build never finds a valid file
/// missing. The index is moved last.
fn install(staged: &Path, folder: &Path) -> io::Result<()> {
    if folder.is_file() {
        fs::remove_file(folder)?;
    }
    let replace = |file: &Path, name: &Path| {
        let destination = folder.join(name);
        fs::create_dir_all(destination.parent().unwrap_or(folder))?;
        if destination.is_dir() {
            fs::remove_dir_all(&destination)?;
        }
        fs::rename(file, destination)
    };
    let mut lines = String::new();
    for file in files_under(staged).map_err(io::Error::other)? {
        let name = file.strip_prefix(staged).map_err(io::Error::other)?;
        _ = writeln!(lines, "{} {}", checksum(&fs::read(&file)?), name.display());
        replace(&file, name)?;
    }
    fs::write(staged.join(INDEX), format!("{}\n{lines}", checksum(lines.as_bytes())))?;
    replace(&staged.join(INDEX), INDEX.as_ref())
}
