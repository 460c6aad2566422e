//! The tables that only an image with heap dumps or the flight recorder has.
//!
//! They follow the tables of [`crate::sites`], at the next multiple of four bytes, and are `u32` words. The first two
//! are the indices at which the parts start. Every other index counts from the start of its part.
//!
//! The part for **heap dumps** has
//!
//! - the index and the length in bytes of the HPROF records that describe the classes, and the number of patches;
//! - a [`DumpedType`] for each type number;
//! - the patches, in ascending order. Each is a position in those records, and the heap offset and size of the static
//!   field whose value belongs there;
//! - the lists of fields, and the records.
//!
//! The part for the **flight recorder** is read in Java: see `jfr/CodeTables.java`.

pub const HEAP_PART: usize = 0;
pub const CODE_PART: usize = 1;
pub const PARTS: usize = 2;

pub const HEAP_HEADER_WORDS: usize = 3;
/// The serial number of the empty stack trace that those records define.
pub const NO_TRACE: u32 = 1;
/// HPROF's type of a reference.
pub const OBJECT_TYPE: u32 = 2;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DumpedType {
    /// The index of an instance's fields in HPROF's order. Each is `offset << 4 | size`, and a zero ends them.
    /// It is zero for a primitive type, whose mirror is dumped as an instance.
    pub fields: u32,
    /// The size of those fields together, or HPROF's type of an array's elements.
    pub detail: u32,
}
