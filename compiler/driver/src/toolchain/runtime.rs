//! The embedded runtime. Its Java classes are ready to use, and its Rust sources are compiled offline into an archive
//! when a target is first used.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rimage_classpath::RuntimeClasses;
use rimage_jdk::{cache_folder, cached, fingerprint};
use rimage_target::Target;

use crate::progress::Progress;

const ARCHIVE: &str = "librimage_rt.a";
const API_JAR: &str = "rimage-api.jar";

type Named<T> = &'static [(&'static str, T)];

/// The runtime's class files, by platform and then by name.
const CLASSES: Named<Named<&[u8]>> = include!(concat!(env!("OUT_DIR"), "/classes.rs"));
const SOURCES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sources.zip"));
const DEPENDENCIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/dependencies.zip"));

pub fn classes(target: &Target) -> RuntimeClasses {
    let half = CLASSES.iter().find(|(platform, _)| *platform == target.runtime.java_half());
    RuntimeClasses::embedded(half.expect("every platform has a Java half").1)
}

const API_PACKAGES: [&str; 4] =
    ["rimage/api/", "org/graalvm/word/", "org/graalvm/nativeimage/", "com/oracle/svm/core/annotate/"];

/// Returns a jar in the cache with the API classes that programs may call.
pub fn api_jar() -> Result<PathBuf> {
    // The API classes are the same on every platform.
    let classes: Vec<_> =
        CLASSES[0].1.iter().filter(|(name, _)| API_PACKAGES.iter().any(|it| name.starts_with(it))).collect();
    let folder = cache_folder("api")?.join(fingerprint(&classes));
    let write = |output: &Path| -> Result<()> {
        let mut jar = zip::ZipWriter::new(File::create(output.join(API_JAR))?);
        for (name, bytes) in classes {
            jar.start_file(format!("{name}.class"), zip::write::SimpleFileOptions::default())?;
            jar.write_all(bytes)?;
        }
        Ok(jar.finish().map(drop)?)
    };
    cached(&folder, API_JAR, write).with_context(|| format!("cannot write {}", folder.join(API_JAR).display()))?;
    Ok(folder.join(API_JAR))
}

/// How the names start of the functions that need [`Variant::has_desktop`].
pub const DESKTOP_PREFIX: &str = "rt_desktop_";

/// Each target has several archives, so that only a program that needs the optional natives waits for them to compile.
#[derive(Clone, Copy)]
pub struct Variant {
    pub has_desktop: bool,
    pub is_open: bool,
}

impl Variant {
    pub const PLAIN: Variant = Variant { has_desktop: false, is_open: false };

    fn features(self, target: &Target) -> String {
        let [desktop, open] =
            [(self.has_desktop, ",desktop"), (self.is_open, ",open")].map(|(has, name)| if has { name } else { "" });
        format!("{}{desktop}{open}", target.runtime.feature())
    }

    fn stage(self) -> &'static str {
        match (self.has_desktop, self.is_open) {
            (true, _) => "Building the runtime for JPEG and fonts (once for each target)",
            (_, true) => "Building the runtime for open images (once for each target)",
            _ => "Building the runtime (once for each target)",
        }
    }
}

/// Returns the target's runtime archive: the prebuilt one that came with this program, or else one built in the cache.
pub fn archive(target: &Target, variant: Variant, progress: &Progress) -> Result<PathBuf> {
    if let Some(archive) = prebuilt(target, variant) {
        return Ok(archive);
    }
    let cache = cache_folder("runtime")?;
    let toolchain = rust_tool(&cache, "rustc", &["--version"])?;
    let inputs = (env!("RUNTIME_SOURCE_HASH"), toolchain, variant.features(target), &target.rust_flags);
    let folder = cache.join(format!("{}-{}", target.rust_target, fingerprint(inputs)));
    cached(&folder, ARCHIVE, |output| {
        let build = || build_archive(target, variant, &output.with_file_name(""), &output.join(ARCHIVE));
        progress.stage(variant.stage(), build)
    })?;
    Ok(folder.join(ARCHIVE))
}

