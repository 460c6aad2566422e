//! Reads what a finished executable contains. Only the tables that an image needs at run time are used, so inspection
//! adds nothing to an image.

use std::collections::BTreeMap;

use object::{Object, ObjectSection};
use rimage_abi::image::Header;
use rimage_abi::object::{ARRAY_LENGTH_OFFSET, HEADER_SIZE, REFERENCE_SIZE, Shape, array_base, array_size};
use rimage_abi::sites::Tables;

use crate::{DATA_SECTION, TARGET_SECTION, macho};

/// No inlining and no array type is nested more deeply than this, so a longer chain means that the file is damaged.
const DEEPEST: usize = 1000;

pub struct Inspection {
    pub code_size: u64,
    /// The size of the call site tables and the runtime's constants.
    pub constants_size: u64,
    pub heap_size: u64,
    /// The size of the type tables and the static fields.
    pub tables_size: u64,
    /// An estimate, in which the code before each call is attributed to the method that makes the call. The remaining
    /// code is the runtime's.
    pub code_by_package: BTreeMap<String, u64>,
    /// The total bytes and the number of objects of each type.
    pub heap_by_type: BTreeMap<String, (u64, u64)>,
}

/// Returns `None` if the file is damaged, or if another version of rimage built it.
pub fn inspect(bytes: &[u8]) -> Option<Inspection> {
    let file = object::File::parse(bytes).ok()?;
    let section = |names: &[&str]| names.iter().find_map(|name| file.section_by_name(name)?.data().ok());
    let (code, constants) = (section(&[".text", "__text"])?, section(&[".rodata", "__const"])?);
    // On a board, the image's data is at the start of the `.data` section.
    let bytes = section(&[DATA_SECTION, macho::DATA_SECTION, ".data"])?;
    let mut words = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
    let data = Data { bytes, header: Header::from_words(|| words.next())? };
    let heap_size = data.header.image_heap_end.checked_sub(data.header.objects_start).filter(|&size| size != 0)?.into();
    Some(Inspection {
        code_size: code.len() as u64,
        constants_size: constants.len() as u64,
        heap_size,
        tables_size: (bytes.len() as u64).checked_sub(heap_size)?,
        // The image's object file comes first in the link, so its tables are at the start of the section.
        code_by_package: code_by_package(&Tables::new(constants), code.len() as u32)?,
        heap_by_type: data.heap_by_type()?,
    })
}

/// Returns the text of `Target::to_embedded` in an executable, or `None` if rimage did not build the file.
pub fn embedded_spec(bytes: &[u8]) -> Option<&str> {
    let file = object::File::parse(bytes).ok()?;
    let section = file.section_by_name(TARGET_SECTION).or_else(|| file.section_by_name(macho::TARGET_SECTION))?;
    str::from_utf8(section.data().ok()?).ok()
}

fn code_by_package(tables: &Tables, size: u32) -> Option<BTreeMap<String, u64>> {
    let (mut packages, mut done) = (BTreeMap::<&[u8], u64>::new(), 0);
    for offset in tables.offsets() {
        let innermost = tables.site(offset)?.position;
        let positions = std::iter::successors(innermost, |position| tables.caller(position.scope));
        if let Some(outermost) = positions.take(DEEPEST).last() {
            *packages.entry(tables.source(outermost).class[0]).or_default() += u64::from(offset.checked_sub(done)?);
            done = offset;
        }
    }
    let name = |package| String::from_utf8_lossy(package).trim_end_matches('.').to_owned();
    (1..=size).contains(&done).then(|| packages.into_iter().map(|(package, bytes)| (name(package), bytes)).collect())
}

struct Data<'a> {
    bytes: &'a [u8],
    header: Header,
}

impl Data<'_> {
    fn from(&self, heap_offset: u64) -> Option<&[u8]> {
        self.bytes.get(heap_offset.checked_sub(self.header.data_start.into())? as usize..)
    }

    fn word(&self, heap_offset: u64) -> Option<u32> {
        self.from(heap_offset)?.first_chunk().map(|word| u32::from_le_bytes(*word))
    }

    fn load(&self, slot: u64) -> Option<u64> {
        u64::from(self.word(slot)?).checked_shl(self.header.reference_shift)
    }

    fn shape_of(&self, object: u64) -> Option<Shape> {
        let number = self.word(object).filter(|&number| number < self.header.type_count)?;
        // An open image copies its shapes to a table below its data as it starts.
        let table =
            if self.header.shapes < self.header.data_start { self.header.own_shapes() } else { self.header.shapes };
        let heap_offset = u64::from(table) + u64::from(number) * size_of::<Shape>() as u64;
        Some(Shape { size: self.word(heap_offset)?, references: self.word(heap_offset + 4)? })
    }

    fn size(&self, object: u64) -> Option<u64> {
        let shape = self.shape_of(object)?;
        let size = match shape.is_array() {
            true => array_size(self.word(object + u64::from(ARRAY_LENGTH_OFFSET))?, shape.element_shift().min(3)),
            false => shape.instance_size().into(),
        };
        Some(size).filter(|&size| size != 0)
    }

    /// Reads a reference field of a mirror, whose location `field` encodes as in the image header. Returns `None` for
    /// null.
    fn of_mirror(&self, mirror: u64, field: u32) -> Option<u64> {
        let holder = if field >> 16 == 0 { mirror } else { self.word(mirror + u64::from(field >> 16))?.into() };
        self.load(holder + u64::from(field & 0xffff)).filter(|&object| field != 0 && object != 0)
    }

    fn type_name(&self, number: u32) -> Option<String> {
        let first = self.header.objects_start.into();
        let mirror = first + u64::from(number) * self.size(first)?;
        let types = std::iter::successors(Some(mirror), |&it| self.of_mirror(it, self.header.class_component));
        let (dimensions, element) = types.take(DEEPEST).enumerate().last()?;
        Some(self.text(self.of_mirror(element, self.header.class_name)?)? + &"[]".repeat(dimensions))
    }

    fn text(&self, string: u64) -> Option<String> {
        let value = HEADER_SIZE + self.shape_of(string)?.references.trailing_zeros() * REFERENCE_SIZE;
        let array = self.load(string + u64::from(value))?;
        let length = self.word(array + u64::from(ARRAY_LENGTH_OFFSET))? as usize;
        let bytes = self.from(array + u64::from(array_base(1)))?.get(..length)?;
        // A name in UTF-16 is recognized by the zero bytes of its ASCII letters and dots.
        Some(if bytes.contains(&0) {
            String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit))))
        } else {
            bytes.iter().copied().map(char::from).collect()
        })
    }

    fn heap_by_type(&self) -> Option<BTreeMap<String, (u64, u64)>> {
        let (mut by_number, mut object) = (BTreeMap::<u32, (u64, u64)>::new(), self.header.objects_start.into());
        while object < self.header.image_heap_end.into() {
            let (size, row) = (self.size(object)?, by_number.entry(self.word(object)?).or_default());
            *row = (row.0 + size, row.1 + 1);
            object += size;
        }
        let name = |number| self.type_name(number).unwrap_or_else(|| format!("(type {number})"));
        Some(by_number.into_iter().map(|(number, row)| (name(number), row)).collect())
    }
}
