//! `rimage doctor`: what building and running need on this machine, and how to get what is missing.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rimage_jdk::{Jdk, cache_folder};
use rimage_target::Target;

use crate::commands::{agent, exec};
use crate::toolchain::{runtime, target_jdk};

/// Returns the lines to print, and whether an image can be built for this machine.
pub fn examine() -> (Vec<String>, bool) {
    let linker = rimage_image::find_linker().ok_or(rimage_image::Error::NoLinker);
    let mut findings = vec![
        ("JDK".to_owned(), jdk(), true),
        ("cache".into(), cache(), true),
        ("linker".into(), linker.map(|path| path.display().to_string()).map_err(Into::into), true),
    ];
    let host = Target::host().ok();
    for target in Target::built_in() {
        findings.push((target.name.clone(), building(&target), Some(&target) == host.as_ref()));
        findings.extend((!target.runs_natively()).then(|| ("  running it".into(), running(&target), false)));
    }
    let line = |(subject, finding, _): &(String, Result<String>, bool)| match finding {
        Ok(text) => format!("ok       {subject:27} {text}"),
        Err(error) => format!("MISSING  {subject:27} {error:#}").replace("\n  ", &format!("\n{:37}", "")),
    };
    (findings.iter().map(line).collect(), findings.iter().all(|(_, finding, is_vital)| finding.is_ok() || !is_vital))
}

fn jdk() -> Result<String> {
    let jdk = Jdk::find(None)?;
    let remark = if jdk.home().join("bin/javac").is_file() { "" } else { ", without javac for .java inputs" };
    Ok(format!("{} in {}{remark}", jdk.version(), jdk.home().display()))
}

fn cache() -> Result<String> {
    let folder = cache_folder("")?;
    tempfile::tempfile_in(&folder)
        .map_err(|cause| anyhow!("cannot write to {}: {cause}\n  fix: set RIMAGE_CACHE", folder.display()))?;
    Ok(folder.display().to_string())
}

fn building(target: &Target) -> Result<String> {
    let (system, fix) = (target_jdk::system_of(target), format!("fix: rimage target add {}", target.name));
    // If there is no JDK at all, the JDK's own line reports that.
    ensure!(!matches!(Jdk::find_for(system, None), Ok(None)), "the class library for {system}\n  {fix}");
    if runtime::is_prebuilt(target) {
        return Ok("its runtime is prebuilt".into());
    }
    ensure!(runtime::has_rust_library(target)?, "Rust's core library for {}\n  {fix}", target.rust_target);
    Ok("Rust compiles its runtime".into())
}

fn running(target: &Target) -> Result<String> {
    let runner = target.runner.first().context("a runner\n  fix: run the image on such a machine")?;
    ensure!(agent::exists(Path::new(runner)), "{runner}\n  fix: install QEMU, or run the image on such a machine");
    target.check_sysroot()?;
    for name in target.runner.iter().filter_map(|word| word.strip_prefix(exec::CACHE)) {
        let fix = "run the image on such a machine, or `cargo xtask setup` in rimage's sources";
        ensure!(cache_folder("")?.join(name).exists(), "{name}\n  fix: {fix}");
    }
    Ok(runner.clone())
}
