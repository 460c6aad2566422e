//! Reads a jar entry by entry. A multi-release jar gives the entries that it would on JDK 25.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use zip::result::ZipError;
use zip::{DateTime, ExtraField, ZipArchive};

use crate::{Error, Manifest};

/// The releases whose folders under `META-INF/versions` are searched, as in `java.util.jar.JarFile`.
const RELEASES: std::ops::RangeInclusive<u32> = 8..=25;

pub(crate) const MANIFEST: &str = "META-INF/MANIFEST.MF";

pub(crate) struct Jar {
    path: PathBuf,
    archive: Mutex<ZipArchive<BufReader<File>>>,
    pub manifest: Manifest,
}

fn seconds_since_1970(time: DateTime) -> Option<i64> {
    Some(humantime::parse_rfc3339_weak(&time.to_string()).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs() as i64)
}

impl Manifest {
    pub fn of_jar(path: &Path) -> Result<Manifest, Error> {
        Ok(Jar::open(path)?.manifest)
    }
}

impl Jar {
    pub fn open(path: &Path) -> Result<Jar, Error> {
        let file = File::open(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        let archive = ZipArchive::new(BufReader::new(file))
            .map_err(|cause| Error::BadJar { path: path.into(), cause: cause.to_string() })?;
        // As in `JarFile`, the manifest's name is matched without regard to case.
        let manifest = archive.file_names_raw().filter(|name| name.eq_ignore_ascii_case(MANIFEST.as_bytes())).last();
        let manifest = String::from_utf8_lossy(manifest.unwrap_or(MANIFEST.as_bytes())).into_owned();
        let mut jar = Jar { path: path.into(), archive: Mutex::new(archive), manifest: Manifest::default() };
        jar.manifest = Manifest::parse(&jar.read_entry(&manifest)?.unwrap_or_default());
        Ok(jar)
    }

    /// Returns the name of the entry that provides a file, which in a multi-release jar may be a versioned entry.
    fn versioned(&self, name: &str) -> String {
        if !self.manifest.is_multi_release() || name.starts_with("META-INF/") {
            return name.to_owned();
        }
        let archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let mut candidates = RELEASES.rev().map(|release| format!("META-INF/versions/{release}/{name}"));
        candidates.find(|entry| archive.index_for_name(entry).is_some()).unwrap_or_else(|| name.to_owned())
    }

    pub fn has(&self, name: &str) -> bool {
        let file = self.versioned(name);
        self.archive.lock().unwrap_or_else(PoisonError::into_inner).index_for_name(&file).is_some()
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.read_entry(&self.versioned(name))
    }

    /// Returns when a file or folder was modified, in seconds since 1970. A time without a zone is read as UTC.
    pub fn time(&self, name: &str) -> Option<i64> {
        let file = self.versioned(name);
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let index = archive.index_for_name(&file).or_else(|| archive.index_for_name(&format!("{name}/")))?;
        let entry = archive.by_index_raw(index).ok()?;
        let extended = entry.extra_data_fields().find_map(|field| match field {
            ExtraField::ExtendedTimestamp(times) => times.mod_time(),
            _ => None,
        });
        extended.map(i64::from).or_else(|| entry.last_modified().and_then(seconds_since_1970))
    }

    /// Returns the names of the files that [`Jar::read`] can find.
    pub fn names(&self) -> Vec<String> {
        let archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let unversioned = |name: &str| {
            let (release, rest) = name.strip_prefix("META-INF/versions/")?.split_once('/')?;
            (self.manifest.is_multi_release() && RELEASES.contains(&release.parse().ok()?)).then(|| rest.to_owned())
        };
        let files = archive.file_names().flatten().filter(|name| !name.ends_with('/'));
        files.map(|name| unversioned(&name).unwrap_or_else(|| name.into_owned())).collect()
    }

    fn read_entry(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let bad = |cause: ZipError| Error::BadJar { path: self.path.clone(), cause: format!("{name}: {cause}") };
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = match archive.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(bad)?,
        };
        // Inflating stops at the size that the entry declares.
        let size = entry.size();
        match rimage_input::read_within(entry.take(size.saturating_add(1)), size, crate::size_limit(name)) {
            Ok(bytes) if bytes.len() as u64 == size => Ok(Some(bytes)),
            Ok(_) => Err(bad(io::Error::other("it has another size than it declares").into())),
            Err(cause) if cause.kind() == ErrorKind::FileTooLarge => {
                Err(Error::Io { path: format!("{}!/{name}", self.path.display()).into(), cause })
            }
            Err(cause) => Err(bad(cause.into())),
        }
    }
}
