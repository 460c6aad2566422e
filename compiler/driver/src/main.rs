//! The `rimage` command. No other crate of the compiler prints. Progress and errors go to standard error.

mod commands;
mod graalvm;
mod options;
mod pipeline;
mod progress;
mod reports;
mod staging;
mod toolchain;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use crate::commands::{agent, build, configure, doctor, exec, inspect, targets, test};
use crate::graalvm::home;
use crate::graalvm::native_image::{self, Request};
use crate::options::arguments;
use crate::options::cli::{self, BuildOptions, Command, Emit};
use crate::toolchain::runtime;

/// The exit codes for a bad option. Any other failure exits with 1.
const BAD_OPTION: u8 = 2;
const BAD_OPTION_OF_NATIVE_IMAGE: u8 = 20;

/// With glibc's allocator, a build spends a fifth of its time in allocation.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let command = cli::parse();
    let is_native_image = matches!(command, Ok(Command::NativeImage { .. }));
    let Err(error) = command.and_then(run) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    match error.is::<arguments::BadOption>() {
        true if is_native_image => BAD_OPTION_OF_NATIVE_IMAGE.into(),
        true => BAD_OPTION.into(),
        false => ExitCode::FAILURE,
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Build(options) if options.program.march.as_deref() == Some("list") => {
            print(&targets::cpus(&options.program)?)
        }
        Command::Build(options) | Command::Run { options, .. } if options.dry_run => print(&build::dry_run(&options)?),
        Command::Run { options: BuildOptions { emit, .. }, .. }
            if emit.contains(&Emit::Oci) || emit.contains(&Emit::Staticlib) =>
        {
            bail!("`rimage run` cannot run an archive\n  fix: use `rimage build` with this --emit")
        }
        Command::Build(options) => build::build(&options, |name| Ok(name.into())).map(drop),
        Command::Run { options, arguments } => exec::exec(&build::build(&options, build::cached_output)?, &arguments),
        Command::Test { options, testing } => test::test(options, &testing),
        Command::Exec { image, arguments } => exec::exec(&image, &arguments),
        Command::Why(options) => print(&build::why(options)?),
        Command::Inspect { image, json } => print(&inspect::inspect(&image, json)?),
        Command::Home { folder, jdk } => print(&home::set_up(&folder, jdk.as_deref())?),
        Command::NativeImage { arguments } => match native_image::read(arguments)? {
            Request::Print(lines) => print(&lines),
            Request::Build(options) => run(Command::Build(*options)),
        },
        Command::Agent(options) if options.path => print(&[agent::library()?.display().to_string()]),
        Command::Agent(options) => agent::trace(&options),
        Command::Configure(command) => configure::run(command),
        Command::Api => print(&[runtime::api_jar()?.display().to_string()]),
        Command::Doctor => {
            let (lines, can_build) = doctor::examine();
            print(&lines)?;
            ensure!(can_build, "rimage cannot build for this machine yet");
            Ok(())
        }
        Command::Completions { shell } => print(&[cli::completions(shell)]),
        Command::Target(command) => print(&targets::run(command)?),
    }
}

fn print(lines: &[String]) -> Result<()> {
    match lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")) {
        // A reader such as `head` has closed the pipe, which is not an error.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
