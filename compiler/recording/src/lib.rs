//! Reachability metadata as a set of facts, which the tracing agent and `rimage configure` merge, filter and write.
//!
//! A fact keeps the spelling that it has in a file. The crate `rimage-metadata` decides what it means for an image.

mod facts;
mod filter;
mod folder;
mod origins;
mod read;
mod write;

use std::fmt::Display;
use std::path::Path;
use std::{fs, io};

pub use facts::{Fact, Facts, Flag, Method, Type, Use, literal_glob};
pub use filter::Filter;
pub use folder::{Folder, Products, Start, write_atomically};
pub use origins::{CallTree, Conditions};
pub use read::FILE_NAMES;

pub const METADATA_FILE: &str = "reachability-metadata.json";
pub const PARTIAL_FILE: &str = "partial-config-with-origins.json";
const ORIGINS_FILE: &str = "configuration-with-origins.txt";
const PATTERNS_FILE: &str = "resource-config.json";

/// An error message that names the file concerned.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

impl Error {
    fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error(format!("cannot {action} {}: {cause}", path.display()))
    }

    fn malformed(file: impl Display) -> impl FnOnce(String) -> Error {
        move |cause| Error(format!("{file}: {cause}\n  fix: correct the file, or generate it again"))
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(Error::io("read", path))
}
