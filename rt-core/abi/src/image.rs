//! Where things lie in the space that references span.
//!
//! From the bottom: the card table, the image's large arrays of zeros, the image's data (this header, tables, statics, the image heap), the rest of the
//! executable, and the collected heap. A place is an offset from the base of that space. A reference in a register is
//! a place too; in memory it is 32 bits, shifted right by the header's `reference_shift`.
//!
//! The base is zero unless references are based. Then the runtime chooses it, the space holds no code, and the card
//! table follows the heap.

/// A multiple of every page size. With based references, the data's place is a multiple of it.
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
    /// What the code needs, as a set of [`crate::cpu`].
    cpu_features,
    reference_shift,
    /// The card of place zero, or zero if references are based.
    cards,
    /// A [`crate::object::Shape`] for each type number.
    shapes,
    type_count,
    /// The static fields that hold references.
    roots_start,
    roots_end,
    /// The objects of the image heap that hold references. They start a card.
    objects_start,
    objects_end,
    /// The end of the objects that follow those, which hold none.
    image_heap_end,
    /// The objects that may die, on both sides of `objects_end`. Of the others, only those from `anchors_start` up to
    /// them start out referring to one.
    anchors_start,
    mortal_start,
    mortal_end,
    /// A zeroed `u64` for each card that holds a part of those that may die.
    mortal_marks,
    /// For each card of the first kind, the place of the object that holds its first byte, divided by the alignment.
    first_objects,
    /// The place of this header, and the end of the data.
    data_start,
    data_end,
    /// Three words for each array of zeros, in ascending order: its place, its type number and its length.
    blanks,
    blank_count,
    /// How many bytes of stack Java code may use beyond the limit that it last checked.
    stack_slack,
    /// Whether the code stops at safepoints, which it does if it can start a thread.
    has_polls,
    /// The offset of the code that throws `NullPointerException`, where a null check that has faulted goes on.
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
    /// For `rimage inspect`: the offsets of two fields of `Class`, or zero. If one is in a shared record, the upper
    /// half is the offset of the mirror's word with that record's place.
    class_name,
    class_component,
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
    /// `JAVA_TOOL_OPTIONS` and its kin are meant for the process that loads this library.
    pub const IGNORES_VARIABLES: u32 = 128;
}

/// The limits of the options' sizes, in bytes.
pub mod limit {
    pub const MIN_HEAP: usize = 256 << 10;
    pub const MIN_YOUNG: usize = 64 << 10;
    pub const MIN_STACK: usize = 64 << 10;
    pub const MAX_STACK: usize = 1 << 30;
}
