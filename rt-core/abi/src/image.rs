//! Where things lie in the space that references span.
//!
//! From the bottom, the space holds the card table, the image's large arrays of zeros, the image's data, the rest of
//! the executable, and the collected heap. The data consists of this header, tables, static fields and the image heap.
//!
//! A heap offset counts from the base of that space. A reference in a register is a heap offset. In memory a reference
//! has 32 bits, and is shifted right by the header's `reference_shift`.
//!
//! The base is zero unless references are based. Then the runtime chooses it, the space holds no code, and the card
//! table follows the heap.

/// A multiple of every page size. With based references, the data's heap offset is a multiple of it.
pub const LARGEST_PAGE: u32 = 64 << 10;

/// A card covers `1 << CARD_SHIFT` bytes.
pub const CARD_SHIFT: u32 = 9;
pub const CARD_SIZE: u32 = 1 << CARD_SHIFT;
/// What a store of a reference writes to the card of its slot.
pub const CARD_DIRTY: u8 = 1;

macro_rules! header {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// The start of the image's data.
        #[derive(Clone, Copy, Debug, Default)]
        #[repr(C)]
        pub struct Header { $($(#[$doc])* pub $field: u32,)* }

        impl Header {
            pub fn words(&self) -> [u32; size_of::<Header>() / 4] {
                [$(self.$field),*]
            }

            pub fn from_words(mut next: impl FnMut() -> Option<u32>) -> Option<Header> {
                Some(Header { $($field: next()?),* })
            }
        }
    };
}

header! {
    /// The CPU features that the code needs, as bits of [`crate::cpu`].
    cpu_features,
    reference_shift,
    /// The heap offset of the card table, or zero if references are based.
    cards,
    /// A [`crate::object::Shape`] for each type number.
    shapes,
    type_count,
    /// The static fields that hold references.
    roots_start,
    roots_end,
    /// The range of the image heap's objects that hold references. It starts at a card's boundary.
    objects_start,
    objects_end,
    /// The end of the objects that follow those, which hold none.
    image_heap_end,
    /// The mortal objects are those that may become unreachable. Their range spans `objects_end`. Of the immortal
    /// objects, only the anchors, from `anchors_start` up to `mortal_start`, initially refer to a mortal one.
    anchors_start,
    mortal_start,
    mortal_end,
    /// The mark bitmap of the mortal objects, with a zeroed `u64` for each of their cards.
    mortal_marks,
    /// The crossing map of the objects that hold references. For each card, it has the heap offset of the object that
    /// covers the card's first byte, divided by the alignment.
    first_objects,
    /// The heap offsets of this header and of the data's end.
    data_start,
    data_end,
    /// The blanks are the large arrays of zeros, which the file leaves out. The table has three words for each, in
    /// ascending order: its heap offset, its type number and its length.
    blanks,
    blank_count,
    /// How many bytes of stack Java code may use beyond the limit that it last checked.
    stack_slack,
    /// Whether the code stops at safepoints, which it does if it can start a thread.
    has_polls,
    /// Whether some of the code has a version for the CPUs with AVX2 and FMA.
    asks_for_avx2,
    /// The offset of the code that throws `NullPointerException`, at which an implicit null check continues after its
    /// fault.
    throws_null,
    /// The offsets of three fields of `java.lang.ref.Reference`.
    referent,
    discovered,
    has_queue,
    /// The type numbers of `SoftReference` and its subclasses.
    soft_start,
    soft_end,
    /// The type whose instances own a continuation's stack, and the offset of the field with the stack's address.
    stack_owner,
    stack_address,
    /// What `-Xmx`, `-Xms`, `-Xmn` and `-Xss` are unless a run gives them, in KiB. Zero leaves one to the runtime.
    default_max_heap,
    default_initial_heap,
    default_young_size,
    default_stack,
    /// A set of [`flag`].
    default_flags,
    /// The offsets of two fields of `Class`, or zero, for `rimage inspect`. If a field lies in a record that mirrors
    /// share, the upper half is the offset of the mirror's word that refers to that record.
    class_name,
    class_component,
}

impl Header {
    /// The heap offset at which an open image's file has its shapes.
    pub fn own_shapes(&self) -> u32 {
        (self.data_start + size_of::<Header>() as u32).next_multiple_of(8)
    }
}

/// What a build can turn on for every run.
pub mod flag {
    pub const PRINTS_COLLECTIONS: u32 = 1;
    pub const VERIFIES_HEAP: u32 = 2;
    pub const MANUAL_REFERENCES: u32 = 4;
    /// Every argument is the program's.
    pub const TAKES_NO_OPTIONS: u32 = 8;
    /// Options may stand among the program's arguments.
    pub const OPTIONS_ANYWHERE: u32 = 16;
    /// What `--enable-monitoring` has built in. The Java half reads the options of these tools.
    pub const DUMPS_HEAP: u32 = 32;
    pub const RECORDS: u32 = 64;
    /// The image is a library, so `JAVA_TOOL_OPTIONS` and similar variables are meant for the process that loads it.
    pub const IGNORES_VARIABLES: u32 = 128;
}

/// The limits of the options' sizes, in bytes.
pub mod limit {
    pub const MIN_HEAP: usize = 256 << 10;
    pub const MIN_YOUNG: usize = 64 << 10;
    pub const MIN_STACK: usize = 64 << 10;
    pub const MAX_STACK: usize = 1 << 30;
}
