//! Turns a Spring Boot executable archive, whose launcher loads classes from nested jars, into an ordinary class path.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::{env, iter};

use anyhow::{Context, Result, ensure};
use rimage_classpath::{Jdk, Manifest};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::progress::Progress;

const LAUNCHERS: &str = "org.springframework.boot.loader.";
const PROCESSOR: &str = "org.springframework.boot.SpringApplicationAotProcessor";
const MANIFEST: &str = "META-INF/MANIFEST.MF";
/// The launcher provides this service for its nested jars.
const LAUNCHER_SERVICE: &str = "META-INF/services/java.nio.file.spi.FileSystemProvider";
const MOST_BYTES: u128 = 4 << 30;

pub struct Unpacked {
    /// A jar of the application's own files, which names its main class, and then the libraries.
    pub paths: Vec<PathBuf>,
    /// Whether Spring has generated metadata, which counts on lookups failing as they do on GraalVM.
    pub has_metadata: bool,
    _folder: TempDir,
}

/// Returns `None` for any other input.
pub fn unpack(input: Option<&PathBuf>, jdk: &Jdk, progress: &Progress) -> Result<Option<Unpacked>> {
    let Some(archive) = input.filter(|path| path.is_file()) else { return Ok(None) };
    let manifest = Manifest::of_jar(archive)?;
    let is_launcher = manifest.main_class().is_some_and(|class| class.starts_with(LAUNCHERS));
    let Some(start) = manifest.attribute("Start-Class").filter(|_| is_launcher) else { return Ok(None) };
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    let mut paths = split(archive, &manifest, start, folder.path())
        .with_context(|| format!("cannot unpack the Spring Boot archive {}", archive.display()))?;

    let is_processed = manifest.attribute("Spring-Boot-Native-Processed") == Some("true");
    let needs_processing = !is_processed && paths.iter().any(|jar| has_processor(jar));
    if needs_processing {
        let process = || process(&paths, start, jdk, &folder.path().join("generated"));
        let generated = (progress.stage("Running Spring's ahead-of-time processing", process))
            .with_context(|| format!("Spring cannot process {} ahead of time", archive.display()))?;
        paths.insert(1, generated);
    }
    Ok(Some(Unpacked { paths, has_metadata: is_processed, _folder: folder }))
}

fn open(jar: &Path) -> Result<ZipArchive<BufReader<File>>> {
    Ok(ZipArchive::new(BufReader::new(File::open(jar)?))?)
}

fn has_processor(jar: &Path) -> bool {
    open(jar).is_ok_and(|jar| jar.index_for_name(&format!("{}.class", PROCESSOR.replace('.', "/"))).is_some())
}

/// Writes the jars into the folder. Each library gets a subfolder of its own, so no entry's name decides where it goes.
fn split(archive: &Path, manifest: &Manifest, start: &str, folder: &Path) -> Result<Vec<PathBuf>> {
    let prefix = |key, default| format!("{}/", manifest.attribute(key).unwrap_or(default).trim_end_matches('/'));
    let (classes, jars) =
        (prefix("Spring-Boot-Classes", "BOOT-INF/classes"), prefix("Spring-Boot-Lib", "BOOT-INF/lib"));
    let provided_jars = format!("{}-provided/", jars.trim_end_matches('/'));
    let mut paths = vec![folder.join(archive.file_name().unwrap_or_default())];
    let (mut archive, mut own) = (open(archive)?, ZipWriter::new(BufWriter::new(File::create(&paths[0])?)));
    ensure!(archive.decompressed_size().is_none_or(|size| size <= MOST_BYTES), "it holds more than 4 GiB");

    own.start_file(MANIFEST, SimpleFileOptions::default())?;
    let kept = ["Implementation-Title", "Implementation-Version", "Implementation-Vendor", "Add-Opens", "Add-Exports"];
    let kept = kept.into_iter().filter_map(|key| Some((key, manifest.attribute(key)?)));
    iter::once(("Main-Class", start)).chain(kept).try_for_each(|(key, value)| writeln!(own, "{key}: {value}"))?;

    let mut written = std::collections::HashSet::from([MANIFEST.to_owned()]);
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let (name, size) = (entry.name()?.into_owned(), entry.size());
        let is_shared = name.starts_with("META-INF/") && name != LAUNCHER_SERVICE;
        if let Some(inner) = name.strip_prefix(&classes).or(is_shared.then_some(&name)) {
            if entry.is_file() && written.insert(inner.to_owned()) {
                own.raw_copy_file_rename(entry, inner)?;
            }
        } else if (name.starts_with(&jars) || name.starts_with(&provided_jars)) && name.ends_with(".jar") {
            let path = folder.join(index.to_string()).join(Path::new(&name).file_name().unwrap_or_default());
            fs::create_dir(path.with_file_name(""))?;
            io::copy(&mut entry.take(size), &mut File::create(&path)?)?;
            paths.push(path);
        }
    }
    own.finish()?.flush()?;
    Ok(paths)
}

/// In an image, Spring starts only from the code that its processor generates. Its build plugins run that processor for
/// a native build, and this does the same for an archive that was built without it. Returns a folder of classes.
fn process(paths: &[PathBuf], start: &str, jdk: &Jdk, folder: &Path) -> Result<PathBuf> {
    let (sources, classes) = (folder.join("sources"), folder.join("classes"));
    let mut java = jdk.tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(env::join_paths(paths)?).args([PROCESSOR, start]);
    let run = java.args([&sources, &classes, &classes]).args(["rimage", "application"]).output()?;
    let [out, errors] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(run.status.success(), "its processor says:\n{out}{}", errors.trim_end());
    let class_path = env::join_paths(paths.iter().chain([&classes]))?;
    let options = ["-proc:none".as_ref(), "-parameters".as_ref(), "-cp".as_ref(), class_path.as_os_str()];
    jdk.compile(&rimage_jdk::files_under(&sources)?, options, &classes)?;
    Ok(classes)
}
