//! Writes a compiled program as one object file, and links that with the runtime archive.

mod board;
mod data;
mod dwarf;
mod inspect;
mod library;
mod link;
mod macho;
mod monitoring;
mod native;
mod oci;
mod sites;
mod statics;

use std::collections::BTreeSet;

use object::write::{self, Relocation, SectionId, StandardSection, SymbolId, SymbolSection};
use object::{BinaryFormat, RelocationFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf};
use rimage_abi::symbol;
use rimage_analysis::Program;
use rimage_codegen::Code;
use rimage_layout::{Dispatch, Layout, Origins, Slot};
use rimage_snapshot::Snapshot;
use rimage_target::{Format, Isa, Target};
use rimage_universe::{ClassId, Field, Flags, Universe};

pub use data::RunDefaults;
pub use inspect::{Inspection, embedded_spec, inspect};
pub use library::{FIRMWARE_HEADER, write_library};
pub use link::{find_linker, link};
pub use native::{Export, ISOLATE_HEADER, NativeCode};
pub use oci::{Container, write_oci};

/// The section that holds `Target::to_embedded`. It is not loaded into memory.
const TARGET_SECTION: &str = ".rimage.target";
/// The section of the image's data, which code addresses by constants. Unless references are based, it is linked at the
/// address that the layout chose.
const DATA_SECTION: &str = ".rimage.data";
const CODE_ALIGNMENT: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("internal error: cannot write the object file: {0}")]
    Object(#[from] write::Error),
    #[error("internal error: cannot write the debug information: {0}")]
    Dwarf(#[from] gimli::write::Error),
    #[error("internal error: a virtual call can reach {0}, which is not in the program")]
    MissingTarget(String),
    #[error("cannot find the linker lld\n  fix: install Rust, whose toolchain has it, or put ld.lld on PATH")]
    NoLinker,
    #[error("cannot run the linker {}: {cause}", linker.display())]
    LinkerDidNotStart { linker: std::path::PathBuf, cause: std::io::Error },
    #[error("cannot link with {}: {problem}", path.display())]
    BadObject { path: std::path::PathBuf, problem: String },
    #[error("the linker failed:\n{0}")]
    LinkerFailed(String),
    #[error(
        "the image leaves too little of the RAM of {0} free\n  fix: raise `ram-size` in its spec, or build with -Os"
    )]
    DoesNotFit(String),
    #[error("internal error: cannot rewrite the library's symbols: {0}")]
    Library(#[from] object::build::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Io { path: std::path::PathBuf, cause: std::io::Error },
}

impl Error {
    fn io(path: &std::path::Path) -> impl FnOnce(std::io::Error) -> Error {
        move |cause| Error::Io { path: path.into(), cause }
    }
}

pub struct Object {
    pub bytes: Vec<u8>,
    pub code_size: usize,

    pub heap_size: usize,
    pub heap_objects: usize,
    pub origins: Origins,
    /// The functions that the code calls by name.
    pub imports: BTreeSet<String>,
}

/// Everything that an object file is made from.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub universe: &'a Universe,
    pub snapshot: &'a Snapshot,
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub code: &'a Code,
    pub target: &'a Target,
}

impl<'a> Subject<'a> {
    /// Returns the instance fields that the class declares, with their offsets. A field that is never read holds
    /// nothing, and is left out.
    fn own_fields(self, class: ClassId) -> impl Iterator<Item = (&'a Field, u32)> {
        let Subject { universe, program, layout, .. } = self;
        let is_held = |&&id: &&_| program.world.read_fields.contains(&id) && !universe[id].flags.has(Flags::STATIC);
        universe[class].fields.iter().filter(is_held).filter_map(|&field| {
            match layout.mirrors.slot(universe, field)? {
                Slot::Own(offset) => Some((&universe[field], offset)),
                Slot::Shared(_) => None,
            }
        })
    }

    /// Returns the class's own fields, followed by those of each superclass.
    fn fields(self, class: ClassId) -> impl Iterator<Item = (&'a Field, u32)> {
        self.universe.superclasses(class).flat_map(move |class| self.own_fields(class))
    }
}

fn define(file: &mut write::Object, name: &str, section: SectionId, range: (u32, u32), scope: SymbolScope) -> SymbolId {
    let is_code = section == file.section_id(StandardSection::Text);
    let kind = match (file.format(), is_code) {
        (BinaryFormat::Elf, _) if !is_code || range.1 == 0 => SymbolKind::Label,
        (_, true) => SymbolKind::Text,
        (_, false) => SymbolKind::Data,
    };
    file.add_symbol(write::Symbol {
        name: name.into(),
        value: range.0.into(),
        size: range.1.into(),
        kind,
        scope,
        weak: false,
        section: SymbolSection::Section(section),
        flags: SymbolFlags::None,
    })
}

