//! Packs the release tarball, which needs only a JDK, and tests both ways to install rimage.

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rimage_jdk::Jdk;
use rimage_target::Target;

use crate::{cargo, run, spell};

const EMULATED: &str = "aarch64-unknown-linux-none";

fn name() -> String {
    format!("rimage-{}-{}-{}", env!("CARGO_PKG_VERSION"), consts::ARCH, consts::OS)
}

/// Writes the tarball, and returns its path. It holds the runtimes of `targets`, or of all targets if that list is
/// empty.
pub fn pack(targets: &[String]) -> Result<PathBuf> {
    run(&mut cargo("build --release --locked"))?;
    let built = std::path::absolute(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))?;
    let work = tempfile::tempdir_in(&built)?;
    let top = work.path().join(name());
    let copy = |from: &Path, to: &str| {
        let to = top.join(to);
        let copied = fs::create_dir_all(to.parent().unwrap_or(&top)).and_then(|()| fs::copy(from, to));
        copied.map(drop).with_context(|| format!("cannot copy {}", from.display()))
    };
    copy(&built.join("release/rimage"), "bin/rimage")?;
    for file in rimage_jdk::files_under("docs".as_ref())?
        .into_iter()
        .chain(["README.md", "CHANGELOG.md", "LICENSE"].map(Into::into))
    {
        copy(&file, &file.to_string_lossy())?;
    }

    // The linker looks for LLVM's library in ../lib.
    let toolchain = PathBuf::from(printed(Command::new("rustc").args(["--print", "sysroot"]))?);
    let libraries = PathBuf::from(printed(Command::new("rustc").args(["--print", "target-libdir"]))?);
    copy(&libraries.with_file_name("bin/rust-lld"), "bin/rust-lld")?;
    for file in fs::read_dir(toolchain.join("lib"))?.flatten() {
        let name = file.file_name().display().to_string();
        if name.starts_with("libLLVM") {
            copy(&file.path(), &format!("lib/{name}"))?;
        }
    }
    copy(&toolchain.join("share/doc/rust/COPYRIGHT.html"), "lib/RUST-COPYRIGHT.html")?;

    let all = || Target::built_in().into_iter().map(|target| target.name).collect();
    for target in if targets.is_empty() { all() } else { targets.to_vec() } {
        run(Command::new(top.join("bin/rimage")).args(["target", "bundle", &target]))?;
    }
    let (staged, tarball) = (work.path().join("tarball"), built.join(format!("dist/{}.tar.gz", name())));
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(fs::File::create(&staged)?, Default::default()));
    tar.mode(tar::HeaderMode::Deterministic);
    for file in rimage_jdk::files_under(&top)? {
        tar.append_path_with_name(&file, file.strip_prefix(work.path())?)?;
    }
    tar.into_inner()?.finish()?;
    fs::create_dir_all(built.join("dist")).and_then(|()| fs::rename(staged, &tarball))?;
    eprintln!("Wrote {}", tarball.display());
    Ok(tarball)
}

/// Unpacks the tarball in a temporary folder, and uses it without access to Rust.
pub fn check_tarball(tarball: &Path) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("rimage trial").tempdir()?;
    run(Command::new("tar").arg("-xzf").arg(tarball).arg("-C").arg(folder.path()))?;
    let (rimage, jdk) = (folder.path().join(name()).join("bin/rimage"), Jdk::find(None)?);
    let home = jdk.home().canonicalize()?;
    try_out(&rimage, folder.path(), |command| {
        command.env_clear().env("PATH", home.join("bin")).env("HOME", folder.path());
    })
}

/// Installs the last commit from a clone, deletes the clone and cargo's checkout of it, and then uses the installed
/// program.
pub fn check_cargo_install() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let clone = tempfile::Builder::new().prefix("rimage-trial").tempdir()?;
    run(Command::new("git").args(["clone", "--quiet", "."]).arg(clone.path()))?;
    let url = format!("file://{}", clone.path().display());
    run(cargo("install --locked --git").args([&url, "rimage", "--root"]).arg(folder.path()).current_dir(&folder))?;

    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let cargo_home = cargo_home.context("cargo has no home")?;
    let prefix = format!("{}-", clone.path().file_name().unwrap_or_default().display());
    for kind in ["git/checkouts", "git/db"] {
        for copy in fs::read_dir(cargo_home.join(kind))?.flatten() {
            if copy.file_name().to_string_lossy().starts_with(&prefix) {
                fs::remove_dir_all(copy.path())?;
            }
        }
    }
    clone.close()?;
    try_out(&folder.path().join("bin/rimage"), folder.path(), |command| {
        command.env("RIMAGE_CACHE", folder.path().join("cache"));
    })
}

/// Builds and runs an example. `confine` sets the environment of every command except the emulator.
fn try_out(rimage: &Path, folder: &Path, confine: impl Fn(&mut Command)) -> Result<()> {
    fs::copy("docs/examples/Hello.java", folder.join("Hello.java"))?;
    let confined = |arguments: &[&str]| {
        let mut command = Command::new(rimage);
        confine(command.current_dir(folder).args(arguments));
        printed(&mut command)
    };
    eprintln!("{}", confined(&["doctor"])?);
    confined(&[
        "agent",
        "--output-dir",
        "metadata",
        "--",
        &Jdk::find(None)?.home().join("bin/java").to_string_lossy(),
        "-version",
    ])?;
    ensure!(folder.join("metadata/reachability-metadata.json").is_file(), "the agent wrote no metadata");
    for target in [&*Target::host()?.name, EMULATED] {
        confined(&["build", "Hello.java", "--target", target, "-o", target])?;
        let text = printed(Command::new(rimage).arg("exec").arg(folder.join(target)))?;
        ensure!(text.starts_with("Hello"), "the image for {target} printed {text:?}");
        eprintln!("{target}: {text}");
    }
    Ok(())
}

/// Runs a command, and returns its standard output.
pub fn printed(command: &mut Command) -> Result<String> {
    let line = spell(command);
    let run = command.output().with_context(|| format!("cannot run `{line}`"))?;
    let [text, errors] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(run.status.success(), "`{line}` failed:\n{text}{errors}");
    Ok(text.trim_end().into())
}
