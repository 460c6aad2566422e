//! DWARF 4 for the image's code: one unit with every method, type and static field.
//!
//! Addresses are relative to two symbols, so the sections go through the linker like any compiler's.

mod lines;
mod methods;
mod types;

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FrameDescriptionEntry, FrameTable, RelocateWriter, Relocation,
    RelocationTarget, Sections, UnitEntryId,
};
use gimli::{DwAt, DwTag, Encoding, Format, LittleEndian};
use object::write::{self, SymbolId};
use object::{RelocationEncoding, RelocationFlags, RelocationKind, SectionKind};
use rimage_codegen::Code;
use rimage_universe::{ClassId, MethodId};
use rustc_hash::FxHashMap;

use crate::{Error, Subject};

const ENCODING: Encoding = Encoding { address_size: 8, format: Format::Dwarf32, version: 4 };
/// The indices of the two symbols, which mark the start of the code and of the data.
const CODE: usize = 0;
const DATA: usize = 1;

fn code_address(offset: u32) -> Address {
    Address::Symbol { symbol: CODE, addend: offset.into() }
}

struct Writer<'a> {
    subject: Subject<'a>,
    dwarf: DwarfUnit,
    types: FxHashMap<types::Key, UnitEntryId>,
    /// The structures whose members are yet to be added.
    unfinished: Vec<(ClassId, UnitEntryId)>,
    files: FxHashMap<ClassId, gimli::write::FileId>,
    inlined: FxHashMap<MethodId, UnitEntryId>,
}

#[derive(Clone)]
struct Section {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

impl Writer<'_> {
    fn entry<const N: usize>(
        &mut self,
        parent: UnitEntryId,
        tag: DwTag,
        attributes: [(DwAt, AttributeValue); N],
    ) -> UnitEntryId {
        let entry = self.dwarf.unit.add(parent, tag);
        attributes.into_iter().for_each(|(name, value)| self.set(entry, name, value));
        entry
    }

    fn set(&mut self, entry: UnitEntryId, name: DwAt, value: AttributeValue) {
        self.dwarf.unit.get_mut(entry).set(name, value);
    }

    fn name(&mut self, text: &str) -> (DwAt, AttributeValue) {
        (gimli::DW_AT_name, AttributeValue::StringRef(self.dwarf.strings.add(terminable(text))))
    }

    fn root(&self) -> UnitEntryId {
        self.dwarf.unit.root()
    }
}

/// Replaces NUL, which a name in a class file may contain, but which ends a DWARF string.
fn terminable(text: &str) -> String {
    text.replace('\0', "?")
}

pub(crate) fn add(file: &mut write::Object, subject: Subject, symbols: [SymbolId; 2]) -> Result<(), Error> {
    let mut writer = Writer {
        subject,
        dwarf: DwarfUnit::new(ENCODING),
        types: FxHashMap::default(),
        unfinished: Vec::new(),
        files: FxHashMap::default(),
        inlined: FxHashMap::default(),
    };
    writer.dwarf.unit.line_program = lines::program();
    for (name, value) in [
        writer.name(lines::UNIT_NAME),
        (gimli::DW_AT_producer, AttributeValue::String(concat!("rimage ", env!("CARGO_PKG_VERSION")).into())),
        (gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Java)),
        (gimli::DW_AT_low_pc, AttributeValue::Address(code_address(0))),
        (gimli::DW_AT_high_pc, AttributeValue::Udata(subject.code.text.len() as u64)),
    ] {
        writer.set(writer.root(), name, value);
    }
    subject.code.symbols.iter().for_each(|symbol| writer.function(symbol));
    writer.statics();
    writer.finish_types();

    let mut sections = Sections::new(Section { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    writer.dwarf.write(&mut sections)?;
    frames(subject.code).write_debug_frame(&mut sections.debug_frame)?;
    add_sections(file, &sections, symbols)
}

fn frames(code: &Code) -> FrameTable {
    let mut table = FrameTable::default();
    let Some(common) = code.common_unwind.clone().map(|common| table.add_cie(common)) else { return table };
    for symbol in &code.symbols {
        let mut entry = FrameDescriptionEntry::new(code_address(symbol.offset), symbol.size);
        symbol.details.unwind.iter().for_each(|(offset, rule)| entry.add_instruction(*offset, rule.clone()));
        table.add_fde(common, entry);
    }
    table
}

fn add_sections(file: &mut write::Object, sections: &Sections<Section>, symbols: [SymbolId; 2]) -> Result<(), Error> {
    let mut added = FxHashMap::default();
    sections.for_each(|id, section| {
        if !section.bytes.slice().is_empty() {
            let own = file.add_section(Vec::new(), id.name().into(), SectionKind::Debug);
            file.set_section_data(own, section.bytes.slice().to_vec(), 1);
            added.insert(id, own);
        }
        Ok::<_, Error>(())
    })?;
    sections.for_each(|id, section| {
        section.relocations.iter().try_for_each(|&Relocation { offset, size, target, addend, .. }| {
            let symbol = match target {
                RelocationTarget::Symbol(index) => symbols[index],
                RelocationTarget::Section(other) => file.section_symbol(added[&other]),
            };
            let (kind, encoding) = (RelocationKind::Absolute, RelocationEncoding::Generic);
            let flags = RelocationFlags::Generic { kind, encoding, size: size * 8 };
            Ok(file.add_relocation(added[&id], write::Relocation { offset: offset as u64, symbol, addend, flags })?)
        })
    })
}
