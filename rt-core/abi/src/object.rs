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

/// The second word of the header. Its lowest bits are the lock's, and its highest the identity hash, or zero.
pub const STATUS_OFFSET: u32 = 4;
pub const HASH_SHIFT: u32 = 32 - HASH_BITS;

/// The size of an array whose elements take `1 << shift` bytes.
pub const fn array_size(length: u32, shift: u32) -> u64 {
    // Rounding up also makes room for the later base of eight-byte elements.
    (((length as u64) << shift) + ARRAY_SIZE_BIAS as u64) & !(ALIGNMENT as u64 - 1)
}

/// What [`array_size`] adds to the elements' bytes before it rounds down.
pub const ARRAY_SIZE_BIAS: u32 = array_base(1) + ALIGNMENT - 1;

/// What the collector knows of a type. The type word of an object is an index into a table of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Shape {
    /// An instance's size, or an array's element shift times eight, with a tag in the low three bits.
    pub size: u32,
    /// Zero if the type holds no reference. For an instance, see [`Shape::instance`] and [`Shape::wide_instance`].
    pub references: u32,
}

impl Shape {
    const WIDE: u32 = 1;
    const ARRAY: u32 = 2;
    const SPECIAL: u32 = 4;
    pub const TAG_BITS: u32 = 3;

    /// Bit `n` of `bitmap` says that the `n`th word after the header is a reference.
    pub const fn instance(size: u32, bitmap: u32) -> Shape {
        Shape { size, references: bitmap }
    }

    /// An instance with references beyond a bitmap's reach. `list` locates their offsets, which end with a zero.
    pub const fn wide_instance(size: u32, list: u32) -> Shape {
        Shape { size: size | Shape::WIDE, references: list }
    }

    pub const fn array(element_size: u32, of_references: bool) -> Shape {
        Shape { size: element_size.ilog2() << Shape::TAG_BITS | Shape::ARRAY, references: of_references as u32 }
    }

    /// The same for a `java.lang.ref.Reference` or the owner of a stack, which the image's header tells apart.
    pub const fn special(self) -> Shape {
        Shape { size: self.size | Shape::SPECIAL, ..self }
    }

    pub const fn is_special(self) -> bool {
        self.size & Shape::SPECIAL != 0
    }

    pub const fn is_array(self) -> bool {
        self.size & Shape::ARRAY != 0
    }

    pub const fn is_wide(self) -> bool {
        self.size & Shape::WIDE != 0
    }

    pub const fn has_references(self) -> bool {
        self.references != 0
    }

    pub const fn instance_size(self) -> u32 {
        self.size & !(ALIGNMENT - 1)
    }

    pub const fn element_shift(self) -> u32 {
        self.size >> Shape::TAG_BITS
    }
}
