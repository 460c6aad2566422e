//! The user's cache, which anyone may delete between builds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{env, fs};

use crate::Error;

/// A folder in the cache, made if need be.
pub fn cache_folder(name: &str) -> Result<PathBuf, Error> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = variable("RIMAGE_CACHE").or_else(|| Some(shared()?.join("rimage")));
    let path = cache.ok_or(Error::NoHome)?.join(name);
    fs::create_dir_all(&path).and_then(|()| std::path::absolute(&path)).map_err(|cause| Error::Cache { path, cause })
}

/// Names a cached product by what it is made from.
pub fn fingerprint(inputs: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
