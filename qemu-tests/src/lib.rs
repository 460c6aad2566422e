//! The harness: builds Java programs with the `rimage` command, runs them, and holds them against HotSpot.
//!
//! Everything here panics on failure, with the messages of the command that failed.

pub mod accounts;
pub mod closure;
pub mod corpus;
mod dice;
pub mod figures;
mod host;
pub mod jars;
mod maven;
pub mod npm;
mod process;
mod program;
mod running;
mod server;
pub mod traced;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

pub use dice::Dice;
pub use host::Host;
pub use maven::MavenProject;
pub use process::{Outcome, after, run};
pub use program::Program;
pub use rimage_testkit::{compile, copy_folder, jdk, write};
pub use running::Running;
pub use server::Server;
use tempfile::TempDir;

/// Built first, so that no test runs a stale compiler.
static RIMAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.current_dir(rimage_testkit::root()).args(["build", "--release", "--quiet"]).status();
    assert!(built.is_ok_and(|status| status.success()), "cannot build rimage");
    target_folder().join("release/rimage")
});

/// Cargo's target folder, in which this executable lies under a profile's folder.
pub fn target_folder() -> PathBuf {
    let executable = env::current_exe().unwrap();
    let profile = executable.ancestors().find(|folder| folder.join("deps").is_dir()).unwrap();
    profile.parent().unwrap().to_owned()
}

/// A path in this package's folder.
pub fn own_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn rimage(subcommand: &str) -> Command {
    let mut command = Command::new(&*RIMAGE);
    command.arg(subcommand);
    command
}

pub fn hotspot() -> Command {
    let mut command = jdk().tool("java");
    command.env("LC_ALL", "C.UTF-8");
    command
}

/// Compiles every source in a folder of `fixtures`, and returns a folder of classes that must not be changed.
pub fn compile_fixture(folder: &str, options: &[&str]) -> PathBuf {
    let folder = own_path("fixtures").join(folder);
    let files = rimage_jdk::files_under(&folder).unwrap();
    let texts: Vec<_> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let names = files.iter().map(|file| file.strip_prefix(&folder).unwrap().to_str().unwrap());
    compile(&names.zip(texts.iter().map(String::as_str)).collect::<Vec<_>>(), options)
}

/// Writes a folder's files as a jar, which appears all at once.
pub fn write_jar(path: &Path, folder: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut jar = zip::ZipWriter::new(tempfile::NamedTempFile::new_in(path.parent().unwrap()).unwrap());
    for file in rimage_jdk::files_under(folder).unwrap() {
        let name = file.strip_prefix(folder).unwrap().to_str().unwrap();
        jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut jar, &fs::read(&file).unwrap()).unwrap();
    }
    jar.finish().unwrap().persist(path).unwrap();
}

/// An executable, alone in a temporary folder.
pub struct Image {
    folder: TempDir,
    /// What the build printed.
    pub log: String,
}

impl Image {
    /// Runs `rimage build` with these arguments. Unless they say otherwise it infers no reflection, so that inference
    /// cannot hide a fault in the handling of constants or of metadata.
    pub fn build(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Image {
        let arguments = arguments.into_iter().map(|argument| argument.as_ref().to_owned());
        Image::with_defaults(["--reflection=exact".into()].into_iter().chain(arguments))
    }

    /// Runs `rimage build` with these arguments alone.
    pub fn with_defaults(arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Image {
        let mut image = Image { folder: tempfile::tempdir().unwrap(), log: String::new() };
        image.log = run(rimage("build").args(arguments).arg("-o").arg(image.path())).succeeded().stderr;
        image
    }

    /// Builds a main class in a folder of classes.
    pub fn of_class(classes: &Path, main_class: &str, options: &[&str]) -> Image {
        Image::build([&["-cp", classes.to_str().unwrap(), main_class], options].concat())
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("image")
    }

    pub fn bytes(&self) -> Vec<u8> {
        fs::read(self.path()).unwrap()
    }

    /// A command that runs the image in its folder, under its target's emulator if need be.
    pub fn command(&self) -> Command {
        let mut command = rimage("exec");
        command.arg(self.path()).current_dir(&self.folder);
        command
    }
}
