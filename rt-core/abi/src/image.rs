//! Where things lie in the 4 GiB that references span.
//!
//! From the bottom: the card table, the image's data (this header, tables, statics, the image heap), the rest of the
//! executable, and the collected heap.

/// A card covers `1 << CARD_SHIFT` bytes.
pub const CARD_SHIFT: u32 = 9;
pub const CARD_SIZE: u32 = 1 << CARD_SHIFT;
/// What a store of a reference writes to the card of its slot.
pub const CARD_DIRTY: u8 = 1;

/// The start of the image's data. Every field but the last is a reference: an offset from the base.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Header {
    /// The card of reference zero.
    pub cards: u32,
    /// A [`crate::object::Shape`] for each type number.
    pub shapes: u32,
    /// The static fields that hold references.
    pub roots_start: u32,
    pub roots_end: u32,
    /// The objects of the image heap that hold references. They start a card.
    pub objects_start: u32,
    pub objects_end: u32,
    /// For each card of those objects, the object that holds its first byte.
    pub first_objects: u32,
    /// How many bytes of stack Java code may use beyond the limit that it last checked.
    pub stack_slack: u32,
}

impl Header {
    pub fn words(&self) -> [u32; size_of::<Header>() / 4] {
        let Header { cards, shapes, roots_start, roots_end, objects_start, objects_end, first_objects, stack_slack } =
            *self;
        [cards, shapes, roots_start, roots_end, objects_start, objects_end, first_objects, stack_slack]
    }
}
