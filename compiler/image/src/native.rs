//! The inputs of the link besides the image and the runtime: the user's objects, a shared library's exports, and a stub
//! of glibc.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::write::{self, Relocation, StandardSection};
use object::{
    Architecture, BinaryFormat, Endianness, Object, ObjectKind, ObjectSymbol, RelocationEncoding, RelocationFlags,
    RelocationKind, SymbolScope, elf,
};
use rimage_abi::foreign::{CALL_EXPORT, FIXED_THUNKS, LINKED};
use rimage_target::{Format, Isa, Runtime, Target};

use crate::link::linker;
use crate::{Error, define, import};

const GLIBC: &str = include_str!("../../../rt-posix/linux/glibc.txt");
/// The C header that declares what every shared library exports besides its entry points.
pub const ISOLATE_HEADER: &str = include_str!("../../../rt-posix/include/graal_isolate.h");

#[derive(Default)]
pub struct NativeCode {
    files: Vec<PathBuf>,
    /// The sorted symbols that the files define. The runtime has a table of their addresses.
    pub symbols: Vec<String>,
    /// The entry points, if the image is a shared library.
    pub exports: Option<Vec<Export>>,
    /// The shared library's file name, which macOS records in the programs that are linked with it.
    pub library_name: String,
}

pub struct Export {
    pub name: String,
    /// The runtime's function that stands behind the name, if no Java method does.
    pub builtin: Option<&'static str>,
}

fn kind_of(target: &Target) -> (BinaryFormat, Architecture) {
    let format = if target.format == Format::MachO { BinaryFormat::MachO } else { BinaryFormat::Elf };
    (format, if target.isa == Isa::X86_64 { Architecture::X86_64 } else { Architecture::Aarch64 })
}

pub(crate) fn new_object(target: &Target) -> write::Object<'static> {
    let (format, architecture) = kind_of(target);
    write::Object::new(format, architecture, Endianness::Little)
}

fn put(folder: &Path, name: &str, bytes: &[u8]) -> Result<String, Error> {
    let path = Path::new(".").join(folder).join(name);
    fs::write(&path, bytes).map_err(Error::io(&path))?;
    Ok(path.display().to_string())
}

/// Adds the global symbols of an object, or of every object in an archive.
fn collect(bytes: &[u8], target: &Target, names: &mut BTreeSet<String>) -> Result<(), String> {
    if let Ok(archive) = ArchiveFile::parse(bytes) {
        return archive.members().try_for_each(|member| {
            collect(member.and_then(|member| member.data(bytes)).map_err(|error| error.to_string())?, target, names)
        });
    }
    let file = object::File::parse(bytes).map_err(|_| "it is neither an object file nor an archive of such")?;
    if (file.format(), file.architecture()) != kind_of(target) {
        return Err(format!("it is not compiled for {}", target.name));
    } else if file.kind() != ObjectKind::Relocatable {
        let is_usable = file.kind() == ObjectKind::Dynamic && target.runtime.loads_libraries();
        return if is_usable { Ok(()) } else { Err(format!("{} takes only objects and archives", target.name)) };
    }
    let is_wanted = |symbol: &object::Symbol| symbol.is_global() && symbol.is_definition();
    let prefix = if target.format == Format::MachO { "_" } else { "" };
    let defined = file.symbols().filter(is_wanted).filter_map(|symbol| symbol.name().ok()?.strip_prefix(prefix));
    names.extend(defined.filter(|name| !name.is_empty() && !name.contains(' ')).map(str::to_owned));
    Ok(())
}

impl NativeCode {
    pub fn read(files: &[PathBuf], target: &Target) -> Result<NativeCode, Error> {
        let mut names = BTreeSet::new();
        for path in files {
            (fs::read(path).map_err(|cause| cause.to_string()))
                .and_then(|bytes| collect(&bytes, target, &mut names))
                .map_err(|problem| Error::BadObject { path: path.clone(), problem })?;
        }
        Ok(NativeCode { files: files.to_vec(), symbols: names.into_iter().collect(), ..NativeCode::default() })
    }

