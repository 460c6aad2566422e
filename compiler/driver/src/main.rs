//! The `rimage` command. Only this crate prints, and progress and errors go to standard error.

mod agent;
mod build;
mod cli;
mod configure;
mod discover;
mod embedded_options;
mod exec;
mod hosted_options;
mod inputs;
mod pipeline;
mod progress;
mod reports;
mod runtime;
mod settings;
mod target_jdk;
mod targets;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use cli::{BuildOptions, Command, Emit};

fn main() -> ExitCode {
    match run(cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Build(options) if options.program.march.as_deref() == Some("list") => {
            print(&targets::cpus(&options.program)?)
        }
        Command::Run { options: BuildOptions { emit: Some(Emit::Oci | Emit::Staticlib), .. }, .. } => {
            bail!("`rimage run` cannot run an archive\n  fix: use `rimage build` with this --emit")
        }
        Command::Build(options) => build::build(&options, |name| Ok(name.into())).map(drop),
        Command::Run { options, arguments } => exec::exec(&build::build(&options, build::cached_output)?, &arguments),
        Command::Exec { image, arguments } => exec::exec(&image, &arguments),
        Command::Why(options) => print(&build::why(options)?),
        Command::Agent(options) if options.path => print(&[agent::library()?.display().to_string()]),
        Command::Agent(options) => agent::trace(&options),
        Command::Configure(command) => configure::run(command),
        Command::Api => print(&[runtime::api_jar()?.display().to_string()]),
        Command::Target(command) => print(&targets::run(command)?),
    }
}

fn print(lines: &[String]) -> Result<()> {
    match lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
