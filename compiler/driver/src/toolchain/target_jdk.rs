//! Installs the class library of another operating system, from a Temurin download or from a local JDK.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rimage_jdk::{FEATURE_RELEASE, Jdk, System, files_under};
use rimage_target::{Isa, Target};
use serde::Deserialize;
use sha2::{Digest, Sha256};

/// This variable may name a mirror of [`API`].
const API_VARIABLE: &str = "RIMAGE_ADOPTIUM_API";
const API: &str = "https://api.adoptium.net";

/// The most bytes that an archive may unpack to.
const LARGEST_JDK: u64 = 4 << 30;

#[derive(Deserialize)]
struct Asset {
    binary: Binary,
}

#[derive(Deserialize)]
struct Binary {
    package: Package,
}

#[derive(Deserialize)]
struct Package {
    link: String,
    /// SHA-256, in hexadecimal.
    checksum: String,
    size: u64,
}

pub fn system_of(target: &Target) -> System {
    if target.runtime.is_darwin() { System::Darwin } else { System::Linux }
}

/// Installs the library. An installed library is replaced only once the new one is complete and has been checked.
pub fn install(target: &Target, from: Option<&Path>) -> Result<()> {
    let system = system_of(target);
    let destination = system.installed_home()?;
    let work = tempfile::tempdir_in(destination.parent().unwrap_or(&destination))?;
    let (source, origin) = match from {
        Some(path) => (path.to_owned(), path.display().to_string()),
        None => download(target, &work.path().join("download"))?,
    };
    let unpacked = if source.is_dir() { source } else { unpack(&source, work.path().join("unpacked"), &origin)? };
    let library = walkdir::WalkDir::new(&unpacked).max_depth(6).sort_by_file_name().into_iter().flatten();
    let home = library.map(|entry| entry.into_path()).find(|home| home.join("lib/modules").is_file());
    let home = home.with_context(|| format!("{origin} holds no JDK: it has no lib/modules\n  fix: name a JDK 25"))?;
    let found = Jdk::open(&home, "--from").with_context(|| format!("cannot use {origin}"))?.system();
    ensure!(found == system, "{origin} is a JDK for {found}, but {} needs one for {system}", target.name);

    let staged = work.path().join("home");
    copy_data(&home, &staged).with_context(|| format!("cannot copy {origin} to {}", destination.display()))?;
    let release = fs::read_to_string(home.join("release"))?;
    fs::write(staged.join("release"), format!("OS_NAME=\"{}\"\n{release}", system.release_name()))?;
    if destination.exists() {
        fs::rename(&destination, work.path().join("replaced"))?;
    }
    Ok(fs::rename(staged, destination)?)
}

/// Copies the files that a build reads, which leaves out programs and native libraries.
fn copy_data(home: &Path, to: &Path) -> Result<()> {
    for folder in ["conf", "lib"].map(|name| home.join(name)).iter().filter(|folder| folder.is_dir()) {
        for file in files_under(folder)? {
            if !file
                .extension()
                .is_some_and(|it| ["dylib", "so", "jsa", "zip", "sym"].iter().any(|unused| it == *unused))
            {
                let copy = to.join(file.strip_prefix(home)?);
                fs::create_dir_all(copy.parent().unwrap_or(to))?;
                io::copy(&mut File::open(&file)?, &mut File::create(copy)?)?;
            }
        }
    }
    Ok(())
}

fn unpack(archive: &Path, folder: PathBuf, origin: &str) -> Result<PathBuf> {
    let extract = || -> Result<()> {
        let (mut file, mut magic) = (File::open(archive)?, [0; 2]);
        file.read_exact(&mut magic).and_then(|()| file.rewind())?;
        match &magic {
            b"PK" => unpack_zip(file, &folder)?,
            [0x1f, 0x8b] => unpack_tar(file, &folder)?,
            _ => bail!("it is neither a zip file nor a .tar.gz\n  fix: name one of those, or an unpacked JDK"),
        }
        Ok(())
    };
    extract().with_context(|| format!("cannot unpack {origin}"))?;
    Ok(folder)
}

fn unpack_zip(file: File, folder: &Path) -> Result<()> {
    let mut zip = zip::ZipArchive::new(file)?;
    let mut total = 0;
    for index in 0..zip.len() {
        count(&mut total, zip.by_index_raw(index)?.size())?;
    }
    Ok(zip.extract(folder)?)
}

fn unpack_tar(file: File, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    let mut total = 0;
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(file)).entries()? {
        let mut entry = entry?;
        count(&mut total, entry.size())?;
        // Directory entries are skipped. Folders are created for the files in them, so their recorded modes do not
        // matter.
        let is_inside = entry.header().entry_type().is_dir() || entry.unpack_in(folder)?;
        ensure!(is_inside, "its entry {} leads out of the folder", entry.path()?.display());
    }
    Ok(())
}

fn count(total: &mut u64, size: u64) -> Result<()> {
    *total = total.saturating_add(size);
    ensure!(*total <= LARGEST_JDK, "it holds more than {} GiB", LARGEST_JDK >> 30);
    Ok(())
}

/// Downloads the target's JDK, and returns the file and its URL.
fn download(target: &Target, path: &Path) -> Result<(PathBuf, String)> {
    let api = std::env::var(API_VARIABLE).unwrap_or_else(|_| API.into());
    let os = if system_of(target) == System::Darwin { "mac" } else { "linux" };
    let architecture = if target.isa == Isa::X86_64 { "x64" } else { "aarch64" };
    let query = format!(
        "{}/v3/assets/latest/{FEATURE_RELEASE}/hotspot?os={os}&architecture={architecture}\
         &image_type=jdk&vendor=eclipse",
        api.trim_end_matches('/')
    );
    let mut answer = Vec::new();
    fetch(&query, &mut answer)?;
    let assets: Vec<Asset> =
        serde_json::from_slice(&answer).with_context(|| format!("cannot read the answer of {query}"))?;
    let Package { link, checksum, size } =
        assets.into_iter().next().with_context(|| format!("{query} lists no JDK"))?.binary.package;

    eprintln!("Downloading {link}");
    let style =
        ProgressStyle::with_template("{bar:40} {bytes}/{total_bytes}, {eta} left").expect("the template is valid");
    let bar = ProgressBar::new(size).with_style(style);
    fetch(&link, &mut bar.wrap_write(File::create(path)?))?;
    bar.finish_and_clear();
    let actual = hex::encode(Sha256::digest(fs::read(path)?));
    ensure!(
        actual.eq_ignore_ascii_case(&checksum),
        "{link} has the SHA-256 checksum {actual}, but should have {checksum}\n  fix: run the command again"
    );
    Ok((path.into(), link))
}

fn fetch(url: &str, output: &mut dyn io::Write) -> Result<()> {
    const FIX: &str = "download a JDK 25 for that system yourself, and name it with --from";
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--silent", "--show-error", "--location", "--globoff", "--connect-timeout", "30"]);
    curl.args(["--proto", "=https,http", "--proto-redir", "=https", "--url", url]);
    let curl = curl.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut curl = curl.map_err(|cause| anyhow::anyhow!("cannot run curl: {cause}\n  fix: install it, or {FIX}"))?;
    let copied = io::copy(&mut curl.stdout.take().expect("it is piped"), output);
    let run = curl.wait_with_output()?;
    copied.with_context(|| format!("cannot save {url}"))?;
    let cause = String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "cannot download {url}: {}\n  fix: try again, or {FIX}", cause.trim_end());
    Ok(())
}
