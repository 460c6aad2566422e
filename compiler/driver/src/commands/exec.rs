//! Runs an image in place of this process. If this machine cannot run it natively, the target's runner does.

use std::ffi::OsString;
use std::fs;
use std::io::Seek;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};

use rimage_target::Target;

/// At the start of a word of a runner's command, this placeholder stands for the cache folder.
pub const CACHE: &str = "{cache}/";

/// Replaces this process with the image, and so returns only on failure.
pub fn exec(image: &Path, arguments: &[OsString]) -> Result<()> {
    let target = target_of(image)?;
    // A bare name would be looked up on PATH, and a runner would take a leading dash for an option.
    let path = Path::new(".").join(image);
    if target.runs_natively() {
        bail!("cannot run {}: {}", image.display(), Command::new(path).args(arguments).exec());
    }
    let Some(runner) = target.runner.first() else {
        bail!("{} is built for {}, which names no runner for this machine", image.display(), target.name);
    };
    target.check_sysroot().map_err(|lack| anyhow!("cannot run {}: {runner} needs {lack}", image.display()))?;
    let mut words = target.runner_command(&path, arguments, input_size())?;
    for (word, original) in words.iter_mut().zip(&target.runner) {
        if let Some(name) = original.strip_prefix(CACHE) {
            let file = rimage_jdk::cache_folder("")?.join(name);
            ensure!(
                file.exists(),
                "{} is built for {}, and its runner {} is not installed\n  \
                 fix: run the image on such a machine, or `cargo xtask setup` in rimage's sources",
                image.display(),
                target.name,
                file.display()
            );
            *word = file.into();
        }
    }
    let cause = Command::new(&words[0]).args(&words[1..]).exec();
    bail!("cannot run {runner}, which runs images for {}: {cause}\n  fix: install it, and put it on PATH", target.name)
}

/// Returns the number of unread bytes on standard input, if that is a file or `/dev/null`.
fn input_size() -> Option<u64> {
    let mut input = fs::File::from(std::io::stdin().as_fd().try_clone_to_owned().ok()?);
    let (facts, null) = (input.metadata().ok()?, fs::metadata("/dev/null").ok()?);
    let has_size = facts.is_file() || facts.file_type() == null.file_type() && facts.rdev() == null.rdev();
    has_size.then(|| facts.len().saturating_sub(input.stream_position().unwrap_or(0)))
}

pub fn target_of(image: &Path) -> Result<Target> {
    let bytes = fs::read(image).with_context(|| format!("cannot read {}", image.display()))?;
    let spec = rimage_image::embedded_spec(&bytes);
    Ok(Target::from_embedded(spec.with_context(|| format!("{} is not an image built by rimage", image.display()))?)?)
}
