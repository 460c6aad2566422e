//! The project's development tasks. Each task first installs the tools that it needs.

mod darwin;
mod dist;
mod setup;

use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rimage_target::Target;
use setup::Needs;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Install what is missing of JDK 25, QEMU, Maven, the loader for macOS images and other targets' libraries
    Setup,
    /// Build rimage, then build and run an example for every target
    Demo,
    /// Check formatting and lints, and run the tests
    Test {
        /// Also the long runs: every program for every target and level, and real applications
        #[arg(long)]
        all: bool,
        /// Run only the tests whose names contain this, and no lints
        filter: Option<String>,
    },
    /// Measure images against HotSpot, GraalVM and C
    Bench {
        /// The benchmarks to run [default: all]
        names: Vec<String>,
    },
    /// Write target/dist/rimage-*.tar.gz, which needs only a JDK
    Dist {
        /// The targets whose runtimes the tarball holds [default: all]
        #[arg(long)]
        target: Vec<String>,
        /// Try it outside the checkout, for this machine and for aarch64
        #[arg(long)]
        check: bool,
        /// Also try `cargo install --git` of the last commit, which compiles everything again
        #[arg(long)]
        check_install: bool,
    },
    /// Run a sample of OpenJDK's regression tests as images
    #[command(disable_help_flag = true)]
    Openjdk {
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// List the JDK's native methods that have no implementation
    Natives {
        /// The modules to list [default: the supported ones]
        modules: Vec<String>,
    },
}

fn main() -> ExitCode {
    match perform(Chore::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(chore: Chore) -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    setup::install(match chore {
        Chore::Test { all: false, .. } => Needs::QuickTests,
        Chore::Setup | Chore::Test { .. } | Chore::Bench { .. } => Needs::Everything,
        _ => Needs::Building,
    })?;
    if matches!(chore, Chore::Setup | Chore::Demo | Chore::Test { .. }) {
        darwin::install()?;
    }
    match chore {
        Chore::Setup => Ok(()),
        Chore::Demo => Target::built_in().iter().try_for_each(|target| {
            run(cargo("run --release --locked --quiet -- run docs/examples/Hello.java --target").arg(&target.name))
        }),
        Chore::Test { all, filter } => {
            if filter.is_none() {
                lint()?;
            }
            if all && filter.is_none() {
                darwin::check_as_host()?;
                dist::check_tarball(&dist::pack(&[])?)?;
            }
            let mut tests = cargo("test --release --locked --workspace --no-fail-fast --");
            run(tests.args(all.then_some("--include-ignored")).args(filter))
        }
        Chore::Bench { names } => run(cargo("run --release --locked --package qemu-tests --bin bench --").args(names)),
        Chore::Dist { target, check, check_install } => {
            let tarball = dist::pack(&target)?;
            if check {
                dist::check_tarball(&tarball)?;
            }
            if check_install { dist::check_cargo_install() } else { Ok(()) }
        }
        Chore::Openjdk { options } => {
            run(cargo("run --release --locked --quiet --package qemu-tests --bin openjdk --").args(options))
        }
        Chore::Natives { modules } => {
            run(cargo("run --release --locked --quiet --package qemu-tests --bin natives --").args(modules))
        }
    }
}

fn lint() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("fmt --manifest-path rt-static/Cargo.toml --check"))?;
    run(&mut cargo("clippy --locked --workspace --all-targets -- --deny warnings"))?;
    // These two crates are empty when compiled for the build machine, so they are linted for their own targets.
    run(&mut cargo("clippy --locked --package rt-bare --target aarch64-unknown-none -- --deny warnings"))?;
    run(cargo("clippy --locked --package rt-darwin --target").args([darwin::TARGET, "--", "--deny", "warnings"]))?;
    run(cargo("fmt --all --check --manifest-path").arg(darwin::LOADER_MANIFEST))?;
    if darwin::is_emulated() {
        run(darwin::for_loader("clippy --no-deps").args(["--", "--deny", "warnings"]))?;
    }
    Target::built_in().iter().try_for_each(|target| {
        let mut clippy = cargo("clippy --locked --manifest-path rt-static/Cargo.toml --target-dir target/rt-static");
        clippy.args([
            "--target",
            &target.rust_target,
            "--features",
            target.runtime.feature(),
            "--features=desktop,open",
        ]);
        run(clippy.args(["--", "--deny", "warnings"]))
    })
}

fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(arguments.split(' '));
    cargo
}

fn spell(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

fn run(command: &mut Command) -> Result<()> {
    let line = spell(command);
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