    /// Returns further arguments for the linker, and writes the files that they name into `folder`.
    pub fn link_args(&self, folder: &Path, target: &Target) -> Result<Vec<String>, Error> {
        // A real libc among the user's files must come before the stub, which the linker then ignores.
        let mut words: Vec<_> = self.files.iter().map(|file| Path::new(".").join(file).display().to_string()).collect();
        if !self.symbols.is_empty() || self.exports.is_some() {
            words.push(put(folder, "native.o", &self.object(target)?)?);
        }
        if target.runtime == Runtime::Glibc {
            words.push(glibc_stub(folder, target)?);
        }
        let Some(exports) = &self.exports else {
            if target.runtime == Runtime::Glibc {
                words.extend(["-pie".into(), format!("--dynamic-linker={}", target.isa.dynamic_loader())]);
            } else if target.format == Format::MachO {
                words.push("-no_exported_symbols".into());
            }
            return Ok(words);
        };
        let isolate_calls = ISOLATE_HEADER.split([' ', '*']).filter_map(|word| Some(word.split_once('(')?.0));
        let names: Vec<&str> =
            isolate_calls.filter(|name| name.starts_with("graal_")).chain(exports.iter().map(|it| &*it.name)).collect();
        if target.format == Format::MachO {
            words.extend(["-dylib".into(), "-install_name".into(), format!("@rpath/{}", self.library_name)]);
            let export = |name| ["-u".into(), format!("_{name}"), "-exported_symbol".into(), format!("_{name}")];
            words.extend(names.iter().flat_map(export));
            return Ok(words);
        }
        let script = put(folder, "exports.map", format!("{{ global: {}; local: *; }};", names.join("; ")).as_ref())?;
        // `nodelete` keeps the library loaded, because the isolate's threads outlive any `dlclose`.
        words.extend(["-shared", "-z", "defs", "-z", "nodelete", "--version-script", &script].map(str::to_owned));
        words.extend(names.iter().map(|name| format!("--undefined={name}")));
        Ok(words)
    }

    /// Builds an object file with the table of linked symbols, and a thunk for each entry point.
    fn object(&self, target: &Target) -> Result<Vec<u8>, Error> {
        let mut file = new_object(target);
        let (text, data) = (file.section_id(StandardSection::Text), file.section_id(StandardSection::Data));
        file.set_section_data(data, vec![0; 8 * self.symbols.len()], 8);
        define(&mut file, LINKED, data, (0, 0), SymbolScope::Linkage);
        for (offset, name) in (0..).step_by(8).zip(&self.symbols) {
            let (kind, encoding) = (RelocationKind::Absolute, RelocationEncoding::Generic);
            let (symbol, flags) = (import(&mut file, name), RelocationFlags::Generic { kind, encoding, size: 64 });
            file.add_relocation(data, Relocation { offset, symbol, addend: 0, flags })?;
        }
        for (number, Export { name, builtin }) in (FIXED_THUNKS..).zip(self.exports.iter().flatten()) {
            // Each thunk loads its number into a register, and jumps to the runtime.
            let (code, r_type, addend) = match target.isa {
                Isa::X86_64 => {
                    ([&[0x41, 0xbb][..], &number.to_le_bytes(), &[0xe9, 0, 0, 0, 0]].concat(), elf::R_X86_64_PLT32, -4)
                }
                Isa::Aarch64 => {
                    ([0x5280_0009 | number << 5, 0x1400_0000].map(u32::to_le_bytes).concat(), elf::R_AARCH64_JUMP26, 0)
                }
            };
            let start = file.append_section_data(text, &code, 4);
            define(&mut file, name, text, (start as u32, code.len() as u32), SymbolScope::Dynamic);
            let (offset, symbol) = (start + code.len() as u64 - 4, import(&mut file, builtin.unwrap_or(CALL_EXPORT)));
            let flags =
                if target.format == Format::MachO { crate::macho::CALL } else { RelocationFlags::Elf { r_type } };
            file.add_relocation(text, Relocation { offset, symbol, addend, flags })?;
        }
        Ok(file.write()?)
    }
}

/// Links a library that has glibc's name and symbol versions, and no code. The versions matter, because an unversioned
/// symbol would bind to its oldest version.
fn glibc_stub(folder: &Path, target: &Target) -> Result<String, Error> {
    let (mut file, mut versions) = (new_object(target), BTreeMap::<&str, String>::new());
    let text = file.section_id(StandardSection::Text);
    file.set_section_data(text, vec![0; 4], 4);
    for line in GLIBC.lines().filter(|line| !line.starts_with('#')) {
        let words: Vec<&str> = line.split_whitespace().collect();
        define(&mut file, words[0], text, (0, 4), SymbolScope::Dynamic);
        *versions.entry(words[if target.isa == Isa::X86_64 { 1 } else { 2 }]).or_default() +=
            &format!("{}; ", words[0]);
    }
    let script: String = versions.iter().map(|(version, names)| format!("GLIBC_{version} {{ {names}}};\n")).collect();
    let (script, object) = (put(folder, "libc.map", script.as_ref())?, put(folder, "libc.o", &file.write()?)?);
    let library = put(folder, "libc.so.6", &[])?;
    let mut command = linker()?;
    command.args(["-flavor", "gnu", "-shared", "-soname", "libc.so.6", "--version-script", &script]);
    command.args(["-o", &library, &object]);
    crate::link::finish(command).map(|()| library)
}
