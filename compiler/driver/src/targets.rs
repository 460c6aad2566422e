//! `rimage target`.

use anyhow::Result;
use rimage_target::Target;

use crate::cli::TargetCommand;
use crate::progress::Progress;
use crate::runtime;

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
        TargetCommand::Add { target } => {
            let (target, progress) = (Target::find(&target)?, Progress::new(false));
            if !runtime::has_rust_library(&target)? {
                progress.stage("Installing Rust's core library", || runtime::install_rust_library(&target))?;
            }
            runtime::archive(&target, &progress)?;
            Ok(vec![format!("{} is ready", target.name)])
        }
    }
}
