//! Links an image's object file with the runtime archive, using lld.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rimage_layout::Origins;
use rimage_target::{Format, Runtime, Target};

use crate::{DATA_SECTION, Error, board, macho};

/// The debug information in Rust's `core` mostly describes code that the link drops, and would not pass a DWARF
/// verifier.
const FOREIGN_DEBUG_SECTIONS: &str = "*.a:*(.debug_*)";
/// Rust's `core` has unwind tables, which only a C library reads. They are dropped with `-g` too, so that `-g` changes
/// no address.
const UNWIND_TABLES: &str = "*(.eh_frame .gcc_except_table*)";

/// Links an executable. It keeps its function names and debug information if `symbols` is set.
pub fn link(
    object: &Path,
    origins: Origins,
    runtime: &Path,
    output: &Path,
    target: &Target,
    symbols: bool,
) -> Result<(), Error> {
    if target.format == Format::MachO {
        return macho::link(object, runtime, output, target, symbols);
    }
    let mut command = linker()?;
    command.args(["-flavor", "gnu", "--gc-sections", "--undefined=_start"]);
    if let Some(board) = &target.board {
        command.arg("--script").arg(write_beside(output, "ld", &board::linker_script(board))?);
    }
    let discarded = [(FOREIGN_DEBUG_SECTIONS, symbols), (UNWIND_TABLES, target.runtime == Runtime::Posix)];
    let discarded: Vec<&str> = discarded.iter().filter(|it| it.1).map(|it| it.0).collect();
    if !discarded.is_empty() {
        let script = format!("OVERWRITE_SECTIONS {{ /DISCARD/ : {{ {} }} }}", discarded.join(" "));
        command.arg("--script").arg(write_beside(output, "discard.ld", &script)?);
    }
    if !target.references.is_based() {
        command.arg(format!("--image-base={:#x}", origins.image));
        command.arg(format!("--section-start={DATA_SECTION}={:#x}", origins.data));
    }
    command.args(target.may_run_on_cortex_a53().then_some("--fix-cortex-a53-843419"));
    command.args((!symbols).then_some("--strip-all")).args(&target.link_args);
    run(command, object, runtime, output)?;
    match &target.board {
        Some(board) if !board::fits(board, &fs::read(output).map_err(Error::io(output))?) => {
            Err(Error::DoesNotFit(target.name.clone()))
        }
        _ => Ok(()),
    }
}

/// Writes an input of the linker beside its output, and returns the file's path.
pub(crate) fn write_beside(output: &Path, extension: &str, text: &str) -> Result<PathBuf, Error> {
    let path = Path::new(".").join(output).with_added_extension(extension);
    fs::write(&path, text).map_err(Error::io(&path))?;
    Ok(path)
}

pub(crate) fn linker() -> Result<Command, Error> {
    find_linker().map(Command::new).ok_or(Error::NoLinker)
}

pub(crate) fn run(mut command: Command, object: &Path, runtime: &Path, output: &Path) -> Result<(), Error> {
    // A leading `./` keeps a name from being read as an option or a response file.
    let [object, runtime, output] = [object, runtime, output].map(|path| Path::new(".").join(path));
    command.arg("-o").args([output, object, runtime]);
    finish(command)
}

pub(crate) fn finish(mut command: Command) -> Result<(), Error> {
    let linker = command.get_program().into();
    let result = command.output().map_err(|cause| Error::LinkerDidNotStart { linker, cause })?;
    if result.status.success() {
        Ok(())
    } else {
        Err(Error::LinkerFailed(String::from_utf8_lossy(&result.stderr).trim_end().to_owned()))
    }
}

/// Finds lld beside this program, else in the Rust toolchain, else on `PATH`.
pub fn find_linker() -> Option<PathBuf> {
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
