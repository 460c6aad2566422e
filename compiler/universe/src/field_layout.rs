//! Gives instance fields their offsets: largest first, each aligned to its size, filling a superclass's gaps too.

use std::ops::Range;

use rimage_abi::object::{ALIGNMENT, HEADER_SIZE};

#[derive(Clone)]
pub(crate) struct FieldLayout {
    end: u32,
    gaps: Vec<Range<u32>>,
}

impl Default for FieldLayout {
    fn default() -> FieldLayout {
        FieldLayout { end: HEADER_SIZE, gaps: Vec::new() }
    }
}

impl FieldLayout {
    /// Returns the offset of a new field of `size` bytes.
    pub fn place(&mut self, size: u32) -> u32 {
        let fitting = self.gaps.iter().position(|gap| gap.start.next_multiple_of(size) + size <= gap.end);
        let room = match fitting {
            Some(index) => self.gaps.remove(index),
            None => {
                let start = self.end;
                self.end = start.next_multiple_of(size) + size;
                start..self.end
            }
        };
        let offset = room.start.next_multiple_of(size);
        self.gaps.extend([room.start..offset, offset + size..room.end].into_iter().filter(|gap| !gap.is_empty()));
        offset
    }

    pub fn instance_size(&self) -> u32 {
        self.end.next_multiple_of(ALIGNMENT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_fields_fill_the_gaps() {
        let mut layout = FieldLayout::default();
        assert_eq!([1, 8, 4, 2, 1, 1].map(|size| layout.place(size)), [8, 16, 12, 10, 9, 24]);
        assert_eq!(layout.instance_size(), 32);
    }
}