fn import(file: &mut write::Object, name: &str) -> SymbolId {
    file.symbol_id(name.as_bytes()).unwrap_or_else(|| {
        file.add_symbol(write::Symbol {
            name: name.into(),
            value: 0,
            size: 0,
            kind: SymbolKind::Text,
            scope: SymbolScope::Linkage,
            weak: false,
            section: SymbolSection::Undefined,
            flags: SymbolFlags::None,
        })
    })
}

pub fn write_object(
    universe: &Universe,
    snapshot: &Snapshot,
    program: &Program,
    layout: &Layout,
    code: &Code,
    target: &Target,
    defaults: &RunDefaults,
) -> Result<Object, Error> {
    let is_mach_o = target.format == Format::MachO;
    let subject = Subject { universe, snapshot, program, layout, code, target };
    // The ELF relocations of a call and of a 32-bit address.
    let (call_type, call_addend, address_type) = match target.isa {
        Isa::X86_64 => (elf::R_X86_64_PLT32, -4, elf::R_X86_64_32),
        Isa::Aarch64 => (elf::R_AARCH64_CALL26, 0, elf::R_AARCH64_ABS32),
    };
    let mut file = native::new_object(target);

    let text = file.section_id(StandardSection::Text);
    file.set_section_data(text, code.text.as_slice(), CODE_ALIGNMENT);
    let code_start = define(&mut file, symbol::CODE, text, (0, 0), SymbolScope::Linkage);
    define(&mut file, symbol::ENTER, text, (code.entry, 0), SymbolScope::Linkage);
    for function in &code.symbols {
        define(&mut file, &function.name, text, (function.offset, function.size), SymbolScope::Compilation);
    }
    for (offset, name) in &code.native_calls {
        let symbol = import(&mut file, name);
        let flags = if is_mach_o { macho::CALL } else { RelocationFlags::Elf { r_type: call_type } };
        file.add_relocation(text, Relocation { offset: (*offset).into(), symbol, addend: call_addend, flags })?;
    }

    let data = if is_mach_o {
        macho::add_data_section(&mut file)
    } else {
        file.add_section(Vec::new(), DATA_SECTION.into(), SectionKind::Data)
    };
    let is_based = target.references.is_based();
    let alignment = if is_based { target.page_size.into() } else { 8 };
    file.set_section_data(data, data::write(subject, defaults), alignment);
    let data_start = define(&mut file, symbol::HEADER, data, (0, 0), SymbolScope::Linkage);
    let offsets = (layout.dispatch.offset - layout.data.start..).step_by(Dispatch::ENTRY_SIZE as usize);
    for (offset, method) in
        offsets.zip(&layout.dispatch.entries).filter_map(|(offset, entry)| Some((offset, (*entry)?)))
    {
        let start = code.methods.get(&method).ok_or_else(|| Error::MissingTarget(universe.describe_method(method)))?;
        if is_based {
            file.section_mut(data).data_mut()[offset as usize..][..4].copy_from_slice(&start.to_le_bytes());
            continue;
        }
        let flags = RelocationFlags::Elf { r_type: address_type };
        file.add_relocation(
            data,
            Relocation { offset: offset.into(), symbol: code_start, addend: (*start).into(), flags },
        )?;
    }

    // lld leaves no DWARF in a Mach-O executable.
    if code.common_unwind.is_some() && !is_mach_o {
        dwarf::add(&mut file, subject, [code_start, data_start])?;
    }

    let mut sites = sites::write(universe, program, &code.sites);
    monitoring::append(subject, &mut sites);
    let constants = file.section_id(StandardSection::ReadOnlyData);
    file.set_section_data(constants, sites, 4);
    define(&mut file, symbol::SITES, constants, (0, 0), SymbolScope::Linkage);

    let description = if is_mach_o {
        macho::add_target_section(&mut file)
    } else {
        file.add_section(Vec::new(), TARGET_SECTION.into(), SectionKind::Other)
    };
    file.set_section_data(description, target.to_embedded().into_bytes(), 1);

    Ok(Object {
        bytes: file.write()?,
        code_size: code.text.len(),

        heap_size: (layout.heap.end - layout.heap.carded.start) as usize,
        origins: layout.origins,
        imports: code.native_calls.iter().map(|(_, name)| name.to_string()).collect(),
        heap_objects: layout.heap.objects.len(),
    })
}
