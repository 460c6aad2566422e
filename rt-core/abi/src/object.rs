//! The shape of a Java object. These offsets leak into the heap through `Unsafe`, so they hold on every target.

/// A type word, then a word for lock state, age and identity hash.
pub const HEADER_SIZE: u32 = 8;
pub const ALIGNMENT: u32 = 8;
pub const REFERENCE_SIZE: u32 = 4;
pub const ARRAY_LENGTH_OFFSET: u32 = 8;
/// Identity hashes are non-zero and fit in this many bits.
pub const HASH_BITS: u32 = 25;

/// The offset of element 0 in an array whose elements take `element_size` bytes.
pub const fn array_base(element_size: u32) -> u32 {
    if element_size == 8 { 16 } else { 12 }
}
