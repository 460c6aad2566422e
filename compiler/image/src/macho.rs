//! The parts that are specific to Mach-O: its sections, and linking against a list of libSystem's symbols.

use std::path::Path;

use object::write::{Object, SectionId};
use object::{RelocationFlags, SectionFlags, SectionKind, macho};
use rimage_target::Target;

use crate::Error;
use crate::link::{linker, run, write_beside};

/// The section that holds `Target::to_embedded`.
pub(crate) const TARGET_SECTION: &str = "__rimage_target";
pub(crate) const DATA_SECTION: &str = "__rimage_data";
const LIB_SYSTEM: &str = include_str!("../../../rt-darwin/libSystem.tbd");

pub(crate) const CALL: RelocationFlags =
    RelocationFlags::MachO { r_type: macho::ARM64_RELOC_BRANCH26, r_pcrel: true, r_length: 2 };

pub(crate) fn add_data_section(file: &mut Object) -> SectionId {
    file.add_section("__DATA".into(), DATA_SECTION.into(), SectionKind::Data)
}

pub(crate) fn add_target_section(file: &mut Object) -> SectionId {
    let section = file.add_section("__TEXT".into(), TARGET_SECTION.into(), SectionKind::ReadOnlyData);
    file.section_mut(section).flags = SectionFlags::MachO { flags: macho::S_ATTR_NO_DEAD_STRIP };
    section
}

/// Links an executable or a library. lld signs the result, so nothing may change it afterwards.
pub(crate) fn link(object: &Path, runtime: &Path, output: &Path, target: &Target, symbols: bool) -> Result<(), Error> {
    let library = write_beside(output, "tbd", LIB_SYSTEM)?;
    let mut command = linker()?;
    command.args(["-flavor", "darwin", "-arch", "arm64", "-dead_strip", "-fixup_chains", "-adhoc_codesign"]);
    // One thread keeps the UUID reproducible, since lld hashes the file in one chunk for each thread. `-S` omits the
    // debug map, which would name this build's files.
    command.args(["--threads=1", "-S"]);
    command.args(if symbols { &[][..] } else { &["-x", "-no_function_starts"] });
    command.args(&target.link_args).arg(library);
    run(command, object, runtime, output)
}