/// Returns where the release tarball keeps the target's archive. Specs that agree in the hashed keys share one archive.
fn bundled_path(target: &Target, variant: Variant) -> Result<PathBuf> {
    let inputs = (env!("RUNTIME_SOURCE_HASH"), variant.features(target), &target.rust_flags);
    let folder = format!("../lib/runtimes/{}-{}", target.rust_target, fingerprint(inputs));
    Ok(std::env::current_exe()?.canonicalize()?.with_file_name(folder).join(ARCHIVE))
}

fn prebuilt(target: &Target, variant: Variant) -> Option<PathBuf> {
    // The tarball has one archive for open images.
    let variant = Variant { has_desktop: variant.has_desktop || variant.is_open, ..variant };
    bundled_path(target, variant).ok().filter(|path| path.is_file())
}

pub fn is_prebuilt(target: &Target) -> bool {
    prebuilt(target, Variant::PLAIN).is_some()
}

/// Stores the target's archives beside this program, where they count as prebuilt.
pub fn bundle(target: &Target, progress: &Progress) -> Result<()> {
    let open = (target.runtime.feature() != "bare").then_some(Variant { has_desktop: true, is_open: true });
    [Variant::PLAIN, Variant { has_desktop: true, is_open: false }].into_iter().chain(open).try_for_each(|variant| {
        let (bytes, path) = (fs::read(archive(target, variant, progress)?)?, bundled_path(target, variant)?);
        (fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, bytes)))
            .with_context(|| format!("cannot write {}", path.display()))
    })
}

/// Whether the Rust toolchain has `core` for the target.
pub fn has_rust_library(target: &Target) -> Result<bool> {
    let arguments = ["--print", "target-libdir", "--target", &target.rust_target];
    Ok(Path::new(rust_tool(&cache_folder("runtime")?, "rustc", &arguments)?.trim_end()).is_dir())
}

pub fn install_rust_library(target: &Target) -> Result<()> {
    rust_tool(&cache_folder("runtime")?, "rustup", &["target", "add", &target.rust_target]).map(drop)
}

fn build_archive(target: &Target, variant: Variant, scratch: &Path, archive: &Path) -> Result<()> {
    ensure!(
        has_rust_library(target)?,
        "the target {0} needs Rust's core library for {1}\n  fix: rimage target add {0}",
        target.name,
        target.rust_target
    );
    let work = tempfile::tempdir_in(scratch)?;
    let root = work.path().canonicalize()?;
    zip::ZipArchive::new(Cursor::new(SOURCES))?.extract(&root)?;
    zip::ZipArchive::new(Cursor::new(DEPENDENCIES))?.extract(root.join("vendor"))?;
    let flags = [&target.rust_flags[..], &[format!("--remap-path-prefix={}=", root.display())]].concat();

    let mut cargo = Command::new("cargo");
    cargo.current_dir(&root).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("CARGO_INCREMENTAL", "0");
    cargo.args(["build", "--quiet", "--release", "--frozen"]);
    cargo.args([
        "--config",
        "source.crates-io.replace-with='embedded'",
        "--config",
        "source.embedded.directory='vendor'",
    ]);
    cargo.args(["--target", &target.rust_target, "--features", &variant.features(target), "--target-dir", "target"]);
    output_of(&mut cargo).with_context(|| format!("cannot build the runtime for {}", target.name))?;
    Ok(fs::rename(root.join("target").join(&target.rust_target).join("release").join(ARCHIVE), archive)?)
}

/// Runs a Rust tool in `folder`, so that a `rust-toolchain.toml` in the user's project does not choose the toolchain.
fn rust_tool(folder: &Path, tool: &str, arguments: &[&str]) -> Result<String> {
    output_of(Command::new(tool).current_dir(folder).args(arguments))
}

fn output_of(command: &mut Command) -> Result<String> {
    let tool = command.get_program().display().to_string();
    let run = command.output().map_err(|cause| {
        anyhow::anyhow!(
            "cannot run {tool}: {cause}\n  fix: install Rust with rustup; it compiles and links the runtime"
        )
    })?;
    ensure!(run.status.success(), "{tool} failed:\n{}", String::from_utf8_lossy(&run.stderr).trim_end());
    Ok(String::from_utf8_lossy(&run.stdout).into_owned())
}
