//! A jar, read entry by entry. A multi-release jar answers as it would on JDK 25.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Error, Manifest};

/// The releases whose folders under `META-INF/versions` count, as in `java.util.jar.JarFile`.
const RELEASES: std::ops::RangeInclusive<u32> = 8..=25;

pub(crate) struct Jar {
    path: PathBuf,
    archive: Mutex<ZipArchive<BufReader<File>>>,
    pub manifest: Manifest,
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
        let mut jar = Jar { path: path.into(), archive: Mutex::new(archive), manifest: Manifest::default() };
        jar.manifest = Manifest::parse(&jar.read_entry("META-INF/MANIFEST.MF")?.unwrap_or_default());
        Ok(jar)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        if self.manifest.is_multi_release() && !name.starts_with("META-INF/") {
            for release in RELEASES.rev() {
                if let Some(bytes) = self.read_entry(&format!("META-INF/versions/{release}/{name}"))? {
                    return Ok(Some(bytes));
                }
            }
        }
        self.read_entry(name)
    }

    /// The files that [`Jar::read`] finds.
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
        let mut entry = match archive.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(bad)?,
        };
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).map_err(|cause| bad(cause.into()))?;
        Ok(Some(bytes))
    }
}
