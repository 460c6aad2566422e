//! Links an image's object file with the runtime archive, using lld.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use rimage_layout::Origins;
use rimage_target::{Format, Target};

use crate::{DATA_SECTION, Error};

/// The executable keeps its function names if `symbols` is set.
pub fn link(
    object: &Path,
    origins: Origins,
    runtime: &Path,
    output: &Path,
    target: &Target,
    symbols: bool,
) -> Result<(), Error> {
    let linker = find_linker().ok_or(Error::NoLinker)?;
    let mut command = Command::new(&linker);
    match target.format {
        Format::Elf => command.args(["-flavor", "gnu", "--gc-sections", "--undefined=_start"]),
    };
    if !target.references.is_based() {
        command.arg(format!("--image-base={:#x}", origins.image));
        command.arg(format!("--section-start={DATA_SECTION}={:#x}", origins.data));
    }
    command.args((!symbols).then_some("--strip-all")).args(&target.link_args);
    // A leading `./` keeps a name from being read as an option or a response file.
    let [object, runtime, output] = [object, runtime, output].map(|path| Path::new(".").join(path));
    command.arg("-o").args([output, object, runtime]);
    let result = command.output().map_err(|cause| Error::LinkerDidNotStart { linker, cause })?;
    if result.status.success() {
        Ok(())
    } else {
        Err(Error::LinkerFailed(String::from_utf8_lossy(&result.stderr).trim_end().to_owned()))
    }
}

/// The one beside this program, else the Rust toolchain's, else one on `PATH`.
fn find_linker() -> Option<PathBuf> {
    let bundled = || Some(env::current_exe().ok()?.with_file_name("rust-lld")).filter(|path| path.is_file());
    let of_toolchain = || {
        let output = Command::new("rustc").args(["--print", "target-libdir"]).output().ok()?;
        let libraries = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end());
        Some(libraries.with_file_name("bin").join("rust-lld")).filter(|path| path.is_file())
    };
    let on_path =
        || env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join("ld.lld")).find(|path| path.is_file());
    bundled().or_else(of_toolchain).or_else(on_path)
}
