//! Installs what building and testing need beyond Rust itself.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow};
use rimage_jdk::Jdk;
use rimage_target::Target;

use crate::{darwin, run};

/// The tools that a task needs. Each level includes the levels before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Needs {
    Building,
    QuickTests,
    /// The long tests and the benchmarks.
    Everything,
}

/// Each row has a program, its Debian packages, and the first level that needs it.
const TOOLS: [(&str, &str, Needs); 14] = [
    ("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross", Needs::QuickTests),
    ("curl", "curl", Needs::QuickTests),
    ("gdb", "gdb", Needs::QuickTests),
    ("script", "bsdutils", Needs::QuickTests),
    ("skopeo", "skopeo", Needs::QuickTests),
    ("unshare", "util-linux", Needs::QuickTests),
    ("chromium", "chromium", Needs::Everything),
    ("ip", "iproute2", Needs::Everything),
    ("llvm-dwarfdump", "llvm", Needs::Everything),
    ("mvn", "maven", Needs::Everything),
    ("npm", "npm", Needs::Everything),
    ("time", "time", Needs::Everything),
    ("valgrind", "valgrind", Needs::Everything),
    ("wrk", "wrk", Needs::Everything),
];

const TEST_FONT: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

pub fn install(needs: Needs) -> Result<()> {
    let mut packages = Vec::new();
    match Jdk::find(None) {
        Ok(_) => {}
        Err(rimage_jdk::Error::NotFound) => packages.push("openjdk-25-jdk-headless"),
        Err(error) => return Err(error.into()),
    }
    let targets = Target::built_in();
    let emulated = targets.iter().filter(|target| !target.runs_natively());
    let runners = emulated.clone().filter_map(|target| target.runner.first());
    for runner in runners.filter(|runner| output(runner, &["--version"]).is_none()) {
        packages.push(if runner.starts_with("qemu-system") { "qemu-system-arm" } else { "qemu-user" });
    }
    let sysroots: Vec<_> = emulated.filter_map(|target| target.check_sysroot().err()).collect();
    packages.extend(sysroots.iter().map(|sysroot| sysroot.package.as_str()));
    for (program, names, _) in TOOLS.into_iter().filter(|tool| tool.2 <= needs) {
        if Command::new(program).arg("--version").output().is_err() {
            packages.extend(names.split(' '));
        }
    }
    if needs >= Needs::QuickTests && cfg!(target_os = "linux") && !Path::new(TEST_FONT).is_file() {
        packages.push("fonts-dejavu-core");
    }
    if darwin::lacks_library()? && output("python3", &["-m", "pip", "--version"]).is_none() {
        packages.push("python3-pip");
    }
    if !packages.is_empty() {
        packages.sort_unstable();
        packages.dedup();
        install_packages(&packages)?;
    }

    let triples: BTreeSet<_> = targets.iter().map(|target| target.rust_target.as_str()).collect();
    for triple in triples.into_iter().chain(darwin::is_emulated().then_some(darwin::LOADER_TARGET)) {
        let folder = output("rustc", &["--print", "target-libdir", "--target", triple]);
        if !folder.is_some_and(|folder| Path::new(&folder).is_dir()) {
            run(Command::new("rustup").args(["target", "add", triple]))?;
        }
    }
    if needs >= Needs::QuickTests
        && ["clippy", "fmt"].iter().any(|tool| output("cargo", &[tool, "--version"]).is_none())
    {
        run(Command::new("rustup").args(["component", "add", "clippy", "rustfmt"]))?;
    }
    Ok(())
}

fn install_packages(packages: &[&str]) -> Result<()> {
    let is_root = output("id", &["-u"]).as_deref() == Some("0");
    let apt_get = |arguments: &[&str]| {
        let sudo: &[_] = if is_root { &[] } else { &["sudo", "--non-interactive"] };
        let words =
            [sudo, &["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"], arguments].concat();
        run(Command::new(words[0]).args(&words[1..]))
    };
    apt_get(&["update"]).and_then(|()| apt_get(&[&["install", "--no-install-recommends"], packages].concat())).map_err(
        |cause| {
            anyhow!(
                "{cause}\n  fix: sudo apt-get install {}\n  \
             Where apt has no JDK 25, unpack any build of it, such as Temurin, and set RIMAGE_JDK to its folder.",
                packages.join(" ")
            )
        },
    )
}

/// Returns a program's output, if the program exists and succeeds.
fn output(program: &str, arguments: &[&str]) -> Option<String> {
    crate::dist::printed(Command::new(program).args(arguments)).ok()
}
