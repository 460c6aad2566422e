//! Embeds the runtime: its compiled Java half, and the sources of its Rust half with their dependencies.
//! Also embeds the tracing agent.
//!
//! Each product is made again only if its own inputs have changed.

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rimage_jdk::{Jdk, files_under};

const RUST_CRATES: [&str; 13] = [
    "rt-static",
    "rt-bare",
    "rt-darwin",
    "rt-core",
    "rt-core/abi",
    "rt-core/classfile",
    "rt-core/desktop",
    "rt-core/fonts",
    "rt-core/isolation",
    "rt-core/loader",
    "rt-core/zip",
    "rt-posix",
    "rt-posix/linux",
];

fn main() {
    if let Err(error) = embed() {
        format!("{error:#}").lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn embed() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut halves = String::new();
    for (platform, _) in rimage_jdk::PLATFORMS {
        let mut sources = Vec::new();
        for folder in rimage_jdk::runtime_source_folders(&root, platform) {
            sources.extend(watched(&folder)?);
        }
        let list = out.join(platform).with_extension("rs");
        make(&list, &root, &sources, |list| compile_java(&root, platform, &out.join(platform), list))?;
        writeln!(halves, "({platform:?}, include!({list:?})),")?;
    }
    fs::write(out.join("classes.rs"), format!("&[{halves}]"))?;

    let mut agent_sources = [watched(&root.join("Cargo.toml"))?, watched(&root.join("Cargo.lock"))?].concat();
    for folder in
        ["compiler/agent", "compiler/jdk", "compiler/recording", "compiler/schema", "rt-core/abi", "rt-core/classfile"]
    {
        agent_sources.extend(watched(&root.join(folder).join("Cargo.toml"))?);
        agent_sources.extend(watched(&root.join(folder).join("src"))?);
    }
    make(&out.join("agent"), &root, &agent_sources, |library| build_agent(&root, &out, library))?;

    let lock = watched(&root.join("rt-static/Cargo.lock"))?;
    make(&out.join("dependencies.zip"), &root, &lock, |archive| vendor(&root, &out.join("vendor"), archive))?;

    let mut rust_sources = lock;
    for folder in RUST_CRATES {
        rust_sources.extend(watched(&root.join(folder).join("Cargo.toml"))?);
        rust_sources.extend(watched(&root.join(folder).join("src"))?);
    }
    let hash =
        make(&out.join("sources.zip"), &root, &rust_sources, |archive| pack_sources(&root, &rust_sources, archive))?;
    println!("cargo::rustc-env=RUNTIME_SOURCE_HASH={hash}");
    Ok(())
}

/// The files at or under `path`, any change to which runs this script again.
fn watched(path: &Path) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", path.display());
    Ok(files_under(path)?)
}

/// Calls `recipe` unless `product` was made from the same inputs. Returns their hash.
fn make(product: &Path, root: &Path, inputs: &[PathBuf], recipe: impl FnOnce(&Path) -> Result<()>) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    include_str!("build.rs").hash(&mut hasher);
    for input in inputs {
        (input.strip_prefix(root)?, fs::read(input)?).hash(&mut hasher);
    }
    let (hash, stamp) = (format!("{:016x}", hasher.finish()), product.with_extension("hash"));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&hash) {
        fs::write(&stamp, "")?;
        recipe(product)?;
        fs::write(&stamp, &hash)?;
    }
    Ok(hash)
}

/// Writes to `list` a Rust expression that holds each class's name and bytes.
fn compile_java(root: &Path, platform: &str, classes: &Path, list: &Path) -> Result<()> {
    if classes.exists() {
        fs::remove_dir_all(classes)?;
    }
    let jdk = Jdk::find(None).context("building rimage needs a JDK 25; `cargo xtask setup` installs one")?;
    rimage_jdk::compile_runtime(&jdk, root, platform, classes)?;
    let mut entries = String::new();
    for file in files_under(classes)? {
        writeln!(entries, "({:?}, include_bytes!({file:?})),", file.strip_prefix(classes)?.with_extension(""))?;
    }
    Ok(fs::write(list, format!("&[{entries}]"))?)
}

/// Cargo cannot depend on a cdylib, so a second cargo builds it, in a folder that all profiles share.
fn build_agent(root: &Path, out: &Path, library: &Path) -> Result<()> {
    let (target, folder) = (env::var("TARGET")?, out.ancestors().nth(4).unwrap_or(out).join("embedded-agent"));
    let mut cargo = Command::new(env::var("CARGO")?);
    // Under clippy, the wrapper would lint in place of compiling.
    cargo.current_dir(root).env_remove("RUSTC_WORKSPACE_WRAPPER").env("CARGO_BUILD_BUILD_DIR", &folder);
    cargo.args(["build", "--locked", "--package", "rimage-agent", "--profile", "agent", "--target", &target]);
    let run = cargo.arg("--target-dir").arg(&folder).output()?;
    ensure!(run.status.success(), "cannot build the agent:\n{}", String::from_utf8_lossy(&run.stderr));
    let suffix = if env::var("CARGO_CFG_TARGET_VENDOR")? == "apple" { "dylib" } else { "so" };
    fs::copy(folder.join(target).join("agent/librimage_agent").with_extension(suffix), library)?;
    Ok(())
}

fn vendor(root: &Path, folder: &Path, archive: &Path) -> Result<()> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["vendor", "--locked", "--respect-source-config", "--manifest-path"]);
    let run = cargo.arg(root.join("rt-static/Cargo.toml")).arg(folder).output()?;
    ensure!(run.status.success(), "cargo vendor failed:\n{}", String::from_utf8_lossy(&run.stderr));
    pack(files_under(folder)?.iter().map(|file| Ok((file.strip_prefix(folder)?, fs::read(file)?))), archive)
}

/// Packs `rt-static` at the top and the other crates beneath it. Cargo hashes the absolute path of a crate outside the
/// workspace's folder into its symbols, and an image would then depend on where its runtime was built.
fn pack_sources(root: &Path, files: &[PathBuf], archive: &Path) -> Result<()> {
    let entries = files.iter().map(|file| {
        let name = file.strip_prefix(root)?;
        let name = name.strip_prefix("rt-static").unwrap_or(name);
        if name != "Cargo.toml" {
            return Ok((name, fs::read(file)?));
        }
        let workspace = format!("[workspace]\nexclude = {RUST_CRATES:?}");
        Ok((name, fs::read_to_string(file)?.replace("\"../", "\"").replace("[workspace]", &workspace).into_bytes()))
    });
    pack(entries, archive)
}

fn pack<'a>(entries: impl Iterator<Item = Result<(&'a Path, Vec<u8>)>>, archive: &Path) -> Result<()> {
    let mut zip = zip::ZipWriter::new(fs::File::create(archive)?);
    for entry in entries {
        let (name, bytes) = entry?;
        zip.start_file_from_path(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(())
}
