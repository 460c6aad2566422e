//! Writes a static library for firmware. It holds the image and the runtime as one object, whose only global symbols
//! are its exports.

use std::fs;
use std::path::Path;

use object::build::elf::Builder;
use object::elf;
use rimage_abi::board::FIRMWARE_EXPORTS;

use crate::Error;
use crate::link::{linker, run};

/// The C header that declares the library's exports.
pub const FIRMWARE_HEADER: &str = include_str!("../../../rt-bare/include/rimage.h");

pub fn write_library(object: &Path, runtime: &Path, output: &Path, others: &[String]) -> Result<(), Error> {
    let mut command = linker()?;
    command.args(["-flavor", "gnu", "--relocatable", "--gc-sections", "--strip-debug"]).args(others);
    command.args(FIRMWARE_EXPORTS.map(|name| format!("--undefined={name}")));
    run(command, object, runtime, output)?;
    let merged = with_only_exports(&fs::read(output).map_err(Error::io(output))?)?;
    fs::write(output, archive(&merged)).map_err(Error::io(output))
}

/// Makes all other symbols local, because firmware has its own `memcpy`, and may define other names of the runtime too.
fn with_only_exports(object: &[u8]) -> Result<Vec<u8>, object::build::Error> {
    let mut builder = Builder::read(object)?;
    for symbol in &mut builder.symbols {
        let is_export = FIRMWARE_EXPORTS.iter().any(|name| name.as_bytes() == symbol.name.as_slice());
        if symbol.section.is_some() && !is_export {
            symbol.set_st_info(elf::STB_LOCAL, symbol.st_type());
        }
    }
    let mut bytes = Vec::new();
    builder.write(&mut bytes)?;
    Ok(bytes)
}

/// Wraps one object in a System V archive, with a symbol index.
fn archive(object: &[u8]) -> Vec<u8> {
    const MAGIC: &[u8] = b"!<arch>\n";
    let member = |name: &str, contents: &[u8]| {
        let header = format!("{name:<16}{0:<12}{0:<6}{0:<6}{1:<8}{2:<10}`\n", 0, 644, contents.len());
        [header.as_bytes(), contents, &b"\n"[..contents.len() % 2]].concat()
    };
    let index = |offset: usize| {
        let numbers = [FIRMWARE_EXPORTS.len()].into_iter().chain(FIRMWARE_EXPORTS.map(|_| offset));
        let names = FIRMWARE_EXPORTS.iter().flat_map(|name| name.bytes().chain([0]));
        member("/", &numbers.flat_map(|number| (number as u32).to_be_bytes()).chain(names).collect::<Vec<u8>>())
    };
    [MAGIC, &index(MAGIC.len() + index(0).len()), &member("rimage.o/", object)].concat()
}
