//! The tables of types in an open image, which can define more at run time.
//!
//! They are zeros below the image's data, and start at the header's `shapes` with a [`crate::object::Shape`] for each
//! type number. The offsets here count from there. The runtime enters the image's own types when it starts.

pub const MAX_TYPES: u32 = 1 << 20;
/// Two words for each type number: its mirror, and the nearest of the image's own types that it extends.
pub const MIRRORS: u32 = MAX_TYPES * 8;
pub const COUNTERS: u32 = 2 * MIRRORS;
/// The lists of references of the defined types that have wide shapes.
pub const LISTS: u32 = COUNTERS + 16;
pub const TABLES_SIZE: u32 = COUNTERS + (4 << 20);
