//! The tables that only an image with heap dumps or the flight recorder has.
//!
//! They follow the tables of [`crate::sites`], at the next multiple of four bytes, and are `u32` words. The first two
//! are the indices at which the parts start. Every other index counts from the start of its part.
//!
//! The part for **heap dumps** has
//!
//! - the index and the length in bytes of the HPROF records that describe the classes, and the number of patches;
//! - in an open image the offset of a mirror's field [`DUMP_RECORD`], and otherwise zero;
//! - a [`DumpedType`] for each type number;
//! - the patches, in ascending order. Each is a position in those records, and the heap offset and size of the static
//!   field whose value belongs there;
//! - the lists of fields, and the records.
//!
//! The dump record of a type that was defined at run time is an `Object[]`. It has the type's name, superclass and
//! loader, and an `int[]` with `offset << 8 | letter` for each field. Each field's name and cell follow. Names are
//! arrays of UTF-8, and only a static field has a cell.
//!
//! The part for the **flight recorder** is read in Java: see `jfr/CodeTables.java`.

pub const HEAP_PART: usize = 0;
pub const CODE_PART: usize = 1;
pub const PARTS: usize = 2;

pub const HEAP_HEADER_WORDS: usize = 4;
pub const DUMP_RECORD_WORD: usize = 3;
pub const DUMP_RECORD: &str = "dumpRecord";
pub const FIRST_DUMPED_FIELD: usize = 4;
/// The serial number of the empty stack trace that those records define.
pub const NO_TRACE: u32 = 1;
/// HPROF's type of a reference.
pub const OBJECT_TYPE: u32 = 2;
/// The tags of the records that both the compiler and the runtime write.
pub const STRING: u8 = 0x01;
pub const LOAD_CLASS: u8 = 0x02;
pub const SEGMENT: u8 = 0x1c;
pub const CLASS_DUMP: u8 = 0x20;

/// HPROF's type and the size of a value whose descriptor starts with this letter.
pub fn basic_type(letter: u8) -> (u8, usize) {
    match letter {
        b'Z' => (4, 1),
        b'C' => (5, 2),
        b'F' => (6, 4),
        b'D' => (7, 8),
        b'B' => (8, 1),
        b'S' => (9, 2),
        b'I' => (10, 4),
        b'J' => (11, 8),
        _ => (OBJECT_TYPE as u8, 4),
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DumpedType {
    /// The index of an instance's fields in HPROF's order. Each is `offset << 4 | size`, and a zero ends them.
    /// It is zero for a primitive type, whose mirror is dumped as an instance.
    pub fields: u32,
    /// The size of those fields together, or HPROF's type of an array's elements.
    pub detail: u32,
}
