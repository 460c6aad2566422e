//! Chooses the targets of a build, and implements `rimage target`.

use anyhow::{Result, ensure};
use rimage_jdk::{Jdk, System};
use rimage_target::Target;

use crate::options::cli::{ProgramOptions, TargetCommand};
use crate::progress::Progress;
use crate::toolchain::{runtime, target_jdk};

/// Returns the targets of a build, adjusted by its options. There is at least one.
pub fn chosen(options: &ProgramOptions) -> Result<Vec<Target>> {
    let mut targets = named(options)?;
    for target in &mut targets {
        if options.large_heap {
            target.references = target.references.shifted();
        }
        options.march.iter().try_for_each(|cpu| target.select_cpu(cpu))?;
    }
    Ok(targets)
}

fn named(options: &ProgramOptions) -> Result<Vec<Target>, rimage_target::Error> {
    if options.target.is_empty() {
        let host = Target::host()?;
        let needs_glibc = options.native.is_shared && host.runtime.is_linux();
        return Ok(vec![if needs_glibc { crate::options::native_code::glibc_target(host.isa) } else { host }]);
    }
    // These are the names that `native-image` has for the targets.
    let own = |name| match name {
        "linux-amd64" => "x86_64-unknown-linux-none",
        "linux-aarch64" => "aarch64-unknown-linux-none",
        "darwin-aarch64" | "macos-aarch64" => "aarch64-apple-darwin",
        own => own,
    };
    // Quarkus repeats `NATIVE_IMAGE_OPTIONS` on the command line.
    let mut seen = std::collections::HashSet::new();
    options.target.iter().map(|name| own(name.as_str())).filter(|&name| seen.insert(name)).map(Target::find).collect()
}

/// Returns the lines that `-march=list` prints.
pub fn cpus(options: &ProgramOptions) -> Result<Vec<String>> {
    let cpus = named(options)?.into_iter().flat_map(|target| target.isa.cpus());
    Ok(cpus.map(|(name, features)| format!("{name:16}{}", features.join(" ")).trim_end().to_owned()).collect())
}

/// Returns the lines to print.
pub fn run(command: TargetCommand) -> Result<Vec<String>> {
    match command {
        TargetCommand::List => {
            let (targets, default) = (Target::built_in(), Target::host().ok());
            let width = targets.iter().map(|target| target.name.len()).max().unwrap_or_default();
            let line = |target: &Target| {
                let remark = if Some(target) == default.as_ref() { " (default)" } else { "" };
                format!("{:width$}  {}{remark}", target.name, target.description)
            };
            Ok(targets.iter().map(line).collect())
        }
        TargetCommand::Show { target } => Ok(vec![Target::find(&target)?.to_json()]),
        TargetCommand::Bundle { target } => {
            runtime::bundle(&Target::find(&target)?, &Progress::new(false)).map(|()| Vec::new())
        }
        TargetCommand::Add { target, from } => {
            let (target, progress) = (Target::find(&target)?, Progress::new(false));
            let system = target_jdk::system_of(&target);
            ensure!(
                from.is_none() || system != System::HOST,
                "{} uses this machine's JDK\n  fix: leave out --from, and name another JDK with `rimage build --jdk`",
                target.name
            );
            if from.is_some() || Jdk::find_for(system, None)?.is_none() {
                target_jdk::install(&target, from.as_deref())?;
            }
            if !runtime::is_prebuilt(&target) && !runtime::has_rust_library(&target)? {
                progress.stage("Installing Rust's core library", || runtime::install_rust_library(&target))?;
            }
            runtime::archive(&target, runtime::Variant::PLAIN, &progress)?;
            Ok(vec![format!("{} is ready", target.name)])
        }
    }
}
