//! Finds the slots that the write barrier has marked, in the old space and in the image heap.

use core::ops::Range;

use crate::memory::{ALIGNMENT, CARD_SIZE, Memory, Ref, Table};

pub const CLEAN: u8 = 0;
/// Marks a card of the image heap whose slots may refer to the old space, but not to the young space. Only a full
/// collection scans such a card.
pub const REMEMBERED: u8 = 2;

/// A space of objects with no gaps between them, with a crossing map that lets a scan start at any card.
#[derive(Clone, Copy)]
pub struct CardedSpace {
    /// The start of the first card.
    start: Ref,
    pub top: Ref,
    /// The crossing map. For each card it holds the object that covers the card's first byte, and for the first card
    /// the first object. An entry is a heap offset divided by the alignment.
    first_objects: Table<u32>,
}

impl CardedSpace {
    pub fn new(objects: Range<Ref>, first_objects: Table<u32>) -> CardedSpace {
        CardedSpace { start: objects.start, top: objects.end, first_objects }
    }

    pub fn objects(self) -> Range<Ref> {
        if self.top == self.start { 0..0 } else { self.first_objects.get(0) as usize * ALIGNMENT..self.top }
    }

    /// Copies the crossing map into a larger table, and uses that one from now on.
    pub fn move_table(&mut self, table: Table<u32>) {
        (0..(self.top - self.start).div_ceil(CARD_SIZE)).for_each(|card| table.set(card, self.first_objects.get(card)));
        self.first_objects = table;
    }

    /// Forgets every object. The next one goes `offset` bytes into the first card.
    pub fn restart(&mut self, offset: usize) {
        self.top = self.start + offset;
        self.first_objects.set(0, (self.top / ALIGNMENT) as u32);
    }

    /// Allocates at the top, and updates the crossing map. The caller has made sure that there is room.
    #[inline]
    pub fn append(&mut self, size: usize) -> Ref {
        let object = self.top;
        self.top += size;
        let mut card = (object - self.start).div_ceil(CARD_SIZE);
        while card * CARD_SIZE < self.top - self.start {
            self.first_objects.set(card, (object / ALIGNMENT) as u32);
            card += 1;
        }
        object
    }

    /// Finds each card that has one of the bits in `wanted`, sets it to `visited`, and visits the slots that it covers.
    #[inline(always)]
    pub fn scan(self, memory: Memory, wanted: u8, visited: u8, mut visit: impl FnMut(Ref)) {
        let cards = memory.cards(self.start..self.top);
        let mut card = cards.start;
        while card < cards.end {
            // The table ends on a multiple of eight, so a whole word can always be read.
            if card.is_multiple_of(8) && memory.read::<u64>(card) & u64::from_ne_bytes([wanted; 8]) == 0 {
                card += 8;
                continue;
            }
            if memory.read::<u8>(card) & wanted != 0 {
                memory.write(card, visited);
                let start = memory.covered_by(card);
                let covered = start..self.top.min(start + CARD_SIZE);
                let mut object = self.first_objects.get(card - cards.start) as usize * ALIGNMENT;
                while object < covered.end {
                    let shape = memory.shape_of(object);
                    for slot in memory.slots(object, shape).clip_elements(&covered) {
                        if covered.contains(&slot) {
                            visit(slot);
                        }
                    }
                    object += memory.size(object, shape);
                }
            }
            card += 1;
        }
    }
}
